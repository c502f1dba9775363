// A solid is convex when nothing of it rises above the plane of any of its faces. So a cut is judged by the
// rise that it leaves, summed over a sample of the faces by area. That needs no hulls, and unlike their
// volume it falls when a pipe or a bowl is cut in half.
#include "core/matter/models/cut.h"

#include "core/geometry/measure.h"

enum { SAMPLES = 48, MOST_SAMPLES = SAMPLES + 2, FACE_CANDIDATES = 10, MOST_POINTS = 4 * MOST_SAMPLES };

/// How near to a cut, as a share of the tolerance, a facet that faces along it counts as lying in it.
static const float FLAKE_SHARE = 0.2f, FLAKE_COSINE = 0.95f;

/// A cut along a large face is exact, must be made sooner or later, and saves making it in each of several
/// cells. So its gain counts for more, by how far the face passes this share of the surface.
static const float LARGE_FACE = 0.03f, BONUS_PER_SHARE = 60;

/// A cut must take this share off the rise. If none does, the lump is halved.
static const float LEAST_GAIN = 0.03f;

void rbl_facet_cut(const rbl_mesh_piece *piece, const rbl_mesh_facet *facet, rbl_plane plane,
                   rbl_facet_sides *sides) {
    float heights[2][3], low = FLT_MAX, high = -FLT_MAX;
    for (int k = 0; k < 3; k++) {
        float height = rbl_plane_distance(plane, facet->corners[k]);
        if (fabsf(height) <= piece->rounding) height = 0;
        heights[0][k] = height, heights[1][k] = -height;
        low = rbl_min(low, height), high = rbl_max(high, height);
    }
    float facing = rbl_dot(facet->normal, plane.normal), reach = rbl_max(-low, high);
    bool lies_in = reach == 0 || (reach < FLAKE_SHARE * piece->tolerance && fabsf(facing) > FLAKE_COSINE);
    if (lies_in || low >= 0 || high <= 0) {
        int side = lies_in ? facing < 0 || piece->thickness > 0 : high > 0;
        sides->facets[side][0] = *facet;
        sides->counts[side] = 1, sides->counts[!side] = 0;
        return;
    }
    for (int side = 0; side < 2; side++)
        sides->counts[side] = rbl_facet_clip(facet, heights[side], sides->facets[side]);
}

typedef struct {
    const rbl_mesh_facet *facet;
    float weight; ///< How many like it that it stands for.
    float cost;   ///< Before any cut.
} sample;

typedef struct {
    const rbl_lump *lump;
    sample samples[MOST_SAMPLES];
    uint32_t count;
    float area, cost; ///< Of them all.
    rbl_plane best;
    float best_gain;
} chooser;

/// One side of a cut.
typedef struct {
    rbl_vec3 points[MOST_POINTS];
    uint32_t point_count;
    float areas[MOST_SAMPLES];
} side;

/// Half of the samples go by area and half by number, so that neither broad faces nor fine detail is missed.
static void take_samples(chooser *self) {
    const rbl_facets *facets = &self->lump->facets;
    double area = FLT_MIN, due = 0.5;
    for (uint32_t i = 0; i < facets->count; i++) area += rbl_facet_area(&facets->items[i]);
    for (uint32_t i = 0; i < facets->count && self->count < MOST_SAMPLES; i++) {
        const rbl_mesh_facet *facet = &facets->items[i];
        double chance = SAMPLES / 2.0 * (rbl_facet_area(facet) / area + 1.0 / facets->count);
        if (chance > 1 || facets->count <= SAMPLES) chance = 1;
        if (rbl_facet_is_lid(facet) || (due += chance) < 1) continue;
        due -= 1;
        self->samples[self->count++] = (sample){facet, .weight = (float)(1 / chance)};
    }
}

static void add_to_side(side *half, uint32_t index, const rbl_mesh_facet *facets, uint32_t count) {
    rbl_assert(index < MOST_SAMPLES && count <= 2 && half->point_count + count + 2 <= MOST_POINTS);
    half->areas[index] = 0;
    for (uint32_t i = 0; i < count; i++) {
        half->areas[index] += rbl_facet_area(&facets[i]);
        for (int k = i ? 2 : 0; k < 3; k++) half->points[half->point_count++] = facets[i].corners[k];
    }
}

static float cost_of_sample(const chooser *self, const side *half, uint32_t index) {
    if (half->areas[index] == 0) return 0;
    const rbl_mesh_piece *piece = self->lump->piece;
    const rbl_mesh_facet *facet = self->samples[index].facet;
    float level = rbl_dot(facet->normal, facet->corners[0]), low = level, high = level;
    for (uint32_t i = 0; i < half->point_count; i++) {
        float along = rbl_dot(facet->normal, half->points[i]);
        low = rbl_min(low, along), high = rbl_max(high, along);
    }
    float rise = high - (piece->thickness > 0 ? low : level); // A thin wall has air on both sides.
    return self->samples[index].weight * half->areas[index] * rbl_max(rise - piece->tolerance / 2, 0);
}

static void weigh_uncut(chooser *self) {
    side whole = {0};
    for (uint32_t i = 0; i < self->count; i++) add_to_side(&whole, i, self->samples[i].facet, 1);
    for (uint32_t i = 0; i < self->count; i++) {
        self->cost += self->samples[i].cost = cost_of_sample(self, &whole, i);
        self->area += self->samples[i].weight * whole.areas[i];
    }
}

typedef struct {
    float low, high;
} extent;

