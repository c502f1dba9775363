// A plane goes right through a cell, so it also cuts what needed no cutting. This puts those together again.
#include "core/geometry/measure.h"
#include "core/matter/models/fit.h"

/// What joining two solids may add to their volume, which is air or counted twice: a share of that volume,
/// and no more than a coat that is a share of the tolerance thick.
static const float MOST_WASTE = 0.12f, THICKEST_COAT = 0.12f;

/// A crumb, with under this share of its neighbour's volume, is worth straying this much farther for.
static const float CRUMB_SHARE = 0.01f, CRUMB_LEEWAY = 1.3f;

typedef struct {
    rbl_bounds bounds;
    float volume, area;
} summary;

typedef struct {
    rbl_heap *heap;
    rbl_lump *lumps; ///< One that has been joined to another has no hull.
    summary *summaries;
    uint32_t count;
    rbl_points points;
} merger;

static summary summarise(const rbl_lump *lump) {
    rbl_assert(lump->hull);
    rbl_bounds bounds = rbl_polytope_bounds(lump->hull, RBL_POSE_IDENTITY);

    return (summary){rbl_bounds_grow(bounds, 4 * lump->piece->rounding), rbl_polytope_mass(lump->hull).volume,
                     rbl_polytope_area(lump->hull)};
}

/// Whether a point that their hull would hold is too far out. It rules out most pairs at little cost.
static bool is_astray(const rbl_mesh_piece *piece, rbl_vec3 point) {
    float distance;
    rbl_surface_nearest(&piece->tree, point, &distance);
    return distance > CRUMB_LEEWAY * piece->tolerance + piece->thickness / 2 &&
           !rbl_piece_may_hold(piece, point);
}

static bool may_join(const rbl_lump *a, const rbl_lump *b) {
    enum { TRIES = 12 };
    rbl_vec3 center = rbl_polytope_mass(a->hull).center;
    for (uint32_t i = 0; i < TRIES; i++) {
        rbl_vec3 from = a->hull->vertices[i * 7 % a->hull->vertex_count];
        rbl_vec3 middle = rbl_lerp(from, b->hull->vertices[i * 11 % b->hull->vertex_count], 0.5f);
        if (is_astray(a->piece, rbl_lerp(middle, center, 0.01f))) return false;
    }
    return true;
}

static bool fits(const merger *self, uint32_t a, uint32_t b, rbl_lump *joined, float leniency) {
    const rbl_mesh_piece *piece = joined->piece;
    summary whole = summarise(joined);
    float of_a = self->summaries[a].volume, of_b = self->summaries[b].volume;
    bool has_crumb = rbl_min(of_a, of_b) < CRUMB_SHARE * rbl_max(of_a, of_b);
    float most_waste = piece->thickness > 0 ? of_a + of_b
                                            : rbl_min(MOST_WASTE * (of_a + of_b),
                                                      THICKEST_COAT * piece->tolerance * whole.area);
    float tolerance = piece->tolerance * (has_crumb ? CRUMB_LEEWAY : 1);
    if (whole.volume - of_a - of_b > leniency * most_waste || joined->loss > tolerance) return false;
    joined->facets = self->lumps[of_a > of_b ? a : b].facets;
    rbl_lump_measure(joined, tolerance);
    return joined->excess <= tolerance;
}

static bool try_join(merger *self, uint32_t into, uint32_t from, float leniency) {
    rbl_assert(into < from && self->lumps[into].piece == self->lumps[from].piece);
    rbl_lump *a = &self->lumps[into], *b = &self->lumps[from], joined = {.piece = a->piece};
    if (!may_join(a, b)) return false;
    rbl_points_add_hull(self->heap, &self->points, a->hull);
    rbl_points_add_hull(self->heap, &self->points, b->hull);
    rbl_lump_wrap(self->heap, &joined, &self->points);
    joined.loss += rbl_max(a->loss, b->loss);
    if (!joined.hull || !fits(self, into, from, &joined, leniency)) {
        rbl_free(self->heap, joined.hull);
        return false;
    }
    joined.facets = a->facets;
    for (uint32_t i = 0; i < b->facets.count; i++) rbl_push(self->heap, &joined.facets, b->facets.items[i]);
    const void *blocks[] = {a->hull, b->hull, b->facets.items};
    for (size_t i = 0; i < RBL_COUNT_OF(blocks); i++) rbl_free(self->heap, blocks[i]);
    *a = joined;
    *b = (rbl_lump){0};
    self->summaries[into] = summarise(a);
    return true;
}

static void join_all(merger *self, float leniency) {
    for (uint32_t i = 0; i < self->count; i++) {
        for (uint32_t k = i + 1; k < self->count && self->lumps[i].hull; k++) {
            if (self->lumps[k].hull &&
                rbl_bounds_overlap(self->summaries[i].bounds, self->summaries[k].bounds) &&
                try_join(self, i, k, leniency))
                k = i; // It has new neighbours, and may now suit old ones.
        }
    }
}

void rbl_lumps_merge(rbl_heap *heap, rbl_lumps *lumps) {
    merger self = {.heap = heap, .summaries = rbl_alloc(heap, lumps->count * sizeof(summary))};
    uint32_t kept = 0;
    for (uint32_t first = 0; first < lumps->count; first += self.count) {
        self.lumps = lumps->items + first;
        const rbl_mesh_piece *piece = self.lumps->piece;
        for (self.count = 0; first + self.count < lumps->count && self.lumps[self.count].piece == piece;
             self.count++)
            self.summaries[self.count] = summarise(&self.lumps[self.count]);
        // Those that fit exactly go first, so that a poorer match does not take their place.
        join_all(&self, 0.05f);
        join_all(&self, 1);
        for (uint32_t i = 0; i < self.count; i++)
            if (self.lumps[i].hull) lumps->items[kept++] = self.lumps[i];
    }
    lumps->count = kept;
    rbl_free(heap, self.summaries);
    rbl_free(heap, self.points.items);
}
