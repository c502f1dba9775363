#include "core/systems/fuses/fuses.h"

#include <string.h>

#include "core/base/hash.h"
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
    rbl_push(heap_of(fuses), &fuses->charges, *explosive);
    rbl_sparse_set(heap_of(fuses), &fuses->charge_of, part, fuses->charges.count);
}

static const rbl_explosive *charge_of(const rbl_fuses *fuses, uint32_t part) {
    const rbl_traits *traits = &rbl_part_at(fuses->structure, part)->traits;
    uint32_t own = traits->is_bar ? 0 : rbl_sparse_get(&fuses->charge_of, traits->original);
    return own ? &fuses->charges.items[own - 1] : &traits->material->explosive;
}

const rbl_explosive *rbl_fuses_armed(const rbl_fuses *fuses, uint32_t part, rbl_trigger trigger) {
    const rbl_explosive *charge = charge_of(fuses, part);
    bool answers = rbl_explosive_is_live(charge) && charge->triggers & RBL_TRIGGER_BIT(trigger);
    return answers && !rbl_sparse_get(&fuses->is_lit, part) ? charge : NULL;
}

static void add_fuse(rbl_fuses *fuses, rbl_fuse fuse) {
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

/// The pieces may have fallen anywhere since the cut, so they are looked for through the whole object.
static void pass_to_pieces(rbl_fuses *fuses, rbl_fuse fuse) {
    const rbl_structure *structure = fuses->structure;
    const rbl_part *whole = rbl_part_at(structure, fuse.part);
    rbl_each_part (structure, whole->traits.object, index) {
        fuse.part = index;
        const rbl_part *piece = rbl_part_at(structure, fuse.part);
        if (piece->traits.original == whole->traits.original && rbl_part_is_present(piece) &&
            !rbl_sparse_get(&fuses->is_lit, fuse.part) && rbl_polytope_contains(whole->shape, piece->center))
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
    if (!fuses->next) return false;
    fuses->burning.count -= fuses->next;
    memmove(fuses->burning.items, fuses->burning.items + fuses->next, fuses->burning.count * sizeof *taken);
    fuses->next = 0;
    return false;
}

rbl_blast_def rbl_fuses_blast(const rbl_fuses *fuses, uint32_t index) {
    const rbl_explosive *charge = charge_of(fuses, index);
    const rbl_part *part = rbl_part_at(fuses->structure, index);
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

void rbl_fuses_forget(rbl_fuses *fuses, uint32_t part) {
    const rbl_fuse *fuse = rbl_fuses_find(fuses, part);
    rbl_sparse_set(heap_of(fuses), &fuses->is_lit, part, false);
    if (!fuse) return;
    rbl_fuse *slot = fuses->burning.items + (fuse - fuses->burning.items);
    memmove(slot, slot + 1, (size_t)(fuses->burning.items + --fuses->burning.count - slot) * sizeof *slot);
}

uint64_t rbl_fuses_hash(const rbl_fuses *fuses, uint64_t hash) {
    for (uint32_t i = fuses->next; i < fuses->burning.count; i++)
        hash = rbl_hash(hash, fuses->burning.items[i]);
    return hash;
}
