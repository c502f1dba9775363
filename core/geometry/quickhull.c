#include "core/geometry/quickhull.h"

/// Small enough that a cross product fits 64 bits.
static const double GRID_STEPS = 0x1p30;

typedef struct {
    int64_t x, y, z;
} grid_vector;

typedef struct {
    grid_vector position;
    uint32_t next_outside;
    uint32_t horizon_facet; ///< The latest facet whose first corner this is.
} grid_point;

typedef struct {
    uint32_t corners[3], neighbours[3];
    grid_vector normal;
    uint32_t outside; ///< The first of a list of points that lie above it.
    uint32_t number;  ///< In the result.
    bool buried;
} facet;

typedef struct {
    rbl_heap *heap;
    grid_point *points;
    uint32_t count;
    rbl_dvec3 step; ///< Of the grid, in metres.
    RBL_ARRAY(facet) facets;
    rbl_indices visible;
} builder;

static void round_to_grid(builder *hull, const rbl_vec3 *points) {
    rbl_bounds bounds = RBL_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < hull->count; i++) bounds = rbl_bounds_include(bounds, points[i]);
    rbl_dvec3 size = rbl_dadd(rbl_between(bounds.min, bounds.max), (rbl_dvec3){FLT_MIN, FLT_MIN, FLT_MIN});
    rbl_dvec3 step = hull->step = rbl_dscale(size, 1 / GRID_STEPS);
    for (uint32_t i = 0; i < hull->count; i++) {
        rbl_dvec3 p = rbl_between(bounds.min, points[i]);
        hull->points[i].position =
            (grid_vector){(int64_t)(p.x / step.x), (int64_t)(p.y / step.y), (int64_t)(p.z / step.z)};
    }
}

static grid_vector between(const builder *hull, uint32_t from, uint32_t to) {
    grid_vector a = hull->points[from].position, b = hull->points[to].position;
    return (grid_vector){b.x - a.x, b.y - a.y, b.z - a.z};
}

static __int128 dot(grid_vector a, grid_vector b) {
    return (__int128)a.x * b.x + (__int128)a.y * b.y + (__int128)a.z * b.z;
}

static facet make_facet(const builder *hull, uint32_t a, uint32_t b, uint32_t c) {
    grid_vector u = between(hull, a, b), v = between(hull, a, c);
    grid_vector normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    return (facet){.corners = {a, b, c}, .normal = normal, .outside = RBL_NONE};
}

static __int128 height_above(const builder *hull, const facet *base, uint32_t point) {
    return dot(base->normal, between(hull, base->corners[0], point));
}

/// Hands a point to a facet, from `first` on, that it lies above. If there is none, it is inside.
static void assign(builder *hull, uint32_t point, uint32_t first) {
    for (facet *f = hull->facets.items + first; f < hull->facets.items + hull->facets.count; f++) {
        if (height_above(hull, f, point) <= 0) continue;
        hull->points[point].next_outside = f->outside;
        f->outside = point;
        return;
    }
}

/// How far a point is from the first one, two or three corners of a tetrahedron, in no particular unit.
static __int128 remoteness(const builder *hull, const uint32_t *corners, int known, uint32_t point) {
    if (known == 1) return dot(between(hull, corners[0], point), between(hull, corners[0], point));
    facet base = make_facet(hull, corners[0], corners[1], known == 2 ? point : corners[2]);
    if (known == 2) return dot(base.normal, base.normal);
    __int128 height = height_above(hull, &base, point);
    return height < 0 ? -height : height;
}

