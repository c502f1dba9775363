#include "core/systems/fuses/fuses.h"

#include "core/base/sparse.h"
#include "core/damage/waves/wave.h"
#include "core/geometry/measure.h"
#include "core/matter/parts/parts.h"
#include "rubble/maths.h"

/// Delays are in whole microseconds, so that ten floats of 0.1 make a second.
static const double TICKS_PER_SECOND = 1e6;

/// Seconds by which a sum of delays may overshoot the step that it is meant for.
static const double TIME_ROUNDING = 1e-8;

static rbl_heap *heap_of(const rbl_fuses *fuses) { return &fuses->structure->context->heap; }

void rbl_fuses_set_charge(rbl_fuses *fuses, uint32_t part, const rbl_explosive *explosive) {
    rbl_assert(!rbl_sparse_get(&fuses->charge_of, part));
    rbl_push(heap_of(fuses), &fuses->charges, (rbl_charge){part, *explosive});
    rbl_sparse_set(heap_of(fuses), &fuses->charge_of, part, fuses->charges.count);
}

static const rbl_explosive *charge_of(const rbl_fuses *fuses, uint32_t part) {
    const rbl_traits *traits = &rbl_part_at(fuses->structure, part)->traits;
    uint32_t own = traits->is_bar ? 0 : rbl_sparse_get(&fuses->charge_of, traits->original);
    return own ? &fuses->charges.items[own - 1].explosive : &traits->material->explosive;
}

const rbl_explosive *rbl_fuses_armed(const rbl_fuses *fuses, uint32_t part, rbl_trigger trigger) {
    const rbl_explosive *charge = charge_of(fuses, part);
    bool answers = rbl_explosive_is_live(charge) && charge->triggers & RBL_TRIGGER_BIT(trigger);
    return answers && !rbl_sparse_get(&fuses->is_lit, part) ? charge : NULL;
}

static void add_fuse(rbl_fuses *fuses, rbl_fuse fuse) {
    rbl_assert(!rbl_sparse_get(&fuses->is_lit, fuse.part) && isfinite(fuse.due));
    rbl_sparse_set(heap_of(fuses), &fuses->is_lit, fuse.part, true);
    rbl_push(heap_of(fuses), &fuses->burning, fuse);
    rbl_fuse *slot = fuses->burning.items + fuses->burning.count - 1;
    for (; slot > fuses->burning.items + fuses->next && slot[-1].due > fuse.due; slot--) slot[0] = slot[-1];
    *slot = fuse;
}

void rbl_fuses_light(rbl_fuses *fuses, uint32_t part, rbl_trigger trigger, rbl_blow cause, double now) {
    const rbl_explosive *charge = rbl_fuses_armed(fuses, part, trigger);
    if (!charge) return;
    add_fuse(fuses,
             (rbl_fuse){part, cause, now + round(charge->delay * TICKS_PER_SECOND) / TICKS_PER_SECOND});
}

void rbl_fuses_follow(rbl_fuses *fuses, double now) {
    for (uint32_t i = 0; i < fuses->unheeded.count; i++) {
        const rbl_event *event = &fuses->unheeded.items[i];
        uint32_t part = event->part.index;
        if (event->type == RBL_EVENT_IGNITE)
            rbl_fuses_light(fuses, part, RBL_TRIGGER_HEATED, RBL_BLOW_HEAT, now);
        else if (event->blow == RBL_BLOW_BULLET)
            rbl_fuses_light(fuses, part, RBL_TRIGGER_SHOT, RBL_BLOW_BULLET, now);
        if (event->type == RBL_EVENT_FRACTURE)
            rbl_fuses_light(fuses, part, RBL_TRIGGER_BROKEN, event->blow, now);
    }
    fuses->unheeded.count = 0;
}

void rbl_fuses_light_hot(rbl_fuses *fuses, double now) {
    for (uint32_t i = 0; i < fuses->thermal->updated.count; i++) {
        uint32_t part = fuses->thermal->updated.items[i];
        const rbl_explosive *charge = rbl_fuses_armed(fuses, part, RBL_TRIGGER_HEATED);
        if (charge && rbl_part_is_present(rbl_part_at(fuses->structure, part)) &&
            rbl_thermal_read(fuses->thermal, part).surface_temperature >= charge->temperature)
            rbl_fuses_light(fuses, part, RBL_TRIGGER_HEATED, RBL_BLOW_HEAT, now);
    }
}

/// The pieces may have fallen anywhere since the cut, so they are looked for through the whole object. Rebar
/// that the cut uncovered is among them, and is no explosive.
static void pass_to_pieces(rbl_fuses *fuses, rbl_fuse fuse) {
    const rbl_structure *structure = fuses->structure;
    const rbl_part *whole = rbl_part_at(structure, fuse.part);
    rbl_each_part (structure, whole->traits.object, index) {
        fuse.part = index;
        const rbl_part *piece = rbl_part_at(structure, fuse.part);
        if (piece->traits.original == whole->traits.original && rbl_part_is_present(piece) &&
            !rbl_sparse_get(&fuses->is_lit, fuse.part) && rbl_explosive_is_live(charge_of(fuses, index)) &&
            rbl_polytope_contains(whole->shape, piece->center))
            add_fuse(fuses, fuse);
    }
}

bool rbl_fuses_take(rbl_fuses *fuses, double now, rbl_fuse *taken) {
    while (fuses->next < fuses->burning.count &&
           fuses->burning.items[fuses->next].due <= now + TIME_ROUNDING) {
        *taken = fuses->burning.items[fuses->next++];
        rbl_part_state state = rbl_part_at(fuses->structure, taken->part)->state;
        if (state == RBL_PART_SPLIT)
            pass_to_pieces(fuses, *taken);
        else if (state != RBL_PART_REMOVED)
            return true;
    }
    rbl_erase(&fuses->burning, 0, fuses->next);
    fuses->next = 0;
    return false;
}

