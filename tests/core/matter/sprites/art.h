/// Sprites for tests.
#pragma once

#include "tests/support/worlds.h"

enum { ART_SIDE = 40 };

typedef struct {
    rbl_texel texels[ART_SIDE * ART_SIDE];
} art;

/// A grey slab that fills the maps, from a height of 0.4 to 0.6.
rbl_sprite_def art_slab(art *canvas);

/// A few lumps at random depths, some of them masked, with pinholes.
rbl_sprite_def art_lumps(art *canvas, uint64_t seed);

rbl_part_id art_add(rbl_world *world, rbl_sprite_def def);
