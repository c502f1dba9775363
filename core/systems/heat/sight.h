/// The parts around a hot or burning one, and which of them it can see.
#pragma once

#include "core/systems/heat/state.h"

/// What emits: the whole of a hot part, or the patch of one that is alight, with its flames.
typedef struct {
    uint32_t part;
    rbl_emission emission;
    float area, power; ///< Square metres, and the watts that they radiate.
    float flame_height;

    rbl_pose pose;
    rbl_bounds box;    ///< In the part's own space.
    rbl_bounds flames; ///< In the world.
    rbl_vec3 lookout;  ///< Part of the way up the flames, or else its middle.
} rbl_radiator;

/// Lists, nearest first, those of `nearby` that are within `reach` or in the flames. Sets `lookout`.
void rbl_sight_prepare(rbl_thermal *thermal, rbl_radiator *self, float reach);

/// `rank` is below the count of `blockers`.
static inline const rbl_heat_neighbour *rbl_sight_by_rank(const rbl_thermal *thermal, uint32_t rank) {
    rbl_assert(rank < thermal->blockers.count);
    return &thermal->neighbours.items[(uint32_t)thermal->by_gap.items[rank]];
}

/// Whether the shortest line to a neighbour, or else one from the lookout, gets past all the others.
bool rbl_sight_is_clear(const rbl_thermal *thermal, const rbl_radiator *self,
                        const rbl_heat_neighbour *other);
