#include "core/damage/causes/blast.h"

#include "core/matter/parts/bodies.h"
#include "core/matter/parts/parts.h"

enum { NEAREST_POINT_NS = 250, SHOVE_NS = 200 };

/// Chunks fly as from a plain hit at this many hit points, and faster by the square root of more.
static const float PLAIN_HIT_POINTS = 4, MOST_VIOLENCE = 2.5f;

/// A layered wall is worn by a parabola. For TNT that ends about where the charge could no longer break the
/// wall, or a little past the wall if it cannot.
static float wearing_radius(const rbl_blast_def *blast, const rbl_strike *strike, float health) {
    const float past = 1.5f;
    return rbl_max(rbl_blast_range(blast, health / rbl_strike_share(blast, strike)),
                   past * rbl_distance(strike->point, blast->position));
}

void rbl_damage_blast(rbl_damage *damage, rbl_shield *shield) {
    rbl_structure *structure = damage->structure;
    const rbl_blast_def *blast = &shield->blast;
    rbl_parts_near(structure, rbl_blast_bounds(blast), &damage->nearby);
    rbl_meter_charge(&structure->context->meter, (uint64_t)damage->nearby.count * NEAREST_POINT_NS);
    damage->strikes.count = 0;
    for (uint32_t i = 0; i < damage->nearby.count; i++) {
        const rbl_part *part = rbl_part_at(structure, damage->nearby.items[i]);
        rbl_vec3 nearest = rbl_part_nearest(structure, part, blast->position);
        float hit_points = rbl_blast_harm(blast, rbl_distance(nearest, blast->position));
        if (hit_points > 0) hit_points *= rbl_shield_share_of_part(shield, damage->nearby.items[i], nearest);
        if (hit_points == 0) continue;
        rbl_strike strike = {
            .part = damage->nearby.items[i],
            .blow = RBL_BLOW_BLAST,
            .damage = hit_points,
            .point = nearest,
            .toward = rbl_normalize(rbl_sub(rbl_part_position(structure, part), blast->position)),
            .violence = rbl_clamp(sqrtf(hit_points / PLAIN_HIT_POINTS), 1, MOST_VIOLENCE),
            .center = blast->position,
            .radius = blast->radius,
        };
        if (blast->tnt > 0 && rbl_layers_find(&damage->scars, structure, strike.part))
            strike.radius = wearing_radius(blast, &strike, part->traits.health);
        rbl_push(&structure->context->heap, &damage->strikes, strike);
    }
}

void rbl_damage_shove(rbl_damage *damage, rbl_shield *shield) {
    rbl_structure *structure = damage->structure;
    const rbl_blast_def *blast = &shield->blast;
    for (uint32_t i = 0; i < damage->strikes.count; i++) {
        const rbl_strike *strike = &damage->strikes.items[i];
        const rbl_part *part = rbl_part_at(structure, strike->part);
        if (part->state != RBL_PART_LOOSE) continue;
        float hit_points = rbl_blast_falloff(blast, rbl_distance(strike->point, blast->position)) *
                           rbl_shield_share_of_part(shield, strike->part, strike->point);
        rbl_vec3 position = rbl_part_position(structure, part);
        rbl_vec3 impulse =
            rbl_blast_impulse(blast, hit_points, position, part->volume, rbl_part_density(part));
        rbl_physics_push(structure->physics, rbl_body_of(structure, strike->part), impulse, position);
        rbl_meter_charge(&structure->context->meter, SHOVE_NS);
    }
}
