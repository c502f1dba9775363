// Cuts the space round each piece into convex cells, the worst first, until the hull of what each holds is
// within the tolerance.
#include "core/geometry/measure.h"
#include "core/geometry/shapes.h"
#include "core/matter/models/cut.h"
#include "core/matter/models/fit.h"
#include "rubble/build.h"

/// The share of its longest side to which a piece's tolerance may be loosened.
static const float LOOSEST = 0.05f;

static const float WEARYING_CUTS = 30;

/// Metres. The halves of anything smaller would be thickened to about the size that it had.
static const float LEAST_CUT = 10 * RBL_MIN_PART_SIZE;

typedef struct {
    rbl_lump lump;
    rbl_polytope *room; ///< NULL if it is too thin to have any.
    float size;         ///< The longest side of its hull.
} cell;

typedef struct {
    rbl_heap *heap;
    rbl_clipper *clipper;
    const rbl_mesh_piece *piece; ///< Being worked on.
    RBL_ARRAY(cell) cells;
    rbl_points points;
} partition;

/// Whether the solid holds a point that may be on its surface, and goes on from there toward another.
static bool is_solid_at(const rbl_mesh_piece *piece, rbl_vec3 point, rbl_vec3 toward) {
    rbl_vec3 way = rbl_sub(toward, point);
    float length = rbl_length(way) + FLT_MIN;
    return rbl_surface_encloses(&piece->tree,
                                rbl_add_scaled(point, way, rbl_min(1, 8 * piece->rounding / length))) &&
           rbl_surface_encloses(&piece->tree,
                                rbl_add_scaled(point, way, rbl_min(1, piece->tolerance / length)));
}

static void add_facet_points(partition *self, const rbl_mesh_facet *facet) {
    const rbl_mesh_piece *piece = self->piece;
    for (int k = 0; k < 3; k++) {
        rbl_vec3 corner = facet->corners[k];
        if (piece->thickness > 0) {
            rbl_push(self->heap, &self->points, rbl_add_scaled(corner, facet->normal, piece->thickness / 2));
            rbl_push(self->heap, &self->points, rbl_add_scaled(corner, facet->normal, -piece->thickness / 2));
            continue;
        }
        if (rbl_facet_is_lid(facet)) { // It may have spilt over its rim.
            rbl_vec3 way = rbl_sub(rbl_normalize(rbl_sub(rbl_facet_center(facet), corner)), facet->normal);
            if (!rbl_surface_encloses(&piece->tree, rbl_add_scaled(corner, way, 8 * piece->rounding)))
                continue;
        }
        rbl_push(self->heap, &self->points, corner);
    }
}

/// Where a lid crosses the mesh or itself, it leaves films in the air that no cut would make any better.
static bool is_scrap_of_lid(const rbl_lump *lump) {
    if (lump->excess <= lump->piece->tolerance) return false;
    for (uint32_t i = 0; i < lump->facets.count; i++)
        if (!rbl_facet_is_lid(&lump->facets.items[i])) return false;
    return rbl_hull_thickness(lump->hull) < 4 * rbl_max(lump->piece->tolerance / 2, RBL_MIN_PART_SIZE);
}

/// What a room holds of a solid has for its corners those of its facets, and the room's own that are inside.
static void add_cell(partition *self, rbl_facets facets, rbl_polytope *room) {
    cell made = {{.piece = self->piece, .facets = facets}, .room = room};
    for (uint32_t i = 0; i < facets.count; i++) add_facet_points(self, &facets.items[i]);
    if (room && self->piece->thickness == 0) {
        rbl_vec3 center = rbl_polytope_mass(room).center;
        for (uint32_t i = 0; i < room->vertex_count; i++)
            if (is_solid_at(self->piece, room->vertices[i], center))
                rbl_push(self->heap, &self->points, room->vertices[i]);
    }
    rbl_lump_wrap(self->heap, &made.lump, &self->points);
    rbl_lump_measure(&made.lump, FLT_MAX);
    if (is_scrap_of_lid(&made.lump))
        rbl_free(self->heap, made.lump.hull), made.lump = (rbl_lump){.piece = self->piece};
    if (made.lump.hull) made.size = rbl_longest_side(rbl_polytope_bounds(made.lump.hull, RBL_POSE_IDENTITY));
    rbl_push(self->heap, &self->cells, made);
}

static rbl_polytope *room_behind(partition *self, const rbl_polytope *room, rbl_plane plane) {
    if (!room) return NULL;
    rbl_clipper_load(self->clipper, room);
    const rbl_polytope *left =
        rbl_clipper_cut(self->clipper, plane, 0) ? rbl_clipper_result(self->clipper) : NULL;
    return left ? rbl_polytope_copy(self->heap, left) : NULL;
}

