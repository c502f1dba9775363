/// Cells are cut in lattice space, where every pattern is a plain Voronoi diagram, and then mapped back.
#include "core/damage/cutting/fracture.h"

#include "core/geometry/measure.h"
#include "core/geometry/shapes.h"

/// The cost table. A cut's time follows the corners of the shapes that go in and come out.
enum { BEGIN_NS = 4000, SITE_NS = 40, EMPTY_CELL_NS = 700, CORNER_NS = 90 };

/// A sliver is dust if it is under both of these: cubic metres, and a share of its part.
static const float DUST_VOLUME = 1e-5f, DUST_SHARE = 1e-4f;

rbl_fracturing rbl_fracturing_begin(rbl_heap *heap, const rbl_polytope *shape, float volume,
                                    rbl_cracks cracks, bool split_long_cells) {
    rbl_fracturing fracturing = {
        .cell_count = 1,
        .cracks = cracks,
        .split_long_cells = split_long_cells,
        .dust = rbl_min(DUST_VOLUME, DUST_SHARE * volume),
        .shape = shape,
    };
    const rbl_pattern *pattern = &cracks.pattern;
    if (pattern->kind == RBL_FRACTURE_WHOLE) return fracturing;

    fracturing.from_lattice = rbl_mat3_inverse(pattern->to_lattice);
    fracturing.lattice_shape = rbl_polytope_copy(heap, shape);
    rbl_polytope_transform(fracturing.lattice_shape, pattern->to_lattice, pattern->offset);

    // A jittered site's cell reaches less far than this beyond its own cube of the lattice.
    rbl_vec3 reach = pattern->jitter;
    rbl_bounds bounds = rbl_polytope_bounds(fracturing.lattice_shape, RBL_POSE_IDENTITY);
    rbl_cell_block block =
        rbl_cells_meeting((rbl_bounds){rbl_sub(bounds.min, reach), rbl_add(bounds.max, reach)});
    fracturing.cell_count = rbl_cell_block_count(block);
    rbl_vec3 *sites = rbl_alloc(heap, fracturing.cell_count * sizeof *sites);
    for (uint32_t i = 0; i < fracturing.cell_count; i++)
        sites[i] = rbl_pattern_site(pattern, rbl_cell_block_at(block, i));
    fracturing.voronoi = rbl_voronoi_create(heap, fracturing.lattice_shape, sites, fracturing.cell_count);
    rbl_free(heap, sites);
    fracturing.work_ns = BEGIN_NS + (uint64_t)fracturing.cell_count * SITE_NS;
    return fracturing;
}

void rbl_fracturing_end(rbl_fracturing *fracturing, rbl_heap *heap) {
    rbl_free(heap, fracturing->voronoi);
    rbl_free(heap, fracturing->lattice_shape);
    *fracturing = (rbl_fracturing){0};
}

/// Copies a shape out of the clipper. NULL if there is no room.
static rbl_polytope *keep(rbl_cell_cut *cut, const rbl_polytope *shape) {
    size_t bytes = rbl_polytope_bytes(shape);
    if (bytes > sizeof cut->scratch - cut->used) return NULL;
    cut->used += bytes;
    return rbl_polytope_copy_into(cut->scratch + cut->used - bytes, shape);
}

static const rbl_polytope *keep_in_part(const rbl_fracturing *fracturing, rbl_cell_cut *cut,
                                        const rbl_polytope *lattice_shape) {
    rbl_polytope *copy = keep(cut, lattice_shape);
    rbl_vec3 origin = rbl_mat3_apply(fracturing->from_lattice, rbl_negate(fracturing->cracks.pattern.offset));
    if (copy) rbl_polytope_transform(copy, fracturing->from_lattice, origin);
    cut->work_ns += (uint64_t)lattice_shape->corner_count * CORNER_NS;
    return copy;
}

static bool add_fragment(const rbl_fracturing *fracturing, rbl_cell_cut *cut, const rbl_polytope *shape,
                         float size) {
    if (cut->count == RBL_FRAGMENTS_PER_CELL) return false;
    rbl_mass mass = rbl_polytope_mass(shape);
    if (mass.volume > fracturing->dust)
        cut->fragments[cut->count++] = (rbl_fragment){shape, mass.center, mass.volume, size, NULL};
    return true;
}

/// Adds a shape, halved across its length until it is short enough. False if the cut ran out of room.
static bool add_halved(const rbl_fracturing *fracturing, rbl_clipper *clipper, rbl_cell_cut *cut,
                       const rbl_polytope *shape, int halvings) {
    if (!shape) return false;
    rbl_vec3 span = rbl_polytope_span(shape);
    if (rbl_length(span) <= rbl_cracks_limit(&fracturing->cracks, RBL_LONGEST_CHUNK) ||
        halvings == RBL_MOST_HALVINGS)
        return add_fragment(fracturing, cut, shape, rbl_length(span));

    rbl_vec3 along = rbl_normalize(span), center = rbl_polytope_mass(shape).center;
    for (int side = 0; side < 2; side++) {
        rbl_vec3 normal = side ? rbl_negate(along) : along;
        rbl_clipper_load(clipper, shape);
        rbl_clipper_cut(clipper, (rbl_plane){normal, rbl_dot(normal, center)}, 0);
        const rbl_polytope *half = rbl_clipper_result(clipper);
        cut->work_ns += (uint64_t)shape->corner_count * CORNER_NS / 2;
        if (half && !add_halved(fracturing, clipper, cut, keep(cut, half), halvings + 1)) return false;
    }
    return true;
}

static bool add_finer(const rbl_fracturing *fracturing, rbl_clipper *clipper, rbl_cell_cut *cut,
                      const rbl_polytope *lattice_cell, const rbl_polytope *cell) {
    rbl_vec3 sites[RBL_MOST_FINE_SITES];
    uint32_t count = rbl_fine_sites(&fracturing->cracks.pattern, lattice_cell, sites, &cut->work_ns);
    if (count < 2) return add_halved(fracturing, clipper, cut, cell, 0);
    for (uint32_t i = 0; i < count; i++) {
        const rbl_polytope *piece = rbl_voronoi_cell_of_few(clipper, lattice_cell, sites, count, i);
        if (piece && !add_halved(fracturing, clipper, cut, keep_in_part(fracturing, cut, piece), 0))
            return false;
    }
    return true;
}

void rbl_fracturing_cut(const rbl_fracturing *fracturing, uint32_t cell, rbl_clipper *clipper,
                        rbl_cell_cut *cut) {
    rbl_assert(cell < fracturing->cell_count);
    cut->count = 0;
    cut->used = 0;
    cut->work_ns = EMPTY_CELL_NS;
    if (!fracturing->voronoi) {
        add_fragment(fracturing, cut, fracturing->shape, rbl_length(rbl_polytope_span(fracturing->shape)));
        return;
    }
    const rbl_polytope *found = rbl_voronoi_cell(fracturing->voronoi, clipper, cell);
    const rbl_polytope *shape = found ? keep_in_part(fracturing, cut, found) : NULL;
    if (!shape) return;

    float size = rbl_length(rbl_polytope_span(shape));
    if (fracturing->split_long_cells && size > rbl_cracks_limit(&fracturing->cracks, RBL_LONGEST_CELL)) {
        const rbl_polytope *lattice_cell = keep(cut, found);
        if (lattice_cell && add_finer(fracturing, clipper, cut, lattice_cell, shape)) return;
        cut->count = 0;
    }
    add_fragment(fracturing, cut, shape, size);
}
