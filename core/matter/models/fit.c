#include "core/matter/models/fit.h"

#include "core/geometry/measure.h"
#include "core/geometry/quickhull.h"
#include "core/geometry/shapes.h"
#include "rubble/build.h"

enum {
    FEW_CORNERS = 40,   ///< A hull with no more is left as it is.
    MOST_CORNERS = 248, ///< Leaves room for bridging.
    CAVITY_PROBES = 32,
};

/// The share of the tolerance by which a hull may be simplified.
static const float LOSS_SHARE = 0.4f, NEARLY_AS_HIGH = 0.7f;

/// Faces are sampled down to this many tolerances from a sample to the corners of its patch.
static const float FINEST_PATCH = 1.5f;

/// A patch is passed over unless it could be this many times worse than the worst so far.
static const float MUCH_WORSE = 1.5f;

void rbl_points_add_hull(rbl_heap *heap, rbl_points *points, const rbl_polytope *hull) {
    for (uint32_t i = 0; i < hull->vertex_count; i++) rbl_push(heap, points, hull->vertices[i]);
}

void rbl_points_add_cube(rbl_heap *heap, rbl_points *points, rbl_vec3 center, float half) {
    for (int i = 0; i < 8; i++)
        rbl_push(heap, points,
                 rbl_add(center, rbl_vec(i & 1 ? half : -half, i & 2 ? half : -half, i & 4 ? half : -half)));
}

static void swap(rbl_vec3 *a, rbl_vec3 *b) {
    rbl_vec3 kept = *a;
    *a = *b;
    *b = kept;
}

/// Moves the point that lies farthest along a direction to the end of the first `*chosen`, unless it is one.
static void choose_farthest(rbl_points *points, uint32_t *chosen, rbl_vec3 direction) {
    rbl_assert(*chosen <= points->count);
    uint32_t best = 0;
    float most = -FLT_MAX;
    for (uint32_t i = 0; i < points->count; i++) {
        float along = rbl_dot(direction, points->items[i]);
        if (along > most) most = along, best = i;
    }
    if (best >= *chosen) swap(&points->items[(*chosen)++], &points->items[best]);
}

/// Keeps only the corners of the points' hull. False if they are flat.
static bool keep_corners(rbl_heap *heap, rbl_points *points) {
    uint32_t count, kept = 0;
    rbl_hull_triangle *triangles = rbl_quickhull(heap, points->items, points->count, &count);
    if (!triangles) return false;
    bool *is_corner = rbl_alloc(heap, points->count);
    for (uint32_t i = 0; i < 3 * count; i++) is_corner[triangles[i / 3].corners[i % 3]] = true;
    for (uint32_t i = 0; i < points->count; i++)
        if (is_corner[i]) points->items[kept++] = points->items[i];
    points->count = kept;
    rbl_free(heap, is_corner);
    rbl_free(heap, triangles);
    return true;
}

/// Chooses the farthest point beyond each of the worst faces of the chosen points' hull, but not beyond two
/// that are neighbours, nor within `slack`. Returns how far the farthest was.
static float choose_more(rbl_heap *heap, rbl_points *points, uint32_t *chosen, float slack) {
    rbl_assert(*chosen < points->count);
    uint32_t count;
    rbl_hull_triangle *triangles = rbl_quickhull(heap, points->items, *chosen, &count);
    if (!triangles) {
        ++*chosen;
        return FLT_MAX;
    }
    float *heights = rbl_alloc(heap, count * sizeof *heights), most = 0;
    for (uint32_t i = 0; i < count; i++) {
        rbl_vec3 normal = rbl_normalize(rbl_narrow(triangles[i].normal));
        rbl_vec3 base = points->items[triangles[i].corners[0]];
        for (uint32_t k = *chosen; k < points->count; k++)
            heights[i] = rbl_max(heights[i], rbl_dot(normal, rbl_sub(points->items[k], base)));
        most = rbl_max(most, heights[i]);
    }
    for (uint32_t i = 0; i < count && *chosen < MOST_CORNERS; i++) {
        bool is_peak = heights[i] > rbl_max(slack, NEARLY_AS_HIGH * most);
        for (int k = 0; k < 3; k++) is_peak &= heights[i] >= heights[triangles[i].neighbours[k]];
        if (!is_peak) continue;
        heights[i] = FLT_MAX;
        choose_farthest(points, chosen, rbl_normalize(rbl_narrow(triangles[i].normal)));
    }
    rbl_free(heap, heights);
    rbl_free(heap, triangles);
    return most;
}

/// Keeps enough points that the rest are within `slack` of their hull, and returns how far they really are.
static float simplify(rbl_heap *heap, rbl_points *points, float slack) {
    if (points->count <= FEW_CORNERS) return 0;
    uint32_t chosen = 0, before;
    for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++)
            for (int z = -1; z <= 1; z++)
                if (x || y || z) choose_farthest(points, &chosen, rbl_vec((float)x, (float)y, (float)z));
    float loss;
    do {
        before = chosen;
        loss = chosen < points->count ? choose_more(heap, points, &chosen, slack) : 0;
    } while (chosen > before && chosen <= MOST_CORNERS);
    points->count = chosen;
    return loss;
}

