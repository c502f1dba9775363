/// The simplex of Gilbert, Johnson and Keerthi's method. The distance between two convex solids is that from
/// the origin to the set of all differences of their points, and a simplex of that set closes in on it.
#pragma once

#include "core/geometry/precise.h"

typedef struct {
    rbl_dvec3 difference;
    rbl_dvec3 witness; ///< The point of one of the solids that it came from.
} rbl_simplex_vertex;

/// All zeros is empty.
typedef struct {
    rbl_simplex_vertex vertices[3];
    double weights[3]; ///< That give `nearest`.
    uint32_t count;
    rbl_dvec3 nearest; ///< Its point that is nearest to the origin.
} rbl_simplex;

/// The point of a triangle that is nearest to the origin, and the weights of its corners.
typedef struct {
    rbl_dvec3 point;
    double weights[3];
} rbl_blend;

/// For a triangle whose side from `b` to `c` is known to be no nearer than the rest. That may have no length.
static inline rbl_blend rbl_nearest_in_wedge(rbl_dvec3 a, rbl_dvec3 b, rbl_dvec3 c) {
    rbl_dvec3 u = rbl_dsub(b, a), v = rbl_dsub(c, a), normal = rbl_dcross(u, v);
    double area = rbl_ddot(normal, normal), uu = rbl_ddot(u, u), vv = rbl_ddot(v, v);
    rbl_dvec3 across = rbl_dcross(normal, a);
    double s = -rbl_ddot(across, v), t = rbl_ddot(across, u);
    if (s > 0 && t > 0 && s + t <= area && area > 1e-20 * uu * vv) {
        double scale = 1 / area;
        return (rbl_blend){rbl_dscale(normal, rbl_ddot(normal, a) * scale),
                           {1 - (s + t) * scale, s * scale, t * scale}};
    }
    s = rbl_dmin(rbl_dmax(-rbl_ddot(a, u), 0) / (uu + DBL_MIN), 1);
    t = rbl_dmin(rbl_dmax(-rbl_ddot(a, v), 0) / (vv + DBL_MIN), 1);
    rbl_dvec3 p = rbl_dadd_scaled(a, u, s), q = rbl_dadd_scaled(a, v, t);
    return rbl_ddot(p, p) <= rbl_ddot(q, q) ? (rbl_blend){p, {1 - s, s, 0}} : (rbl_blend){q, {1 - t, 0, t}};
}

/// Whether the origin is within the tetrahedron that a full simplex makes with a point.
static inline bool rbl_simplex_encloses(const rbl_simplex *simplex, rbl_dvec3 point) {
    if (simplex->count < 3) return false;
    rbl_dvec3 a = simplex->vertices[0].difference, b = simplex->vertices[1].difference,
              c = simplex->vertices[2].difference, ab = rbl_dcross(a, b);
    double base = rbl_ddot(ab, c);
    return base * rbl_ddot(ab, point) <= 0 && base * rbl_ddot(rbl_dcross(b, c), point) <= 0 &&
           base * rbl_ddot(rbl_dcross(c, a), point) <= 0 && base != 0;
}

/// Takes in a vertex, and keeps only those that the nearest point then needs. Returns false, and changes
/// nothing, if that comes no nearer.
static inline bool rbl_simplex_add(rbl_simplex *simplex, rbl_simplex_vertex added) {
    if (simplex->count == 0) {
        *simplex = (rbl_simplex){{added}, {1}, 1, added.difference};
        return true;
    }
    rbl_blend best = {0};
    double least = rbl_ddot(simplex->nearest, simplex->nearest);
    uint32_t count = simplex->count, chosen = count;
    for (uint32_t i = 0; i < (count == 3 ? 3u : 1u); i++) {
        rbl_blend tried = rbl_nearest_in_wedge(added.difference, simplex->vertices[i].difference,
                                               simplex->vertices[i + 1 < count ? i + 1 : 0].difference);
        double square = rbl_ddot(tried.point, tried.point);
        if (square < least) least = square, best = tried, chosen = i;
    }
    if (chosen == count) return false;
    const rbl_simplex_vertex corners[3] = {added, simplex->vertices[chosen],
                                           simplex->vertices[chosen + 1 < count ? chosen + 1 : 0]};
    simplex->count = 0;
    for (uint32_t i = 0; i < 3; i++) {
        simplex->vertices[simplex->count] = corners[i];
        simplex->weights[simplex->count] = best.weights[i];
        simplex->count += best.weights[i] > 0;
    }
    simplex->nearest = best.point;
    return true;
}

static inline rbl_dvec3 rbl_simplex_witness(const rbl_simplex *simplex) {
    rbl_dvec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < simplex->count; i++)
        sum = rbl_dadd_scaled(sum, simplex->vertices[i].witness, simplex->weights[i]);
    return sum;
}