static bool start_with_tetrahedron(builder *hull) {
    uint32_t corners[4] = {0};
    for (int known = 1; known < 4; known++) {
        __int128 most = 0;
        for (uint32_t i = 0; i < hull->count; i++) {
            __int128 distance = remoteness(hull, corners, known, i);
            if (distance > most) most = distance, corners[known] = i;
        }
        if (most == 0) return false;
    }
    facet base = make_facet(hull, corners[0], corners[1], corners[2]);
    if (height_above(hull, &base, corners[3]) > 0) corners[1] = base.corners[2], corners[2] = base.corners[1];

    static const uint32_t sides[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    static const uint32_t neighbours[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    for (int i = 0; i < 4; i++) {
        facet side = make_facet(hull, corners[sides[i][0]], corners[sides[i][1]], corners[sides[i][2]]);
        for (int k = 0; k < 3; k++) side.neighbours[k] = neighbours[i][k];
        rbl_push(hull->heap, &hull->facets, side);
    }
    for (uint32_t i = 0; i < hull->count; i++) assign(hull, i, 0);
    return true;
}

static uint32_t highest_outside(const builder *hull, const facet *base) {
    uint32_t highest = base->outside;
    __int128 most = 0;
    for (uint32_t i = base->outside; i != RBL_NONE; i = hull->points[i].next_outside) {
        __int128 height = height_above(hull, base, i);
        if (height > most) most = height, highest = i;
    }
    return highest;
}

/// Adds the facet from an edge of the horizon to the apex, and joins it to the facet beyond that edge.
static void raise_facet(builder *hull, uint32_t from, uint32_t to, uint32_t apex, uint32_t beyond) {
    facet raised = make_facet(hull, from, to, apex), *kept = &hull->facets.items[beyond];
    raised.neighbours[0] = beyond;
    for (int k = 0; k < 3; k++)
        if (kept->corners[k] == to) kept->neighbours[k] = hull->facets.count;
    hull->points[from].horizon_facet = hull->facets.count;
    rbl_push(hull->heap, &hull->facets, raised);
}

/// Replaces the facets that `apex` sees, of which `seen` is one, by a cone.
static void add_point(builder *hull, uint32_t apex, uint32_t seen) {
    rbl_assert(height_above(hull, &hull->facets.items[seen], apex) > 0);
    uint32_t cone = hull->facets.count;
    hull->visible.count = 0;
    hull->facets.items[seen].buried = true;
    rbl_push(hull->heap, &hull->visible, seen);
    for (uint32_t i = 0; i < hull->visible.count; i++) {
        facet old = hull->facets.items[hull->visible.items[i]];
        for (int k = 0; k < 3; k++) {
            facet *beyond = &hull->facets.items[old.neighbours[k]];
            if (beyond->buried) continue;
            beyond->buried = height_above(hull, beyond, apex) > 0;
            if (beyond->buried)
                rbl_push(hull->heap, &hull->visible, old.neighbours[k]);
            else
                raise_facet(hull, old.corners[k], old.corners[(k + 1) % 3], apex, old.neighbours[k]);
        }
    }
    facet *facets = hull->facets.items;
    for (uint32_t i = cone; i < hull->facets.count; i++) {
        facets[i].neighbours[1] = hull->points[facets[i].corners[1]].horizon_facet;
        rbl_assert(facets[i].neighbours[1] >= cone);
        facets[facets[i].neighbours[1]].neighbours[2] = i;
    }
    for (uint32_t i = 0; i < hull->visible.count; i++) {
        for (uint32_t point = facets[hull->visible.items[i]].outside, next; point != RBL_NONE; point = next) {
            next = hull->points[point].next_outside;
            assign(hull, point, cone);
        }
    }
}

static rbl_hull_triangle *collect_triangles(builder *hull, uint32_t *count) {
    facet *facets = hull->facets.items, *end = facets + hull->facets.count;
    *count = 0;
    for (facet *f = facets; f < end; f++)
        if (!f->buried) f->number = (*count)++;
    rbl_hull_triangle *triangles = rbl_alloc(hull->heap, *count * sizeof *triangles);
    rbl_dvec3 step = hull->step;
    for (const facet *f = facets; f < end; f++) {
        if (f->buried) continue;
        rbl_assert(f->outside == RBL_NONE);
        rbl_hull_triangle *triangle = &triangles[f->number];
        for (int k = 0; k < 3; k++)
            triangle->corners[k] = f->corners[k], triangle->neighbours[k] = facets[f->neighbours[k]].number;
        triangle->normal =
            (rbl_dvec3){(double)f->normal.x * step.y * step.z, (double)f->normal.y * step.z * step.x,
                        (double)f->normal.z * step.x * step.y};
    }
    return triangles;
}

rbl_hull_triangle *rbl_quickhull(rbl_heap *heap, const rbl_vec3 *points, uint32_t count,
                                 uint32_t *triangle_count) {
    builder hull = {.heap = heap, .points = rbl_alloc(heap, count * sizeof(grid_point)), .count = count};
    rbl_hull_triangle *triangles = NULL;
    round_to_grid(&hull, points);
    if (start_with_tetrahedron(&hull)) {
        for (uint32_t i = 0; i < hull.facets.count; i++) {
            const facet *f = &hull.facets.items[i];
            if (!f->buried && f->outside != RBL_NONE) add_point(&hull, highest_outside(&hull, f), i);
        }
        triangles = collect_triangles(&hull, triangle_count);
    }
    rbl_free(heap, hull.points);
    rbl_free(heap, hull.facets.items);
    rbl_free(heap, hull.visible.items);
    return triangles;
}
