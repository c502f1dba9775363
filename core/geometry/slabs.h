/// A ray against many boxes, without a branch or a division.
#pragma once

#include <string.h>

#include "rubble/vector.h"

typedef float rbl_quad __attribute__((vector_size(4 * sizeof(float))));
typedef int32_t rbl_quad_mask __attribute__((vector_size(4 * sizeof(float))));

/// By axis. The fourth lanes are zero.
typedef struct {
    rbl_quad from, inverse;
} rbl_slab_ray;

/// It is finite even for a ray that does not move along the axis, so that no product with it is NaN.
static inline float rbl_slab_inverse(float direction) { return rbl_clamp(1 / direction, -1e38f, 1e38f); }

static inline rbl_slab_ray rbl_slab_ray_of(rbl_vec3 from, rbl_vec3 direction) {
    return (rbl_slab_ray){
        {from.x, from.y, from.z},
        {rbl_slab_inverse(direction.x), rbl_slab_inverse(direction.y), rbl_slab_inverse(direction.z)}};
}

/// How far along the ray it enters a box: 0 from inside, and infinity if it never does.
static inline float rbl_slab_entry(const rbl_slab_ray *ray, const rbl_bounds *box) {
    // With these a ray that runs along a face, or grazes an edge, is not lost.
    const float hair = 1e-20f, rounding = 1 + 4 * FLT_EPSILON;
    rbl_quad low, high;
    memcpy(&low, box, sizeof low);
    memcpy(&high, (const float *)box + 2, sizeof high);
    high = __builtin_shufflevector(high, high, 1, 2, 3, 3);
    low = (low - ray->from - hair) * ray->inverse;
    high = (high - ray->from + hair) * ray->inverse;
    rbl_quad_mask swap = ((rbl_quad_mask)low ^ (rbl_quad_mask)high) & (ray->inverse < 0);
    rbl_quad enter = (rbl_quad)((rbl_quad_mask)low ^ swap), leave = (rbl_quad)((rbl_quad_mask)high ^ swap);
    float first = rbl_max(rbl_max(enter[0], enter[1]), rbl_max(enter[2], enter[3]));
    float last = rbl_min(rbl_min(leave[0], leave[1]), leave[2]) * rounding;
    return first <= last ? first : INFINITY;
}
