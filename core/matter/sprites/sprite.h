/// A sprite's prisms. In its own space the middle of its maps is the origin, x is to the right, y is up and
/// z points at the viewer. It never changes once it is made.
#pragma once

#include "core/base/array.h"
#include "core/geometry/clip.h"
#include "rubble/sprite.h"

/// Texels. Across a greater difference in height, neighbours are not one surface.
#define RBL_SPRITE_STEP 4.0f

/// Along z, at each corner of a texel. Bits 0 and 1 of a corner say whether it is on the high side in x and
/// y.
typedef struct {
    float at[4];
} rbl_corner_heights;

typedef struct {
    float back, front; ///< Along z.
    /// As they are drawn: bent to meet the neighbours on the same surface, so that a slope shows no steps.
    rbl_corner_heights drawn_back, drawn_front;
    rbl_vec3 back_normal, front_normal;
    rbl_color color;
    float glow;
    int16_t column, row; ///< From the lower left.
    rbl_vanish vanish;
} rbl_prism;

typedef struct rbl_sprite {
    int32_t columns, rows;
    float texel;
    RBL_ARRAY(rbl_prism) prisms;
    uint32_t *prism_of_texel; ///< Row by row. RBL_NONE where it is not covered.
    rbl_indices vanishing;    ///< The prisms that become particles.
    rbl_bounds bounds;
    float volume;
    uint32_t mould; ///< Its place among the world's moulds.
} rbl_sprite;

/// A length of one prism.
typedef struct {
    uint32_t prism;
    float back, front;
} rbl_segment;

/// `def` has been checked, and has its depth and tint. All texels vanish if `vanish` says so.
rbl_sprite *rbl_sprite_create(rbl_heap *heap, const rbl_sprite_def *def, rbl_vanish vanish);

/// Works out its `vanishing`, `bounds` and `volume` from its prisms.
void rbl_sprite_measure(rbl_heap *heap, rbl_sprite *sprite);

/// RBL_NONE for a texel that is not covered, or is off the maps.
static inline uint32_t rbl_sprite_prism_at(const rbl_sprite *sprite, int32_t column, int32_t row) {
    bool is_on = column >= 0 && column < sprite->columns && row >= 0 && row < sprite->rows;
    return is_on ? sprite->prism_of_texel[row * sprite->columns + column] : RBL_NONE;
}

/// Where a place on the maps is. Whole numbers are the corners of texels.
static inline rbl_vec3 rbl_sprite_point(const rbl_sprite *sprite, float column, float row, float z) {
    return rbl_vec((column - (float)sprite->columns / 2) * sprite->texel,
                   (row - (float)sprite->rows / 2) * sprite->texel, z);
}

/// A point on a prism's axis.
static inline rbl_vec3 rbl_prism_point(const rbl_sprite *sprite, const rbl_prism *prism, float z) {
    return rbl_sprite_point(sprite, (float)prism->column + 0.5f, (float)prism->row + 0.5f, z);
}

static inline rbl_bounds rbl_prism_bounds(const rbl_sprite *sprite, const rbl_prism *prism) {
    return (rbl_bounds){
        rbl_sprite_point(sprite, prism->column, prism->row, prism->back),
        rbl_sprite_point(sprite, (float)(prism->column + 1), (float)(prism->row + 1), prism->front)};
}

/// A polytope of under 70 faces that holds every prism. It lies flush with them along each axis of the frame
/// that `facing` turns the sprite into, so that it stands on a flat foot.
rbl_polytope *rbl_sprite_hull(rbl_heap *heap, rbl_clipper *clipper, const rbl_sprite *sprite,
                              rbl_quat facing);

rbl_polytope *rbl_box_of_bounds(rbl_heap *heap, rbl_bounds bounds);

/// Casts a ray against a sprite's prisms, as rbl_polytope_raycast does against a polytope.
bool rbl_sprite_raycast(const rbl_sprite *sprite, rbl_vec3 from, rbl_vec3 direction, float *distance,
                        rbl_vec3 *normal);

/// The point of any prism that is nearest to `point`.
rbl_vec3 rbl_sprite_nearest(const rbl_sprite *sprite, rbl_vec3 point);

/// Whether the axis of any prism enters what is behind all of some planes.
bool rbl_sprite_enters(const rbl_sprite *sprite, const rbl_plane *planes, uint32_t count);