static void cut_cell(partition *self, uint32_t index) {
    rbl_assert(index < self->cells.count);
    cell whole = self->cells.items[index];
    self->cells.items[index] = self->cells.items[--self->cells.count];
    self->piece = whole.lump.piece;
    rbl_plane plane = rbl_lump_choose_cut(&whole.lump);
    rbl_facets halves[2] = {0};
    for (uint32_t i = 0; i < whole.lump.facets.count; i++) {
        rbl_facet_sides sides;
        rbl_facet_cut(self->piece, &whole.lump.facets.items[i], plane, &sides);
        for (int side = 0; side < 2; side++)
            for (uint32_t k = 0; k < sides.counts[side]; k++)
                rbl_push(self->heap, &halves[side], sides.facets[side][k]);
    }
    add_cell(self, halves[0], room_behind(self, whole.room, plane));
    add_cell(self, halves[1],
             room_behind(self, whole.room, (rbl_plane){rbl_negate(plane.normal), -plane.offset}));
    rbl_free(self->heap, whole.room);
    rbl_free(self->heap, whole.lump.hull);
    if (whole.lump.facets.items != self->piece->facets.items) rbl_free(self->heap, whole.lump.facets.items);
}

/// How much less urgent a piece's cells have become, so that one hopeless piece does not take all the cuts.
static float weariness(const rbl_mesh_piece *piece) { return 1 + (float)piece->cuts / WEARYING_CUTS; }

static float urgency(const cell *next) {
    const rbl_lump *lump = &next->lump;
    return lump->excess > lump->piece->tolerance && next->size > LEAST_CUT
               ? lump->excess / weariness(lump->piece)
               : 0;
}

static uint32_t worst_cell(const partition *self) {
    uint32_t worst = RBL_NONE;
    float most = 0;
    for (uint32_t i = 0; i < self->cells.count; i++)
        if (urgency(&self->cells.items[i]) > most) most = urgency(&self->cells.items[worst = i]);
    return worst;
}

static void add_whole_piece(partition *self, const rbl_mesh_piece *piece) {
    rbl_bounds space = rbl_bounds_grow(piece->bounds, piece->size / 8 + piece->tolerance + piece->thickness);
    rbl_polytope *room = rbl_shape_box(self->heap, rbl_bounds_size(space));
    rbl_polytope_transform(room, rbl_mat3_from_quat(RBL_QUAT_IDENTITY), rbl_bounds_center(space));
    self->piece = piece;
    add_cell(self, piece->facets, room);
}

static rbl_lumps collect_lumps(partition *self, const rbl_mesh_pieces *pieces) {
    uint64_t *order = rbl_alloc(self->heap, self->cells.count * sizeof *order);
    for (uint32_t i = 0; i < self->cells.count; i++)
        order[i] = (uint64_t)(self->cells.items[i].lump.piece - pieces->items) << 32 | i;
    rbl_sort_keys(order, self->cells.count);
    rbl_lumps lumps = {0};
    for (uint32_t i = 0; i < self->cells.count; i++) {
        const cell *next = &self->cells.items[(uint32_t)order[i]];
        if (next->lump.hull) rbl_push(self->heap, &lumps, next->lump);
        rbl_free(self->heap, next->room);
    }
    rbl_free(self->heap, order);
    return lumps;
}

rbl_lumps rbl_pieces_partition(rbl_heap *heap, rbl_clipper *clipper, rbl_mesh_pieces *pieces,
                               uint32_t max_cuts) {
    partition self = {.heap = heap, .clipper = clipper};
    for (uint32_t i = 0; i < pieces->count; i++) add_whole_piece(&self, &pieces->items[i]);
    uint32_t worst;
    for (uint32_t cuts = 0; (worst = worst_cell(&self)) != RBL_NONE && cuts < max_cuts; cuts++) {
        pieces->items[self.cells.items[worst].lump.piece - pieces->items].cuts++;
        cut_cell(&self, worst);
    }
    for (uint32_t i = 0; worst != RBL_NONE && i < pieces->count; i++) {
        rbl_mesh_piece *piece = &pieces->items[i];
        float reached = urgency(&self.cells.items[worst]) * weariness(piece);
        piece->tolerance = rbl_max(piece->tolerance, rbl_min(reached, LOOSEST * piece->size));
    }
    rbl_lumps lumps = collect_lumps(&self, pieces);
    rbl_free(heap, self.cells.items);
    rbl_free(heap, self.points.items);
    return lumps;
}
