#include "core/geometry/divide.h"

#include "core/geometry/measure.h"
#include "core/geometry/shapes.h"
#include "core/geometry/touch.h"

enum { CUT_TAG = 0 };

/// Of the radius: where 26 facets enclose a sphere's volume.
static const float BALL_FACET_DISTANCE = 0.957125f;

/// Metres. A plane that reaches no deeper than this only grazes.
static const float GRAZE = RBL_TOUCH_WIDTH;

/// Cubic metres. A smaller piece may have no face that is wide enough to bond.
static const float CRUMB = 4e-9f;

/// Planes closer than this share of a shape's reach are one plane.
static const float SAME_PLANE = 8 * FLT_EPSILON;

static void add_plane(rbl_cutter *cutter, rbl_vec3 normal, rbl_vec3 center, float distance) {
    rbl_assert(cutter->count < RBL_CUTTER_PLANES);
    cutter->planes[cutter->count++] = (rbl_plane){normal, rbl_dot(normal, center) + distance};
}

rbl_cutter rbl_cutter_box(rbl_vec3 size, rbl_pose pose) {
    rbl_mat3 turn = rbl_mat3_from_quat(pose.rotation);
    const rbl_vec3 axes[] = {turn.x, turn.y, turn.z};
    const float sizes[] = {size.x, size.y, size.z};
    rbl_cutter cutter = {0};
    for (int i = 0; i < 3; i++) {
        add_plane(&cutter, axes[i], pose.position, sizes[i] / 2);
        add_plane(&cutter, rbl_negate(axes[i]), pose.position, sizes[i] / 2);
    }
    return cutter;
}

rbl_cutter rbl_cutter_ball(float radius, rbl_vec3 center) {
    rbl_assert(radius > 0);
    rbl_cutter cutter = {0};
    for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++)
            for (int z = -1; z <= 1; z++)
                if (x || y || z)
                    add_plane(&cutter, rbl_normalize(rbl_vec((float)x, (float)y, (float)z)), center,
                              BALL_FACET_DISTANCE * radius);
    return cutter;
}

static bool has_face(const rbl_polytope *shape, rbl_plane plane) {
    for (const rbl_face *face = shape->faces; face < shape->faces + shape->face_count; face++) {
        rbl_vec3 normal = face->plane.normal;
        if (normal.x == plane.normal.x && normal.y == plane.normal.y && normal.z == plane.normal.z &&
            face->plane.offset == plane.offset)
            return true;
    }
    return false;
}

static const rbl_polytope *result_unless_crumb(rbl_clipper *clipper) {
    const rbl_polytope *result = rbl_clipper_result(clipper);
    return result && rbl_polytope_mass(result).volume > CRUMB ? result : NULL;
}

static bool misses(const rbl_cutter *cutter, const rbl_polytope *shape) {
    for (uint32_t i = 0; i < cutter->count; i++)
        if (rbl_polytope_height(shape, rbl_plane_flip(cutter->planes[i])) <= GRAZE) return true;
    return false;
}

/// Finds the planes that bound the overlap; any other would cut pieces to no purpose. False if none overlaps.
static bool find_active_planes(rbl_clipper *clipper, const rbl_polytope *shape, const rbl_cutter *cutter,
                               rbl_cutter *active) {
    if (misses(cutter, shape)) return false;
    rbl_clipper_load(clipper, shape);
    for (uint32_t i = 0; i < cutter->count; i++)
        if (!rbl_clipper_cut(clipper, cutter->planes[i], CUT_TAG)) return false;
    const rbl_polytope *overlap = result_unless_crumb(clipper);
    if (!overlap || misses(cutter, overlap)) return false;
    active->count = 0;
    for (uint32_t i = 0; i < cutter->count; i++)
        if (has_face(overlap, cutter->planes[i])) active->planes[active->count++] = cutter->planes[i];
    return true;
}

/// Taking the deepest piece first keeps pieces stout, and leaves a thin skin no wider than the cut.
static bool take_deepest_plane(rbl_cutter *active, const rbl_polytope *shape, rbl_plane *deepest) {
    uint32_t best = RBL_NONE;
    float most = GRAZE;
    for (uint32_t i = 0; i < active->count; i++) {
        float depth = rbl_polytope_height(shape, active->planes[i]);
        if (depth > most) most = depth, best = i;
    }
    if (best == RBL_NONE) return false;
    *deepest = active->planes[best];
    active->planes[best] = active->planes[--active->count];
    return true;
}

