// Takes the exact hull's triangles, largest first, and joins to each those that lie in its plane. A point
// where fewer than three of the resulting faces meet is no corner: it is dropped, and the hull is made again.
#include <string.h>

#include "core/geometry/quickhull.h"
#include "core/geometry/shapes.h"
#include "rubble/build.h"

enum {
    MAX_FACES = 2 * RBL_MAX_HULL_VERTICES,
    MAX_CORNERS = 6 * RBL_MAX_HULL_VERTICES,
    MERGE_ATTEMPTS = 4, ///< Each with a quarter of the slack of the last.
    LARGE_PATCH = 64,   ///< Triangles. A larger patch that fails is not tried again from each of them.
};

// How far from a face's plane its corners may be.
static const float SLACK_PER_SIZE = 5e-6f;
static const float SLACK_PER_COORDINATE = 3 * FLT_EPSILON;
static const double MAX_SLACK_PER_THICKNESS = 1. / 32;

/// Points no thicker than this share of their coordinates are flat but for rounding.
static const float FLAT_PER_COORDINATE = 2 * FLT_EPSILON;

typedef struct {
    uint32_t next; ///< Along the outline being traced.
    uint32_t faces;
    uint16_t vertex; ///< In the result.
} point_use;

typedef struct {
    rbl_dvec3 normal;
    uint32_t first, count; ///< In `outlines`.
} merged_face;

typedef struct {
    rbl_heap *heap;
    rbl_vec3 *points;
    uint32_t count;
    rbl_vec3 size, magnitude; ///< Of the points' box, and of their coordinates.
    double thickness;
    rbl_hull_triangle *triangles;
    uint32_t triangle_count;
    uint32_t *face_of;      ///< For each triangle: 0, or its face counting from 1.
    uint8_t *first_attempt; ///< For each triangle, as a seed.
    point_use *uses;
    rbl_indices patch, outlines;
    RBL_ARRAY(merged_face) faces;
} merger;

static rbl_dvec3 unit(rbl_dvec3 v) { return rbl_dscale(v, 1 / rbl_dlength(v)); }
static float extent_along(rbl_vec3 box, rbl_dvec3 normal) {
    return rbl_dot(box, rbl_vec_abs(rbl_narrow(normal)));
}

static double height_above(const merger *hull, uint32_t triangle, rbl_dvec3 normal, uint32_t point) {
    return rbl_ddot(normal,
                    rbl_between(hull->points[hull->triangles[triangle].corners[0]], hull->points[point]));
}

/// Gathers as `patch` the free triangles around `seed` that lie within `slack` of its plane.
static void flood(merger *hull, uint32_t seed, rbl_dvec3 normal, double slack) {
    rbl_assert(!hull->face_of[seed]);
    hull->patch.count = 0;
    rbl_push(hull->heap, &hull->patch, seed);
    hull->face_of[seed] = hull->faces.count + 1;
    for (uint32_t i = 0; i < hull->patch.count; i++) {
        for (int k = 0; k < 3; k++) {
            uint32_t next = hull->triangles[hull->patch.items[i]].neighbours[k];
            bool joins = !hull->face_of[next] && rbl_ddot(hull->triangles[next].normal, normal) > 0;
            for (int c = 0; c < 3 && joins; c++)
                joins = fabs(height_above(hull, seed, normal, hull->triangles[next].corners[c])) < slack;
            if (!joins) continue;
            hull->face_of[next] = hull->face_of[seed];
            rbl_push(hull->heap, &hull->patch, next);
        }
    }
}

/// Appends the patch's outline to `outlines`. False unless it is one simple loop.
static bool trace_outline(merger *hull, merged_face *face) {
    uint32_t start = 0;
    *face = (merged_face){.first = hull->outlines.count};
    for (uint32_t i = 0; i < hull->patch.count; i++) {
        const rbl_hull_triangle *triangle = &hull->triangles[hull->patch.items[i]];
        face->normal = rbl_dadd(face->normal, triangle->normal);
        for (int k = 0; k < 3; k++) {
            if (hull->face_of[triangle->neighbours[k]] == hull->faces.count + 1) continue;
            start = triangle->corners[k];
            hull->uses[start].next = triangle->corners[(k + 1) % 3];
            face->count++;
        }
    }
    face->normal = unit(face->normal);
    for (uint32_t length = 1, point = start; length <= face->count; length++) {
        rbl_push(hull->heap, &hull->outlines, point);
        point = hull->uses[point].next;
        if (point == start) return length == face->count;
    }
    return false;
}

