/// Hard landings. Each side takes half of an impact's energy, and loses a hit point for every `toughness`
/// joules a kilogram. The solver has stopped the body as if both sides were unbreakable; where one breaks,
/// the body gets back what breaking it did not use up, and so a falling tower crushes its way down. The
/// other side then takes only what the first could pass on to it.
#include <stdlib.h>

#include "core/damage/damage.h"

enum { IMPACT_NS = 200 };

/// The part on one side of an impact, or 0 for the ground.
static uint32_t part_of(const rbl_impact *impact, uint32_t side) {
    if (side == 0) return impact->piece;
    return impact->struck == RBL_STRUCK_GROUND ? 0 : impact->other;
}

static rbl_strike strike_of(const rbl_structure *structure, const rbl_impact *impact, uint32_t side) {
    rbl_vec3 toward = side == 0 ? impact->normal : rbl_negate(impact->normal);
    return rbl_strike_from(structure, rbl_landing_strike(part_of(impact, side), impact->point, toward,
                                                         impact->energy, impact->speed));
}

/// Leaves one strike for each breakable part, in order of parts.
static void list_strikes(rbl_damage *damage, const rbl_impact *impacts, uint32_t count) {
    rbl_structure *structure = damage->structure;
    rbl_heap *heap = &structure->context->heap;
    damage->keys.count = damage->strikes.count = 0;
    for (uint32_t end = 0; end < 2 * count; end++) {
        uint32_t part = part_of(&impacts[end / 2], end % 2);
        if (part && !rbl_part_at(structure, part)->traits.unbreakable)
            rbl_push(heap, &damage->keys, (uint64_t)part << 32 | end);
    }
    rbl_sort_keys(damage->keys.items, damage->keys.count);
    for (uint32_t i = 0; i < damage->keys.count; i++) {
        uint32_t end = (uint32_t)damage->keys.items[i];
        rbl_strike strike = strike_of(structure, &impacts[end / 2], end % 2);
        if (i > 0 && damage->keys.items[i - 1] >> 32 == strike.part)
            damage->strikes.items[damage->strikes.count - 1].damage += strike.damage;
        else
            rbl_push(heap, &damage->strikes, strike);
    }
}

static int compare_with_strike(const void *part, const void *strike) {
    uint32_t a = *(const uint32_t *)part, b = ((const rbl_strike *)strike)->part;
    return (a > b) - (a < b);
}

/// NULL for the ground and for what is unbreakable.
static rbl_strike *strike_on(const rbl_damage *damage, uint32_t part) {
    return bsearch(&part, damage->strikes.items, damage->strikes.count, sizeof(rbl_strike),
                   compare_with_strike);
}

/// The share of its blow that a part is not going to be there for: 0 unless it breaks.
static float overkill(const rbl_damage *damage, uint32_t part) {
    const rbl_strike *strike = strike_on(damage, part);
    float health = rbl_part_at(damage->structure, part)->traits.health;
    return strike && strike->damage > health ? 1 - health / strike->damage : 0;
}

/// The share of its blow that one side of an impact is spared, because the other gives way first. That one
/// passes on what it takes to break it, and what it takes to stop or start its own mass.
static float spared(const rbl_damage *damage, const rbl_impact *impact, uint32_t side) {
    uint32_t other = part_of(impact, 1 - side);
    float unspent = overkill(damage, other);
    if (unspent <= overkill(damage, part_of(impact, side))) return 0;
    float inertial =
        0.5f * rbl_part_mass(rbl_part_at(damage->structure, other)) * impact->speed * impact->speed;
    return rbl_max(unspent - inertial / impact->energy, 0);
}

/// Takes off each strike what its part is spared.
static void soften_strikes(rbl_damage *damage, const rbl_impact *impacts, uint32_t count) {
    rbl_set_count(&damage->structure->context->heap, &damage->softened, damage->strikes.count);
    for (uint32_t i = 0; i < damage->strikes.count; i++) damage->softened.items[i] = 0;
    for (uint32_t end = 0; end < 2 * count; end++) {
        const rbl_impact *impact = &impacts[end / 2];
        const rbl_strike *strike = strike_on(damage, part_of(impact, end % 2));
        if (strike)
            damage->softened.items[strike - damage->strikes.items] +=
                strike_of(damage->structure, impact, end % 2).damage * (1 - spared(damage, impact, end % 2));
    }
    for (uint32_t i = 0; i < damage->strikes.count; i++)
        damage->strikes.items[i].damage = damage->softened.items[i];
}

/// Leaves one landing for each body that took part in an impact.
static void list_landings(rbl_damage *damage, const rbl_impact *impacts, uint32_t count) {
    rbl_structure *structure = damage->structure;
    rbl_heap *heap = &structure->context->heap;
    damage->keys.count = damage->landings.count = 0;
    for (uint32_t end = 0; end < 2 * count; end++) {
        rbl_piece_id piece = rbl_part_at(structure, part_of(&impacts[end / 2], end % 2))->piece;
        if (piece)
            rbl_push(heap, &damage->keys,
                     (uint64_t)rbl_physics_body_of(structure->physics, piece) << 32 | end);
    }
    rbl_sort_keys(damage->keys.items, damage->keys.count);
    for (uint32_t i = 0; i < damage->keys.count; i++) {
        uint32_t end = (uint32_t)damage->keys.items[i];
        const rbl_impact *impact = &impacts[end / 2];
        if (i == 0 || damage->keys.items[i - 1] >> 32 != damage->keys.items[i] >> 32)
            rbl_push(heap, &damage->landings,
                     (rbl_landing){.part = part_of(impact, end % 2), .before = impact->before[end % 2]});
        rbl_landing *landing = &damage->landings.items[damage->landings.count - 1];
        landing->energy += impact->energy;
        landing->unspent += impact->energy * rbl_max(overkill(damage, part_of(impact, 0)),
                                                     overkill(damage, part_of(impact, 1)));
    }
}

static void carry_on(rbl_structure *structure, const rbl_landing *landing) {
    rbl_assert(landing->unspent <= landing->energy);
    if (landing->unspent == 0) return;
    rbl_body_id body = rbl_physics_body_of(structure->physics, rbl_part_at(structure, landing->part)->piece);
    rbl_motion stopped = rbl_physics_body(structure->physics, body).motion;
    float share = sqrtf(landing->unspent / landing->energy);
    rbl_physics_plough_on(structure->physics, body,
                          (rbl_motion){rbl_lerp(stopped.velocity, landing->before.velocity, share),
                                       rbl_lerp(stopped.spin, landing->before.spin, share)});
}

void rbl_damage_impacts(rbl_damage *damage, const rbl_impact *impacts, uint32_t count) {
    rbl_context *context = damage->structure->context;
    for (const rbl_impact *impact = impacts; impact < impacts + count; impact++) {
        if (impact->speed <= RBL_HARD_LANDING) continue;
        rbl_emit(context, (rbl_event){
                              .type = RBL_EVENT_IMPACT,
                              .part = {impact->piece},
                              .other = {part_of(impact, 1)},
                              .blow = RBL_BLOW_IMPACT,
                              .position = impact->point,
                              .normal = impact->normal,
                              .speed = impact->speed,
                              .energy = impact->energy,
                          });
    }
    rbl_meter_charge(&context->meter, (uint64_t)count * IMPACT_NS);

    list_strikes(damage, impacts, count);
    if (!damage->strikes.count) return;
    list_landings(damage, impacts, count);
    soften_strikes(damage, impacts, count);
    for (uint32_t i = 0; i < damage->landings.count; i++)
        carry_on(damage->structure, &damage->landings.items[i]);
}