static const rbl_polytope *copy_behind(rbl_heap *heap, rbl_clipper *clipper, const rbl_polytope *shape,
                                       rbl_plane plane) {
    rbl_clipper_load(clipper, shape);
    rbl_clipper_cut(clipper, plane, CUT_TAG);
    const rbl_polytope *result = result_unless_crumb(clipper);
    return result ? rbl_polytope_copy(heap, result) : NULL;
}

/// Takes `rest`, and peels a piece off it for each plane.
static void peel(rbl_division *division, rbl_heap *heap, rbl_clipper *clipper, const rbl_polytope *rest,
                 rbl_cutter *active) {
    for (rbl_plane plane; take_deepest_plane(active, rest, &plane); division->cuts += 2) {
        const rbl_polytope *piece = copy_behind(heap, clipper, rest, rbl_plane_flip(plane));
        const rbl_polytope *smaller = piece ? copy_behind(heap, clipper, rest, plane) : NULL;
        rbl_free(heap, smaller ? rest : piece);
        if (!smaller) continue;
        rbl_push(heap, &division->outside, piece);
        rest = smaller;
    }
    rbl_push(heap, &division->inside, rest);
}

void rbl_division_begin(rbl_division *division, rbl_heap *heap, const rbl_polytope *shape) {
    division->inside.count = division->outside.count = division->cuts = 0;
    rbl_push(heap, &division->outside, rbl_polytope_copy(heap, shape));
}

void rbl_division_cut(rbl_division *division, rbl_heap *heap, rbl_clipper *clipper,
                      const rbl_cutter *cutter) {
    rbl_assert(cutter->count <= RBL_CUTTER_PLANES);
    rbl_shapes *outside = &division->outside;
    // Backward, so that the shape which fills a gap has already been dealt with.
    for (uint32_t i = outside->count; i-- > 0; division->cuts++) {
        const rbl_polytope *shape = outside->items[i];
        rbl_cutter active;
        if (!find_active_planes(clipper, shape, cutter, &active)) continue;
        outside->items[i] = outside->items[--outside->count];
        peel(division, heap, clipper, shape, &active);
    }
}

/// The only face of `shape` that `other` passes, or NULL if there are several.
static const rbl_face *only_face_passed(const rbl_polytope *shape, const rbl_polytope *other, float slack) {
    const rbl_face *passed = NULL;
    for (const rbl_face *face = shape->faces; face < shape->faces + shape->face_count; face++) {
        if (rbl_polytope_height(other, face->plane) <= slack) continue;
        if (passed) return NULL;
        passed = face;
    }
    return passed;
}

static void cut_by_all_but(rbl_clipper *clipper, const rbl_polytope *shape, const rbl_face *seam) {
    for (const rbl_face *face = shape->faces; face < shape->faces + shape->face_count; face++)
        if (face != seam) rbl_clipper_cut(clipper, face->plane, face->tag);
}

const rbl_polytope *rbl_pieces_join(rbl_clipper *clipper, const rbl_polytope *whole, const rbl_polytope *a,
                                    const rbl_polytope *b) {
    rbl_bounds bounds = rbl_polytope_bounds(whole, RBL_POSE_IDENTITY);
    float slack = SAME_PLANE * rbl_length(rbl_vec_max(rbl_vec_abs(bounds.min), rbl_vec_abs(bounds.max)));
    const rbl_face *of_a = only_face_passed(a, b, slack), *of_b = of_a ? only_face_passed(b, a, slack) : NULL;
    if (!of_b || fabsf(of_a->plane.offset + of_b->plane.offset) > slack ||
        rbl_length(rbl_add(of_a->plane.normal, of_b->plane.normal)) > SAME_PLANE)
        return NULL;
    rbl_clipper_load(clipper, whole);
    cut_by_all_but(clipper, a, of_a);
    cut_by_all_but(clipper, b, of_b);
    return rbl_clipper_result(clipper);
}