rbl_blast_def rbl_fuses_blast(const rbl_fuses *fuses, uint32_t index) {
    const rbl_explosive *charge = charge_of(fuses, index);
    const rbl_part *part = rbl_part_at(fuses->structure, index);
    rbl_assert(rbl_explosive_is_live(charge));
    float share = part->volume / rbl_part_at(fuses->structure, part->traits.original)->volume;
    float scale = (float)rbl_cbrt(share);
    rbl_blast_def blast = {
        .position = rbl_part_position(fuses->structure, part),
        .radius = charge->radius * scale,
        .damage = charge->damage,
        .tnt = rbl_min(charge->tnt * share + charge->tnt_per_kg * rbl_part_mass(part), RBL_MAX_TNT),
        .shielding = charge->shielding,
    };
    blast.fireball =
        charge->fireball == RBL_FIREBALL_BY_SIZE ? rbl_blast_fireball(&blast) : charge->fireball * scale;
    return blast;
}

const rbl_fuse *rbl_fuses_find(const rbl_fuses *fuses, uint32_t part) {
    if (!rbl_sparse_get(&fuses->is_lit, part)) return NULL;
    for (uint32_t i = fuses->next; i < fuses->burning.count; i++)
        if (fuses->burning.items[i].part == part) return &fuses->burning.items[i];
    return NULL;
}

static void drop_charge(rbl_fuses *fuses, uint32_t part) {
    uint32_t place = rbl_sparse_get(&fuses->charge_of, part);
    if (!place) return;
    rbl_charge last = fuses->charges.items[--fuses->charges.count];
    fuses->charges.items[place - 1] = last;
    rbl_sparse_hand_over(&fuses->charge_of, part, last.part);
}

static void notice(void *self, const rbl_change *change) {
    rbl_fuses *fuses = self;
    if (change->kind == RBL_CHANGE_VACATED) {
        rbl_assert(!rbl_sparse_get(&fuses->is_lit, change->part));
        drop_charge(fuses, change->part);
        return;
    }
    rbl_event_type type = change->event->type;
    if (change->part && (type == RBL_EVENT_HOLE || type == RBL_EVENT_IGNITE || type == RBL_EVENT_FRACTURE))
        rbl_push(heap_of(fuses), &fuses->unheeded, *change->event);
}

/// Puts out a part's fuse, and lets it be lit again.
static void forget_part(void *self, uint32_t part) {
    rbl_fuses *fuses = self;
    const rbl_fuse *fuse = rbl_fuses_find(fuses, part);
    rbl_sparse_set(heap_of(fuses), &fuses->is_lit, part, false);
    if (fuse) rbl_erase(&fuses->burning, (uint32_t)(fuse - fuses->burning.items), 1);
}

static void transfer(void *self, rbl_archive *archive) {
    rbl_fuses *fuses = self;
    rbl_transfer_each (archive, &fuses->charges, i) {
        rbl_charge *charge = &fuses->charges.items[i];
        rbl_transfer_part(archive, fuses->structure, charge->part);
        rbl_transfer_explosive(archive, &charge->explosive);
        if (rbl_is_loading(archive)) rbl_sparse_set(archive->heap, &fuses->charge_of, charge->part, i + 1);
    }
    rbl_transfer_sparse(archive, &fuses->is_lit, fuses->structure->parts.count, true + 1);
    rbl_transfer_each (archive, &fuses->burning, i) {
        rbl_fuse *fuse = &fuses->burning.items[i];
        rbl_transfer_part(archive, fuses->structure, fuse->part);
        rbl_transfer_choice(archive, fuse->cause, rbl_blow_names);
        rbl_transfer(archive, fuse->due);
    }
}

static void validate(const void *self, rbl_audit *audit) {
    const rbl_fuses *fuses = self;
    const rbl_structure *structure = fuses->structure;
    rbl_require(audit, !fuses->next && !fuses->unheeded.count);
    for (uint32_t i = 0; i < fuses->charges.count; i++) {
        uint32_t part = fuses->charges.items[i].part;
        rbl_require(audit, rbl_sparse_get(&fuses->charge_of, part) == i + 1);
        rbl_require(audit, rbl_part_at(structure, part)->origin != RBL_ORIGIN_VACANT);
    }
    for (uint32_t part = 0; part < fuses->is_lit.count; part++)
        if (fuses->is_lit.items[part])
            rbl_require(audit, part && rbl_part_at(structure, part)->origin < RBL_ORIGIN_DISCARDED);
    bool *is_burning = rbl_audit_scratch(audit, bool, fuses->is_lit.count);
    for (uint32_t i = 0; i < fuses->burning.count; i++) {
        const rbl_fuse *fuse = &fuses->burning.items[i];
        rbl_require(audit, rbl_sparse_get(&fuses->is_lit, fuse->part) && !is_burning[fuse->part]);
        rbl_require(audit, rbl_explosive_is_live(charge_of(fuses, fuse->part)));
        rbl_require(audit, fuse->due >= (i ? fuse[-1].due : 0));
        is_burning[fuse->part] = true;
    }
}

const rbl_module rbl_fuses_module = {
    .name = "fuses",
    .notice = notice,
    .heeds = RBL_HEEDS(EVENT) | RBL_HEEDS(VACATED),
    .forget_part = forget_part,
    .transfer = transfer,
    .validate = validate,
};
