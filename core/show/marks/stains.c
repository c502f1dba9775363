#include "core/show/marks/stains.h"

#include "core/base/hash.h"
#include "rubble/maths.h"

enum { COMPARE_NS = 5, DROP_NS = 600, ASH_COLOR = 0x77746f };

/// Metres: how deep a small puddle is. A larger one stands deeper, by this share of its volume's cube root.
static const float FILM = 0.003f, DEEPENING = 0.04f;

/// The share of a part's volume that its ash takes up, and a pile's height over its radius.
static const float ASH_BULK = 0.1f, ASH_SLOPE = 0.27f;

/// Metres. Stains whose floors differ by less are on one level.
static const float LEVEL = 0.02f;

/// A new stain joins one whose middle is within this share of their two radii.
static const float JOINING = 0.6f;

/// Seconds in which a molten puddle that is no longer fed loses half of its heat.
static const float COOLING = 6;

static float height_of(const rbl_stain *stain) {
    if (stain->kind == RBL_STAIN_PUDDLE) return FILM + DEEPENING * (float)rbl_cbrt(stain->volume);
    return (float)rbl_cbrt(3 * ASH_SLOPE * ASH_SLOPE * stain->volume / RBL_PI);
}

static float radius_of(const rbl_stain *stain) {
    float height = height_of(stain);
    return stain->kind == RBL_STAIN_ASH ? height / ASH_SLOPE : sqrtf(stain->volume / height / (float)RBL_PI);
}

static const rbl_traits *source_of(const rbl_stains *stains, const rbl_stain *stain) {
    return &rbl_part_at(stains->stage.structure, stain->source)->traits;
}

/// False if there is nothing to land on.
static bool drop(const rbl_stains *stains, rbl_stain *stain) {
    rbl_meter_charge(&stains->stage.context->meter, DROP_NS);
    stain->position.y = rbl_stage_firm_floor(&stains->stage, stain->position, stain->source, &stain->floor);
    return stain->position.y > -FLT_MAX;
}

static bool joins(const rbl_stains *stains, const rbl_stain *old, const rbl_stain *fresh) {
    if (old->kind != fresh->kind || fabsf(old->position.y - fresh->position.y) > LEVEL) return false;
    if (old->kind == RBL_STAIN_PUDDLE && source_of(stains, old)->color != source_of(stains, fresh)->color)
        return false;
    return rbl_distance(old->position, fresh->position) < JOINING * (old->radius + fresh->radius);
}

void rbl_stains_obey(rbl_stains *stains) {
    uint32_t cap = stains->stage.settings->max_stains;
    if (stains->live.count > cap) rbl_erase(&stains->live, 0, stains->live.count - cap);
}

static void absorb(rbl_stain *into, const rbl_stain *other) {
    rbl_assert(into->kind == other->kind && into->volume > 0 && other->volume > 0);
    if (other->volume > into->volume)
        into->seed = other->seed, into->floor = other->floor, into->position.y = other->position.y;
    into->volume += other->volume;
    into->radius = radius_of(into);
    rbl_vec3 middle = rbl_lerp(into->position, other->position, other->volume / into->volume);
    into->position = rbl_vec(middle.x, into->position.y, middle.z);
}

static void add(rbl_stains *stains, rbl_stain fresh) {
    rbl_context *context = stains->stage.context;
    if (!stains->stage.settings->max_stains || !(fresh.volume > 0) || !drop(stains, &fresh)) return;
    fresh.radius = radius_of(&fresh);
    fresh.seed = (uint32_t)rbl_hash(context->rules.seed, fresh.position);
    rbl_meter_charge(&context->meter, (uint64_t)stains->live.count * COMPARE_NS);
    for (uint32_t i = stains->live.count; i--;) {
        if (!joins(stains, &stains->live.items[i], &fresh)) continue;
        absorb(&fresh, &stains->live.items[i]);
        rbl_erase(&stains->live, i, 1);
    }
    rbl_push(&context->heap, &stains->live, fresh);
    rbl_stains_obey(stains);
}