/// Whether no point of the outline lies more than `slack` inside the line between its neighbours.
static bool is_convex(const merger *hull, const merged_face *face, double slack) {
    rbl_assert(face->count >= 3);
    const uint32_t *outline = hull->outlines.items + face->first;
    for (uint32_t i = 0, before = face->count - 2, at = before + 1; i < face->count; before = at, at = i++) {
        rbl_vec3 from = hull->points[outline[before]];
        rbl_dvec3 chord = rbl_between(from, hull->points[outline[i]]);
        double dent = rbl_ddot(rbl_dcross(chord, rbl_between(from, hull->points[outline[at]])), face->normal);
        if (dent > 0 && dent > slack * rbl_dlength(chord)) return false;
    }
    return true;
}

static void grow_face(merger *hull, uint32_t seed) {
    rbl_dvec3 normal = unit(hull->triangles[seed].normal);
    rbl_vec3 slacks =
        rbl_add_scaled(rbl_scale(hull->size, SLACK_PER_SIZE), hull->magnitude, SLACK_PER_COORDINATE);
    double slack = rbl_min(extent_along(slacks, normal), (float)(hull->thickness * MAX_SLACK_PER_THICKNESS));
    merged_face face;
    for (uint8_t attempt = hull->first_attempt[seed];; attempt++) {
        flood(hull, seed, normal, attempt < MERGE_ATTEMPTS ? slack / (1 << 2 * attempt) : 0);
        if (trace_outline(hull, &face) &&
            (hull->patch.count == 1 || is_convex(hull, &face, rbl_length(slacks))))
            break;
        for (uint32_t i = 0; i < hull->patch.count; i++) {
            uint32_t triangle = hull->patch.items[i];
            hull->face_of[triangle] = 0;
            if (hull->patch.count > LARGE_PATCH && hull->first_attempt[triangle] <= attempt)
                hull->first_attempt[triangle] = attempt + 1;
        }
        hull->outlines.count = face.first;
    }
    rbl_push(hull->heap, &hull->faces, face);
}

/// Measures across the largest triangle. False if that is no more than rounding.
static bool measure_thickness(merger *hull, uint32_t largest) {
    rbl_dvec3 normal = unit(hull->triangles[largest].normal);
    hull->thickness = 0;
    for (uint32_t i = 0; i < hull->count; i++) {
        double depth = -height_above(hull, largest, normal, i);
        if (depth > hull->thickness) hull->thickness = depth;
    }
    return hull->thickness > FLAT_PER_COORDINATE * extent_along(hull->magnitude, normal);
}

typedef struct {
    double size;
    uint32_t triangle;
} ranking;

