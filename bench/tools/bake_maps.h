/// Rendering solids into a sprite's maps. It needs no GL, so the same scene gives the same files everywhere.
#pragma once

#include "reports/io/pool.h"
#include "rubble/rubble.h"

typedef LIST(rbl_solid) solid_list;

typedef struct {
    /// Its texels, size, view and anchor. The maps are padded until the default depth holds everything.
    rbl_sprite_def sprite;
    rbl_vec3 foot; ///< In the world: the middle of the bottom of the solids' box, which is the anchor.
} baked_maps;

/// There is at least one solid. What the result points to lives in `memory`.
bool bake_maps(pool *memory, const solid_list *solids, rbl_vec3 view, float texel, baked_maps *maps,
               rbl_error *error);
