/// Sprites: things that are given as pictures, with the heights of their front and back.
///
/// Each covered texel is a prism along the direction of view. A sprite is one part. It is drawn, picked,
/// weighed and broken by its prisms; it collides and bonds by a convex hull around them.
#pragma once

#include "rubble/build.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RBL_MAX_SPRITE_SIDE = 1024,      ///< Texels across, up, and from black to white.
    RBL_MAX_SPRITE_PRISMS = 1 << 18, ///< Covered texels.
};

/// Metres: the range of a texel's side, and the default. Macros, so that --help can quote them.
#define RBL_MIN_TEXEL 0.001
#define RBL_MAX_TEXEL 1
#define RBL_DEFAULT_TEXEL 0.045

/// The glow, as a material's, of a texel whose emission has a full channel. From 1 up it becomes a spark.
#define RBL_FULL_EMISSION 1.6f

typedef struct {
    rbl_vec3 normal; ///< Of its front: x right, y up, z toward the viewer. Zero takes it from the heights.
    rbl_color albedo, emission;
    uint16_t front, back; ///< Heights toward the viewer, from 0 (black) to 65535 (white).
    bool covered;
    bool masked; ///< It becomes a leaf, or with any emission a spark, and no part of a chunk.
} rbl_texel;

/// Whether some are covered, but not too many, and most of those have their back behind their front.
bool rbl_texels_check(const rbl_texel *texels, uint32_t count, rbl_error *error);

typedef struct {
    /// All but its shape and skin. Its name defaults to "sprite", and its colour tints the albedo.
    rbl_part_def part;
    const rbl_texel *texels; ///< Row by row from the top. Copied.
    uint32_t width, height;
    float texel;   ///< Metres along a texel's side.
    float depth;   ///< Metres from black to white. 0, the default, is the sprite's width.
    rbl_vec3 view; ///< The direction in which it was seen, before the part's rotation. Default {0, 0, -1}.

    /// The point that stands at the part's position: texels from the left edge, texels from the top edge,
    /// and a height from 0 to 1. NULL, the default, is the middle of the bottom of the box around it.
    const rbl_vec3 *anchor;
} rbl_sprite_def;

rbl_sprite_def rbl_sprite_def_default(void);

/// Adds the part, and bonds it as rbl_world_add_part does. Its own space has the axes of the normals.
rbl_part_id rbl_world_add_sprite(rbl_world *world, const rbl_sprite_def *def, rbl_error *error);

bool rbl_world_is_sprite(const rbl_world *world, rbl_part_id id);

/// Turns the axes of maps that were seen along `view`, which is not zero, into those that `view` is in.
/// Up in the maps is as near +y as it can be. Seen from straight above it is -z, and from below +z.
rbl_quat rbl_sprite_facing(rbl_vec3 view);

#ifdef __cplusplus
}
#endif