static int larger_first(const void *left, const void *right) {
    const ranking *a = left, *b = right;
    if (a->size != b->size) return a->size > b->size ? -1 : 1;
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

/// Finds the faces of the points' hull. False if the points are flat.
static bool find_faces(merger *hull) {
    hull->triangles = rbl_quickhull(hull->heap, hull->points, hull->count, &hull->triangle_count);
    if (!hull->triangles) return false;
    ranking *order = rbl_alloc(hull->heap, hull->triangle_count * sizeof *order);
    for (uint32_t i = 0; i < hull->triangle_count; i++)
        order[i] = (ranking){rbl_ddot(hull->triangles[i].normal, hull->triangles[i].normal), i};
    rbl_sort(order, hull->triangle_count, sizeof *order, larger_first);

    hull->face_of = rbl_alloc(hull->heap, hull->triangle_count * sizeof *hull->face_of);
    hull->first_attempt = rbl_alloc(hull->heap, hull->triangle_count);
    hull->faces.count = hull->outlines.count = 0;
    bool solid = measure_thickness(hull, order[0].triangle);
    for (uint32_t i = 0; solid && i < hull->triangle_count; i++)
        if (!hull->face_of[order[i].triangle]) grow_face(hull, order[i].triangle);
    rbl_free(hull->heap, hull->face_of);
    rbl_free(hull->heap, hull->first_attempt);
    rbl_free(hull->heap, order);
    rbl_free(hull->heap, hull->triangles);
    return solid;
}

/// Keeps only the points that are corners. True if the faces use no others, and so still stand.
static bool keep_corners(merger *hull) {
    for (uint32_t i = 0; i < hull->count; i++) hull->uses[i].faces = 0;
    for (uint32_t i = 0; i < hull->outlines.count; i++) hull->uses[hull->outlines.items[i]].faces++;
    bool settled = true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < hull->count; i++) {
        hull->uses[i].vertex = (uint16_t)kept;
        if (hull->uses[i].faces >= 3)
            hull->points[kept++] = hull->points[i];
        else if (hull->uses[i].faces > 0)
            settled = false;
    }
    hull->count = kept;
    return settled;
}

static rbl_polytope *make_polytope(const merger *hull) {
    rbl_assert(hull->faces.count <= MAX_FACES && hull->outlines.count <= MAX_CORNERS);
    rbl_assert(hull->count + hull->faces.count == hull->outlines.count / 2 + 2); // Euler's formula.
    rbl_face faces[MAX_FACES];
    uint16_t corners[MAX_CORNERS];
    for (uint32_t i = 0; i < hull->outlines.count; i++)
        corners[i] = hull->uses[hull->outlines.items[i]].vertex;
    for (uint32_t i = 0; i < hull->faces.count; i++) {
        const merged_face *face = &hull->faces.items[i];
        rbl_plane plane = {rbl_narrow(face->normal), -FLT_MAX};
        for (uint32_t k = 0; k < hull->count; k++)
            plane.offset = rbl_max(plane.offset, rbl_dot(plane.normal, hull->points[k]));
        faces[i] = (rbl_face){plane, (uint16_t)face->first, (uint16_t)face->count, RBL_FACE_FLAT};
    }
    return rbl_polytope_copy(hull->heap, &(rbl_polytope){hull->points, faces, corners, (uint16_t)hull->count,
                                                         (uint16_t)hull->faces.count,
                                                         .corner_count = (uint16_t)hull->outlines.count});
}

rbl_polytope *rbl_shape_hull(rbl_heap *heap, const rbl_vec3 *points, uint32_t count, rbl_error *error) {
    if (count < 4) {
        rbl_fail(error, RBL_BAD_INPUT, "points must number 4 or more, got %u", count);
        return NULL;
    }
    rbl_bounds bounds = RBL_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) bounds = rbl_bounds_include(bounds, points[i]);
    merger hull = {
        .heap = heap,
        .points = memcpy(rbl_alloc(heap, count * sizeof *points), points, count * sizeof *points),
        .count = count,
        .size = rbl_bounds_size(bounds),
        .magnitude = rbl_vec_max(rbl_vec_abs(bounds.min), rbl_vec_abs(bounds.max)),
        .uses = rbl_alloc(heap, count * sizeof(point_use)),
    };
    bool solid = find_faces(&hull);
    while (solid && !keep_corners(&hull)) solid = find_faces(&hull);

    rbl_polytope *shape = NULL;
    if (!solid)
        rbl_fail(error, RBL_BAD_INPUT, "points are flat: they must not all lie in one plane");
    else if (hull.count > RBL_MAX_HULL_VERTICES)
        rbl_fail(error, RBL_OVER_LIMIT, "points make a hull with %u corners, and the limit is %d", hull.count,
                 RBL_MAX_HULL_VERTICES);
    else
        shape = make_polytope(&hull);
    const void *blocks[] = {hull.points, hull.uses, hull.patch.items, hull.outlines.items, hull.faces.items};
    for (size_t i = 0; i < RBL_COUNT_OF(blocks); i++) rbl_free(heap, blocks[i]);
    return shape;
}