void rbl_stains_follow(rbl_stains *stains, const rbl_event *event) {
    bool is_ash = event->type == RBL_EVENT_BURNOUT;
    if (!event->part.index || !(is_ash || event->type == RBL_EVENT_DRIP || event->type == RBL_EVENT_MELT))
        return;
    const rbl_part *part = rbl_part_at(stains->stage.structure, event->part.index);
    add(stains,
        (rbl_stain){.kind = is_ash ? RBL_STAIN_ASH : RBL_STAIN_PUDDLE,
                    .position = event->position,
                    .volume = is_ash ? ASH_BULK * part->volume : event->mass / part->traits.material->density,
                    .source = event->part.index,
                    .fed = event->step});
}

/// Drops the stains whose floor has gone or come loose.
static void step(void *self) {
    rbl_stains *stains = self;
    if (!*stains->stage.has_changed) return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < stains->live.count; i++) {
        rbl_stain stain = stains->live.items[i];
        bool stays =
            !stain.floor || rbl_part_at(stains->stage.structure, stain.floor)->state == RBL_PART_ATTACHED;
        if (stays || drop(stains, &stain)) stains->live.items[kept++] = stain;
    }
    stains->live.count = kept;
}

/// Takes away those that came from an object.
static void forget_object(void *self, uint32_t object) {
    rbl_stains *stains = self;
    rbl_keep_if(&stains->live, i, source_of(stains, &stains->live.items[i])->object != object);
}

static float glow_of(const rbl_stains *stains, const rbl_stain *stain) {
    const rbl_material *material = source_of(stains, stain)->material;
    if (stain->kind != RBL_STAIN_PUDDLE || !material->look.incandescent) return 0;
    float seconds =
        (float)(stains->stage.context->step - stain->fed) * rbl_step_seconds(stains->stage.context);
    return material->heat.melting_point * COOLING / (COOLING + seconds);
}

rbl_stain_view rbl_stains_view(const rbl_stains *stains, uint32_t index) {
    const rbl_stain *stain = &stains->live.items[index];
    return (rbl_stain_view){.kind = stain->kind,
                            .position = stain->position,
                            .radius = stain->radius,
                            .height = height_of(stain),
                            .color =
                                stain->kind == RBL_STAIN_ASH ? ASH_COLOR : source_of(stains, stain)->color,
                            .temperature = glow_of(stains, stain),
                            .seed = stain->seed};
}

static void transfer(void *self, rbl_archive *archive) {
    rbl_stains *stains = self;
    rbl_transfer_each (archive, &stains->live, i) {
        rbl_stain *stain = &stains->live.items[i];
        rbl_transfer_index(archive, stain->kind, RBL_STAIN_ASH + 1);
        rbl_transfer_part(archive, stains->stage.structure, stain->source);
        rbl_transfer_index(archive, stain->floor, stains->stage.structure->parts.count);
        rbl_transfer(archive, stain->position, stain->volume, stain->fed, stain->seed);
        if (rbl_is_loading(archive)) stain->radius = radius_of(stain);
    }
}

static void validate(const void *self, rbl_audit *audit) {
    const rbl_stains *stains = self;
    rbl_require(audit, stains->live.count <= stains->stage.settings->max_stains);
    for (uint32_t i = 0; i < stains->live.count; i++) {
        const rbl_stain *stain = &stains->live.items[i];
        rbl_require(audit, stain->volume > 0 && stain->radius == radius_of(stain));
        rbl_require(audit,
                    stain->fed >= (i ? stain[-1].fed : 0) && stain->fed <= stains->stage.context->step);
    }
}

const rbl_module rbl_stains_module = {
    .name = "stains",
    .tier = RBL_TIER_SHOW,
    .step = step,
    .phase = RBL_PHASE_PARTICLES,
    .forget_object = forget_object,
    .transfer = transfer,
    .validate = validate,
};
