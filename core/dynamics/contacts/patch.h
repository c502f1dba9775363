/// The points at which two things touch, and the choice of the four that stand for them all.
#pragma once

#include "core/dynamics/kernels/lanes.h"
#include "core/dynamics/state.h"

enum { PATCH_POINTS = 100 };

/// A point this much higher than the lowest counts for half as much when choosing. Metres.
static const float HALF_WEIGHT_HEIGHT = 0.001f;

/// A piece at some moment of the step.
typedef struct {
    const rbl_collider *collider;
    rbl_point center;
    rbl_mat3 basis;
    rbl_vec3 arm;
    rbl_vec3 turn; ///< In the whole step.
} placement;

typedef struct {
    rbl_vec3 position; ///< From the first piece's centre, in world axes.
    float gap;
    float height; ///< Like `gap`, but for choosing: it may allow for where the point is heading.
} patch_point;

typedef struct {
    rbl_vec3 normal; ///< Toward the first piece.
    uint32_t count;
    patch_point points[PATCH_POINTS];
} patch;

/// What a look at two pieces found.
typedef struct {
    rbl_vec3 axis; ///< Toward the first.
    float gap;     ///< Along it.
    uint32_t count;
    patch patches[RBL_GROUND_MANIFOLDS];
    rbl_feature_kind feature_kind; ///< These two are taken as a hint, and brought up to date.
    rbl_features features;
    uint32_t work_ns;
} contact_result;

INLINE void swap_points(patch *p, uint32_t i, uint32_t j) {
    patch_point held = p->points[i];
    p->points[i] = p->points[j];
    p->points[j] = held;
}

/// Twice the area of a triangle, signed as seen along the normal.
INLINE float signed_area(const patch *p, uint32_t i, uint32_t j, uint32_t k) {
    rbl_vec3 origin = p->points[i].position;
    return rbl_dot(p->normal,
                   rbl_cross(rbl_sub(p->points[j].position, origin), rbl_sub(p->points[k].position, origin)));
}

/// How much point `i` would add to the first `chosen`.
INLINE float spread(const patch *p, uint32_t chosen, uint32_t i) {
    if (chosen == 1) return rbl_distance(p->points[i].position, p->points[0].position);
    if (chosen == 2) return fabsf(signed_area(p, 0, 1, i));
    return -rbl_min(signed_area(p, 0, 1, i), rbl_min(signed_area(p, 1, 2, i), signed_area(p, 2, 0, i)));
}

/// Keeps the lowest point, and those that span the most with it, favouring the low.
static void reduce_patch(patch *p) {
    if (p->count <= RBL_MANIFOLD_POINTS) return;
    uint32_t best = 0;
    for (uint32_t i = 1; i < p->count; i++) best = p->points[i].height < p->points[best].height ? i : best;
    swap_points(p, 0, best);
    float floor = p->points[0].height - HALF_WEIGHT_HEIGHT;
    for (uint32_t chosen = 1; chosen < RBL_MANIFOLD_POINTS; chosen++) {
        if (chosen == 3 && signed_area(p, 0, 1, 2) < 0) swap_points(p, 1, 2);
        float top = -FLT_MAX;
        best = chosen;
        for (uint32_t i = chosen; i < p->count; i++) {
            float score = spread(p, chosen, i) / rbl_max(p->points[i].height - floor, HALF_WEIGHT_HEIGHT);
            best = score > top ? i : best;
            top = rbl_max(score, top);
        }
        swap_points(p, chosen, best);
    }
    p->count = RBL_MANIFOLD_POINTS;
}

INLINE void add_point(patch *p, patch_point point) {
    if (p->count == PATCH_POINTS) reduce_patch(p);
    p->points[p->count++] = point;
}