static extent extent_along(const rbl_polytope *hull, rbl_vec3 direction) {
    extent span = {FLT_MAX, -FLT_MAX};
    for (uint32_t i = 0; i < hull->vertex_count; i++) {
        float along = rbl_dot(direction, hull->vertices[i]);
        span = (extent){rbl_min(span.low, along), rbl_max(span.high, along)};
    }
    return span;
}

static void try_cut(chooser *self, rbl_vec3 normal, rbl_vec3 through, float bonus) {
    const rbl_mesh_piece *piece = self->lump->piece;
    rbl_plane plane = {normal, rbl_dot(normal, through)};
    extent span = extent_along(self->lump->hull, normal);
    if (rbl_min(plane.offset - span.low, span.high - plane.offset) < 4 * piece->rounding) return;
    side halves[2];
    halves[0].point_count = halves[1].point_count = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        rbl_facet_sides sides;
        rbl_facet_cut(piece, self->samples[i].facet, plane, &sides);
        for (int k = 0; k < 2; k++) add_to_side(&halves[k], i, sides.facets[k], sides.counts[k]);
    }
    float cost = 0;
    for (uint32_t i = 0; i < self->count; i++)
        for (int k = 0; k < 2; k++) cost += cost_of_sample(self, &halves[k], i);
    float gain = (self->cost - cost) * (1 + bonus);
    if (gain > self->best_gain) self->best = plane, self->best_gain = gain;
}

static bool share_plane(const rbl_mesh_piece *piece, const rbl_mesh_facet *a, const rbl_mesh_facet *b) {
    return rbl_dot(a->normal, b->normal) > 0.9999f &&
           fabsf(rbl_dot(a->normal, rbl_sub(b->corners[0], a->corners[0]))) < FLAKE_SHARE * piece->tolerance;
}

/// Tries the planes of the faces that cost most.
static void try_faces(chooser *self) {
    bool is_tried[MOST_SAMPLES] = {0};
    for (int turn = 0; turn < FACE_CANDIDATES; turn++) {
        const sample *worst = NULL;
        for (uint32_t i = 0; i < self->count; i++)
            if (!is_tried[i] && self->samples[i].cost > (worst ? worst->cost : 0)) worst = &self->samples[i];
        if (!worst) return;
        float area = 0;
        for (uint32_t i = 0; i < self->count; i++) {
            if (!share_plane(self->lump->piece, worst->facet, self->samples[i].facet)) continue;
            is_tried[i] = true;
            area += rbl_facet_area(self->samples[i].facet);
        }
        float share = area / self->area, bonus = BONUS_PER_SHARE * rbl_max(0, share - LARGE_FACE);
        try_cut(self, worst->facet->normal, worst->facet->corners[0], bonus);
        if (self->lump->piece->thickness > 0)
            try_cut(self, rbl_negate(worst->facet->normal), worst->facet->corners[0], bonus);
    }
}

/// Axes that follow the hull's largest face, and the largest that stands across that one.
static void find_axes(const rbl_polytope *hull, rbl_vec3 axes[3]) {
    axes[0] = axes[1] = rbl_vec(0, 0, 0);
    for (int k = 0; k < 2; k++) {
        rbl_vec3 first = axes[0];
        float most = -1;
        for (const rbl_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
            rbl_vec3 across = rbl_add_scaled(face->plane.normal, first, -rbl_dot(first, face->plane.normal));
            float size = rbl_face_area(hull, face) * rbl_dot(across, across);
            if (size > most) most = size, axes[k] = rbl_normalize(across);
        }
    }
    axes[2] = rbl_normalize(rbl_cross(axes[0], axes[1]));
}

/// The sampled corner that lies deepest in the hull, which is in the crease if there is one.
static rbl_vec3 deepest_corner(const chooser *self) {
    const rbl_polytope *hull = self->lump->hull;
    rbl_vec3 deepest = self->lump->worst;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < 3 * self->count; i++) {
        rbl_vec3 corner = self->samples[i / 3].facet->corners[i % 3];
        float distance = rbl_distance(corner, self->lump->worst) / 100, height = -FLT_MAX;
        for (uint32_t k = 0; k < hull->face_count; k++)
            height = rbl_max(height, rbl_plane_distance(hull->faces[k].plane, corner));
        if (height + distance < least) least = height + distance, deepest = corner;
    }
    return deepest;
}

rbl_plane rbl_lump_choose_cut(const rbl_lump *lump) {
    rbl_assert(lump->hull);
    chooser self = {.lump = lump};
    take_samples(&self);
    weigh_uncut(&self);

    rbl_vec3 length = rbl_normalize(rbl_polytope_span(lump->hull));
    extent span = extent_along(lump->hull, length);
    float margin = (span.high - span.low) / 4;
    self.best =
        (rbl_plane){length, rbl_clamp(rbl_dot(length, lump->worst), span.low + margin, span.high - margin)};
    self.best_gain = LEAST_GAIN * self.cost;

    try_faces(&self);
    rbl_vec3 axes[7] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, length}, crease = deepest_corner(&self);
    find_axes(lump->hull, axes + 4);
    for (int k = 0; k < 7; k++) {
        bool is_new = true;
        for (int before = 0; before < k; before++) is_new &= fabsf(rbl_dot(axes[k], axes[before])) < 0.9999f;
        if (!is_new) continue;
        try_cut(&self, axes[k], crease, 0);
        try_cut(&self, axes[k], lump->worst, 0);
    }
    return self.best;
}
