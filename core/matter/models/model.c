#include "core/base/check.h"
#include "core/matter/models/piece.h"
#include "rubble/build.h"

/// About the most triangles that textures add to a model's skins.
enum { TEXTURE_TRIANGLES = 40000 };

/// Metres from the origin: as far as the world reaches.
static const float FARTHEST = 10000;

typedef struct {
    rbl_model model;     ///< First, so that its address is this one's.
    rbl_heap kept, heap; ///< For the result, and for the work.
    const rbl_model_def *def;
    rbl_error *error;
    bool is_made;
} maker;

rbl_model_def rbl_model_def_default(void) {
    return (rbl_model_def){.tolerance = RBL_DEFAULT_MODEL_TOLERANCE, .gap = -1, .max_cuts = 1000};
}

static bool check_mesh(const rbl_model_def *def, const rbl_mesh *mesh, rbl_error *error) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        float distance = rbl_length(mesh->vertices[i].position);
        if (distance <= FARTHEST) continue;
        rbl_vec3 p = mesh->vertices[i].position;
        if (!isfinite(p.x) || !isfinite(p.y) || !isfinite(p.z))
            return rbl_fail(error, RBL_BAD_INPUT, "a vertex has a coordinate that is not a finite number");
        return rbl_fail(error, RBL_BAD_INPUT,
                        "a vertex is %g m from the origin, and the limit is %g m; give a scale", distance,
                        FARTHEST);
    }
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const rbl_mesh_triangle *triangle = &mesh->triangles[i];
        for (int k = 0; k < 3; k++)
            if (triangle->corners[k] >= mesh->vertex_count || triangle->paint >= def->paint_count)
                return rbl_fail(error, RBL_BAD_INPUT,
                                "a triangle has a vertex or a material that does not exist");
    }
    return rbl_check_range("thickness", mesh->thickness, 0, RBL_MAX_PART_SIZE, " m", error);
}

static bool check_def(const rbl_model_def *def, rbl_error *error) {
    double triangles = 0;
    for (uint32_t i = 0; i < def->mesh_count; i++) {
        if (!check_mesh(def, &def->meshes[i], error)) return false;
        triangles += def->meshes[i].triangle_count;
    }
    if (triangles > RBL_MAX_MODEL_TRIANGLES)
        return rbl_fail(error, RBL_OVER_LIMIT, "it has %.0f triangles; the limit is %d", triangles,
                        RBL_MAX_MODEL_TRIANGLES);
    return rbl_check_count("max_cuts", def->max_cuts, 0, RBL_MAX_MODEL_CUTS, error) &&
           rbl_check_range("tolerance", def->tolerance, 0.001f, 1, "", error) &&
           rbl_check_range("gap", def->gap, -1, RBL_MAX_PART_SIZE, " m", error);
}

static bool find_pieces(maker *self, rbl_mesh_pieces *pieces) {
    for (uint32_t i = 0; i < self->def->mesh_count; i++)
        rbl_mesh_separate(&self->heap, &self->def->meshes[i], i, pieces);
    if (!pieces->count) return rbl_fail(self->error, RBL_BAD_INPUT, "it has no triangle with any area");
    if (pieces->count > RBL_MAX_MODEL_PIECES)
        return rbl_fail(self->error, RBL_OVER_LIMIT, "it has more than the limit of %d separate pieces",
                        RBL_MAX_MODEL_PIECES);
    for (uint32_t i = 0; i < pieces->count; i++) {
        float size = rbl_longest_side(pieces->items[i].bounds);
        if (size > 0.99f * RBL_MAX_PART_SIZE)
            return rbl_fail(self->error, RBL_BAD_INPUT,
                            "a piece is %g m long, and must be under %g m; give a scale", size,
                            0.99f * RBL_MAX_PART_SIZE);
    }
    rbl_pieces_close(&self->heap, self->def, pieces);
    return true;
}

static void set_points(rbl_heap *heap, const rbl_polytope *hull, rbl_model_part *part) {
    rbl_assert(hull->vertex_count <= RBL_MAX_HULL_VERTICES);
    rbl_vec3 *points = rbl_alloc(heap, hull->vertex_count * sizeof *points);
    for (uint32_t i = 0; i < hull->vertex_count; i++) points[i] = rbl_sub(hull->vertices[i], part->position);
    part->points = points;
    part->point_count = hull->vertex_count;
}

static void make(void *context) {
    maker *self = context;
    rbl_heap *heap = &self->heap;
    rbl_mesh_pieces pieces = {0};
    if (!find_pieces(self, &pieces)) return;
    rbl_clipper *clipper = rbl_clipper_create(heap);
    rbl_lumps lumps = rbl_pieces_partition(heap, clipper, &pieces, self->def->max_cuts);
    rbl_lumps_merge(heap, &lumps);
    float area = 0;
    for (const rbl_mesh_piece *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
        for (uint32_t i = 0; i < piece->facets.count; i++) area += rbl_facet_area(&piece->facets.items[i]);
        self->model.hollow_count += piece->thickness > 0;
    }
    self->kept.escape = heap->escape;
    rbl_model_part *parts = rbl_alloc(&self->kept, lumps.count * sizeof *parts);
    for (uint32_t i = 0; i < lumps.count; i++) {
        const rbl_lump *lump = &lumps.items[i];
        parts[i].position = rbl_bounds_center(rbl_polytope_bounds(lump->hull, RBL_POSE_IDENTITY));
        parts[i].mesh = lump->piece->mesh;
        parts[i].deviation = rbl_max(lump->excess, lump->loss) / lump->piece->size;
        rbl_lump_dress(&self->kept, self->def, lump, area / TEXTURE_TRIANGLES, &parts[i]);
    }
    rbl_lumps_bridge(heap, clipper, self->def->gap, &lumps);
    for (uint32_t i = 0; i < lumps.count; i++) set_points(&self->kept, lumps.items[i].hull, &parts[i]);
    self->model.parts = parts;
    self->model.part_count = lumps.count;
    self->model.piece_count = pieces.count;
    self->is_made = true;
}

rbl_model *rbl_model_create(const rbl_model_def *def, rbl_error *error) {
    if (!check_def(def, error)) return NULL;
    rbl_heap empty = {def->allocator, .limit = def->max_memory};
    maker *self = rbl_reallocate(def->allocator, NULL, 0, sizeof *self);
    if (self) *self = (maker){.kept = empty, .heap = empty, .def = def, .error = error};
    if (!self || !rbl_heap_protect(&self->heap, make, self))
        rbl_fail(error, RBL_OVER_LIMIT, "making its parts passed the memory limit");
    if (self) rbl_heap_release(&self->heap);
    if (self && self->is_made) return &self->model;
    rbl_model_destroy((rbl_model *)self);
    return NULL;
}

void rbl_model_destroy(rbl_model *model) {
    if (!model) return;
    maker *self = (maker *)model;
    rbl_heap_release(&self->kept);
    rbl_reallocate(self->kept.allocator, self, sizeof *self, 0);
}
