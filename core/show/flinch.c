#include "core/show/flinch.h"

#include "core/base/sparse.h"
#include "core/matter/parts/parts.h"
#include "rubble/maths.h"

static const float FLASH_SECONDS = 0.07f, SHAKE_SECONDS = 0.35f, SHAKE_HERTZ = 11;

/// The top of a part swings by this share of its height, and by no more than so many metres.
static const float SHAKE_SHARE = 0.07f, WIDEST_SHAKE = 0.135f;

static rbl_flinch *flinch_of(const rbl_flinches *flinches, uint32_t part) {
    uint32_t place = rbl_sparse_get(&flinches->place_of, part);
    return place ? &flinches->live.items[place - 1] : NULL;
}

static float age_of(const rbl_flinches *flinches, const rbl_flinch *flinch) {
    const rbl_context *context = flinches->stage.context;
    return (float)(context->step - flinch->step) / context->rules.rate;
}

bool rbl_part_flashes(const rbl_flinches *flinches, uint32_t part) {
    const rbl_flinch *flinch = flinch_of(flinches, part);
    return flinch && age_of(flinches, flinch) < FLASH_SECONDS;
}

rbl_vec3 rbl_part_shake(const rbl_flinches *flinches, uint32_t part) {
    const rbl_flinch *flinch = flinch_of(flinches, part);
    if (!flinch) return rbl_vec(0, 0, 0);

    const rbl_structure *structure = flinches->stage.structure;
    rbl_vec3 away = rbl_normalize(rbl_vec(flinch->toward.x, 0, flinch->toward.z));
    if (rbl_dot(away, away) == 0) away = rbl_vec(1, 0, 0);
    float height = rbl_bounds_size(rbl_part_bounds(structure, rbl_part_at(structure, part))).y;
    float seconds = age_of(flinches, flinch);
    float fade = 1 - seconds / SHAKE_SECONDS, wave = (float)rbl_sin(RBL_TAU_F * SHAKE_HERTZ * seconds);
    return rbl_scale(away, rbl_min(SHAKE_SHARE * height, WIDEST_SHAKE) * fade * fade * wave);
}

static void forget_part(void *self, uint32_t part) {
    rbl_flinches *flinches = self;
    rbl_flinch *flinch = flinch_of(flinches, part);
    if (!flinch) return;
    *flinch = flinches->live.items[--flinches->live.count];
    rbl_sparse_hand_over(&flinches->place_of, part, flinch->part);
}

static void notice(void *self, const rbl_change *change) {
    rbl_flinches *flinches = self;
    rbl_context *context = flinches->stage.context;
    rbl_sparse_cover(&context->heap, &flinches->place_of, change->part);
    if (change->kind == RBL_CHANGE_CREATED) return;
    forget_part(flinches, change->part);
    rbl_push(&context->heap, &flinches->live, (rbl_flinch){change->part, context->step, change->toward});
    rbl_sparse_set(&context->heap, &flinches->place_of, change->part, flinches->live.count);
}

static void step(void *self) {
    rbl_flinches *flinches = self;
    for (uint32_t i = flinches->live.count; i--;) {
        const rbl_flinch *flinch = &flinches->live.items[i];
        rbl_part_changed(flinches->stage.structure, flinch->part, RBL_CHANGE_LOOK);
        if (age_of(flinches, flinch) >= SHAKE_SECONDS) forget_part(flinches, flinch->part);
    }
}

static void transfer(void *self, rbl_archive *archive) {
    rbl_flinches *flinches = self;
    rbl_transfer_each (archive, &flinches->live, i) {
        rbl_flinch *flinch = &flinches->live.items[i];
        rbl_transfer_index(archive, flinch->part, flinches->stage.structure->parts.count);
        rbl_transfer(archive, flinch->step, flinch->toward);
        if (rbl_is_loading(archive)) rbl_sparse_set(archive->heap, &flinches->place_of, flinch->part, i + 1);
    }
}

static void validate(const void *self, rbl_audit *audit) {
    const rbl_flinches *flinches = self;
    for (uint32_t i = 0; i < flinches->live.count; i++) {
        const rbl_flinch *flinch = &flinches->live.items[i];
        rbl_require(audit, flinch->part && flinch_of(flinches, flinch->part) == flinch);
        rbl_require(audit, age_of(flinches, flinch) < SHAKE_SECONDS);
    }
}

const rbl_module rbl_flinches_module = {
    .name = "flinches",
    .tier = RBL_TIER_SHOW,
    .step = step,
    .phase = RBL_PHASE_DEBRIS,
    .notice = notice,
    .heeds = RBL_HEEDS(CREATED) | RBL_HEEDS(STRUCK),
    .forget_part = forget_part,
    .transfer = transfer,
    .validate = validate,
};