float rbl_hull_thickness(const rbl_polytope *hull) {
    float least = FLT_MAX;
    for (const rbl_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        float depth = 0;
        for (uint32_t i = 0; i < hull->vertex_count; i++)
            depth = rbl_max(depth, -rbl_plane_distance(face->plane, hull->vertices[i]));
        least = rbl_min(least, depth);
    }
    return least;
}

void rbl_lump_wrap(rbl_heap *heap, rbl_lump *lump, rbl_points *points) {
    const rbl_mesh_piece *piece = lump->piece;
    float least = rbl_max(1.2f * RBL_MIN_PART_SIZE, 2 * piece->rounding);
    lump->hull = NULL;
    for (int attempt = 0; points->count && attempt < 3; attempt++) {
        if (keep_corners(heap, points)) {
            lump->loss = simplify(heap, points, LOSS_SHARE * piece->tolerance);
            lump->hull = rbl_shape_hull(heap, points->items, points->count, NULL);
        }
        if (lump->hull && rbl_hull_thickness(lump->hull) >= least) break;
        rbl_free(heap, lump->hull);
        lump->hull = NULL;
        for (uint32_t i = 0, count = points->count; i < count; i++)
            rbl_points_add_cube(heap, points, points->items[i], least);
    }
    points->count = 0;
}

/// Notes how far a point is outside the piece, and returns that; below 0 it is how far inside. `inward` leads
/// off a lid, where the two cannot be told apart.
static float sample(rbl_lump *lump, rbl_vec3 point, rbl_vec3 inward, const rbl_mesh_facet **nearest) {
    const rbl_mesh_piece *piece = lump->piece;
    float distance;
    *nearest = rbl_surface_nearest(&piece->tree, point, &distance);
    distance -= piece->thickness / 2;
    if (distance > rbl_min(lump->excess, piece->tolerance) &&
        rbl_piece_may_hold(piece, rbl_add_scaled(point, inward, rbl_min(distance, piece->tolerance) / 2)))
        return -distance;
    if (distance > lump->excess) lump->excess = distance, lump->worst = point;
    return distance;
}

static void sample_patch(rbl_lump *lump, const rbl_mesh_facet *patch, float enough) {
    if (lump->excess > enough) return;
    const rbl_mesh_piece *piece = lump->piece;
    const rbl_mesh_facet *nearest;
    rbl_vec3 center = rbl_facet_center(patch);
    float distance = sample(lump, center, rbl_negate(patch->normal), &nearest), radius = 0, farthest = 0;
    for (int k = 0; k < 3; k++) {
        radius = rbl_max(radius, rbl_distance(center, patch->corners[k]));
        farthest = rbl_max(farthest, rbl_facet_distance(nearest, patch->corners[k]));
    }
    // Distance changes no faster than position, and the distance from one facet is greatest at a corner.
    float bound = rbl_min(distance + radius, farthest - piece->thickness / 2);
    float of_interest = lump->excess > piece->tolerance ? MUCH_WORSE * lump->excess : piece->tolerance;
    if (bound <= of_interest || radius <= FINEST_PATCH * of_interest) return;
    rbl_mesh_facet halves[2];
    rbl_facet_halve(patch, halves);
    for (int i = 0; i < 2; i++) sample_patch(lump, &halves[i], enough);
}

/// Samples halfway from a facet to the hull, which finds the cavities that no face of the hull passes near.
static void sample_over(rbl_lump *lump, const rbl_mesh_facet *facet, float side) {
    rbl_vec3 from = rbl_facet_center(facet), direction = rbl_scale(facet->normal, side);
    float reach = lump->piece->size;
    for (const rbl_face *face = lump->hull->faces; face < lump->hull->faces + lump->hull->face_count;
         face++) {
        float closing = rbl_dot(face->plane.normal, direction);
        if (closing > 1e-3f) reach = rbl_min(reach, -rbl_plane_distance(face->plane, from) / closing);
    }
    const rbl_mesh_facet *nearest;
    rbl_vec3 point = rbl_add_scaled(from, direction, reach / 2);
    if (reach > lump->piece->tolerance && rbl_polytope_contains(lump->hull, point))
        sample(lump, point, rbl_vec(0, 0, 0), &nearest);
}

void rbl_lump_measure(rbl_lump *lump, float enough) {
    const rbl_polytope *hull = lump->hull;
    lump->excess = 0;
    if (!hull) return;
    for (uint32_t i = 0; i < lump->facets.count && lump->excess <= enough;
         i += lump->facets.count / CAVITY_PROBES + 1) {
        if (rbl_facet_is_lid(&lump->facets.items[i])) continue;
        sample_over(lump, &lump->facets.items[i], 1);
        if (lump->piece->thickness > 0) sample_over(lump, &lump->facets.items[i], -1);
    }
    for (const rbl_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        for (uint32_t i = 2; i < face->count; i++) {
            rbl_mesh_facet patch = {{rbl_face_corner(hull, face, 0), rbl_face_corner(hull, face, i - 1),
                                     rbl_face_corner(hull, face, i)},
                                    .normal = face->plane.normal};
            sample_patch(lump, &patch, enough);
        }
    }
}
