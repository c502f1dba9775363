// A cell starts as the whole shape, and is cut by its bisector with each site around it, nearest first. A
// site can cut only if it is nearer than the cell's own to some vertex, so the search spreads through a grid
// of bins until it has covered the balls that are centred on the vertices and pass through the cell's site.
#include "core/geometry/voronoi.h"

#include "core/geometry/clip_graph.h"
#include "core/geometry/shapes.h"
#include "rubble/maths.h"

static const double SITES_PER_BIN = 2;

enum {
    BATCH = 128,     ///< Sites that are sorted and tried together.
    SQUAD = 8,       ///< Sites that are screened together.
    RANKS = 64,      ///< Classes of distance that a batch is sorted into.
    MANY_FACES = 20, ///< With so many, it is quicker to start from a box and cut by the shape's planes later.
};

struct rbl_voronoi {
    const rbl_polytope *shape;
    const rbl_polytope *start; ///< The shape, or a box around it.
    float origin[3], bins_per_metre[3];
    int32_t bins[3];
    uint32_t *bin_starts;  ///< Bins are in order of z, y and x, and sites in order of bin.
    float *coordinates[3]; ///< Each has a spare quad at its end.
    uint32_t *site_of_slot, *slot_of_site;
};

/// A box of bins. Both ends are included.
typedef struct {
    int32_t low[3], high[3];
} block;

typedef struct {
    const rbl_voronoi *voronoi;
    rbl_clipper *clipper;
    uint32_t site;
    rbl_vec3 position;
    float squared_reach; ///< Sites farther away cannot cut.
    uint32_t count;
    uint32_t slots[BATCH + RBL_QUAD];
    float squared_distances[BATCH + RBL_QUAD];
} search;

/// Divides a box into about `wanted` bins, as near to cubes as its thinner sides allow.
static void choose_bins(const float size[3], double wanted, int32_t bins[3]) {
    double width = 0;
    for (int pass = 0; pass < 3; pass++) {
        double measure = 1 / wanted;
        int axes = 0;
        for (int k = 0; k < 3; k++)
            if (size[k] > width) measure *= size[k], axes++;
        if (axes) width = axes == 3 ? rbl_cbrt(measure) : axes == 2 ? sqrt(measure) : measure;
    }
    for (int k = 0; k < 3; k++) bins[k] = size[k] > width ? (int32_t)(size[k] / width + 0.5) : 1;
}

static int32_t bin_along(const rbl_voronoi *voronoi, int axis, float coordinate) {
    float bin = (coordinate - voronoi->origin[axis]) * voronoi->bins_per_metre[axis];
    return (int32_t)rbl_clamp(bin, 0, (float)(voronoi->bins[axis] - 1));
}

static int32_t bin_index(const rbl_voronoi *voronoi, int32_t x, int32_t y, int32_t z) {
    return (z * voronoi->bins[1] + y) * voronoi->bins[0] + x;
}

static void sort_into_bins(rbl_voronoi *voronoi, const rbl_vec3 *sites, uint32_t count, uint32_t bin_count) {
    uint32_t *bin_of_site = voronoi->slot_of_site;
    for (uint32_t i = 0; i < count; i++) {
        bin_of_site[i] =
            (uint32_t)bin_index(voronoi, bin_along(voronoi, 0, sites[i].x), bin_along(voronoi, 1, sites[i].y),
                                bin_along(voronoi, 2, sites[i].z));
        voronoi->bin_starts[bin_of_site[i]]++;
    }
    for (uint32_t bin = 0; bin < bin_count; bin++) voronoi->bin_starts[bin + 1] += voronoi->bin_starts[bin];
    for (uint32_t i = count; i-- > 0;) {
        uint32_t slot = --voronoi->bin_starts[bin_of_site[i]];
        voronoi->slot_of_site[i] = slot;
        voronoi->site_of_slot[slot] = i;
        voronoi->coordinates[0][slot] = sites[i].x;
        voronoi->coordinates[1][slot] = sites[i].y;
        voronoi->coordinates[2][slot] = sites[i].z;
    }
}

/// With a margin, so that none of its faces is in a cell.
static rbl_polytope *box_around(rbl_heap *heap, const rbl_polytope *shape) {
    rbl_bounds bounds = rbl_polytope_bounds(shape, RBL_POSE_IDENTITY);
    rbl_vec3 size = rbl_bounds_size(bounds), center = rbl_bounds_center(bounds);
    rbl_polytope *box = rbl_shape_box(heap, rbl_add_scaled(size, rbl_add(size, rbl_vec_abs(center)), 0.01f));
    rbl_polytope_transform(box, rbl_mat3_from_quat(RBL_QUAT_IDENTITY), center);
    box->excess = shape->excess;
    return box;
}

rbl_voronoi *rbl_voronoi_create(rbl_heap *heap, const rbl_polytope *shape, const rbl_vec3 *sites,
                                uint32_t count) {
    rbl_assert(count > 0);
    rbl_bounds bounds = RBL_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) bounds = rbl_bounds_include(bounds, sites[i]);
    const float size[3] = {bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y,
                           bounds.max.z - bounds.min.z};
    rbl_voronoi layout = {
        .shape = shape, .start = shape, .origin = {bounds.min.x, bounds.min.y, bounds.min.z}};
    choose_bins(size, 1 + count / SITES_PER_BIN, layout.bins);

    uint32_t bin_count = (uint32_t)(layout.bins[0] * layout.bins[1] * layout.bins[2]);
    size_t padded = (size_t)count + RBL_QUAD, indices = 2 * (size_t)count + bin_count + 1;
    rbl_polytope *box = shape->face_count >= MANY_FACES ? box_around(heap, shape) : NULL;
    size_t header = sizeof layout + (box ? rbl_polytope_bytes(box) : 0);
    rbl_voronoi *voronoi = rbl_alloc(heap, header + 3 * padded * sizeof(float) + indices * sizeof(uint32_t));
    *voronoi = layout;
    if (box) voronoi->start = rbl_polytope_copy_into(voronoi + 1, box);
    rbl_free(heap, box);
    for (int k = 0; k < 3; k++) {
        voronoi->bins_per_metre[k] = layout.bins[k] > 1 ? (float)layout.bins[k] / size[k] : 0;
        voronoi->coordinates[k] = (float *)((char *)voronoi + header) + (size_t)k * padded;
    }
    voronoi->site_of_slot = (uint32_t *)(voronoi->coordinates[2] + padded);
    voronoi->slot_of_site = voronoi->site_of_slot + count;
    voronoi->bin_starts = voronoi->slot_of_site + count;
    sort_into_bins(voronoi, sites, count, bin_count);
    return voronoi;
}

/// Keeps what is nearer to `position` than to `rival`. The two cells get exactly opposite planes.
static bool cut_between(rbl_clipper *clipper, rbl_vec3 position, uint32_t site, rbl_vec3 rival,
                        uint32_t rival_site) {
    rbl_vec3 normal = rbl_normalize(rbl_sub(rival, position));
    if (rbl_dot(normal, normal) == 0) return site <= rival_site;
    rbl_plane bisector = {normal, rbl_dot(normal, rbl_add(position, rival)) / 2};
    return rbl_clipper_cut(clipper, bisector, (int32_t)rival_site);
}

static rbl_vec3 site_in_slot(const rbl_voronoi *voronoi, uint32_t slot) {
    return rbl_vec(voronoi->coordinates[0][slot], voronoi->coordinates[1][slot],
                   voronoi->coordinates[2][slot]);
}

static rbl_quad squared_distances(const float *x, const float *y, const float *z, rbl_vec3 point) {
    rbl_quad dx = rbl_quad_load(x) - point.x, dy = rbl_quad_load(y) - point.y,
             dz = rbl_quad_load(z) - point.z;
    return dx * dx + dy * dy + dz * dz;
}

/// Sets the reach from what is left of the cell, and returns the bins that may hold sites that cut it.
static block survey(search *cell) {
    const rbl_clipper *clipper = cell->clipper;
    const float *coordinates[3] = {clipper->x, clipper->y, clipper->z};
    rbl_quad widest = {0}, highest[3], deepest[3];
    for (int k = 0; k < 3; k++) highest[k] = deepest[k] = rbl_quad_of(-FLT_MAX);
    for (uint32_t i = 0; i < clipper->vertex_count; i += RBL_QUAD) {
        rbl_quad squared = squared_distances(clipper->x + i, clipper->y + i, clipper->z + i, cell->position);
        rbl_quad radius = rbl_quad_sqrt(squared);
        widest = rbl_quad_max(squared, widest);
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            highest[k] = rbl_quad_max(radius + rbl_quad_load(coordinates[k] + i), highest[k]);
            deepest[k] = rbl_quad_max(radius - rbl_quad_load(coordinates[k] + i), deepest[k]);
        }
    }
    cell->squared_reach = 4 * rbl_quad_largest(widest);
    block wanted;
    for (int k = 0; k < 3; k++) {
        wanted.low[k] = bin_along(cell->voronoi, k, -rbl_quad_largest(deepest[k]));
        wanted.high[k] = bin_along(cell->voronoi, k, rbl_quad_largest(highest[k]));
    }
    return wanted;
}

/// Orders the batch roughly by distance, which is all that cutting needs.
static void rank_batch(const search *cell, uint32_t *ranked) {
    rbl_assert(cell->count <= BATCH + RBL_QUAD);
    float farthest = FLT_MIN * RANKS;
    for (uint32_t i = 0; i < cell->count; i++) farthest = rbl_max(farthest, cell->squared_distances[i]);
    float ranks_per_square = (RANKS - 1) / farthest;
    uint8_t ranks[BATCH + RBL_QUAD], starts[RANKS + 1] = {0};
    for (uint32_t i = 0; i < cell->count; i++) {
        ranks[i] = (uint8_t)(cell->squared_distances[i] * ranks_per_square);
        starts[ranks[i] + 1]++;
    }
    for (int rank = 1; rank < RANKS; rank++) starts[rank] += starts[rank - 1];
    for (uint32_t i = 0; i < cell->count; i++) ranked[starts[ranks[i]]++] = cell->slots[i];
}

/// Gives a bit for each rival whose bisector reaches the cell. Most do not, and this finds out without a
/// branch.
static uint32_t screen(const search *cell, const uint32_t slots[SQUAD]) {
    enum { QUADS = SQUAD / RBL_QUAD };
    const rbl_clipper *clipper = cell->clipper;
    const float own[3] = {cell->position.x, cell->position.y, cell->position.z};
    rbl_quad normals[QUADS][3], offsets[QUADS] = {0}, highest[QUADS];
#pragma GCC unroll 4
    for (int q = 0; q < QUADS; q++, slots += RBL_QUAD) {
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            const float *at = cell->voronoi->coordinates[k];
            rbl_quad rivals = {at[slots[0]], at[slots[1]], at[slots[2]], at[slots[3]]};
            normals[q][k] = rivals - own[k];
            offsets[q] += normals[q][k] * (rivals + own[k]) * 0.5f;
        }
        highest[q] = rbl_quad_of(-FLT_MAX);
    }
    for (uint32_t v = 0; v < clipper->vertex_count; v++) {
#pragma GCC unroll 4
        for (int q = 0; q < QUADS; q++) {
            rbl_quad heights =
                normals[q][0] * clipper->x[v] + normals[q][1] * clipper->y[v] + normals[q][2] * clipper->z[v];
            highest[q] = rbl_quad_max(highest[q], heights);
        }
    }
    uint32_t reaching = 0;
#pragma GCC unroll 4
    for (int q = 0; q < QUADS; q++) reaching |= rbl_quad_bits(highest[q] >= offsets[q]) << (RBL_QUAD * q);
    return reaching;
}

/// Cuts by the sites of the batch, and empties it. Like the functions below, false if nothing is left.
static bool cut_by_batch(search *cell) {
    if (cell->count == 0) return true;
    uint32_t ranked[BATCH + RBL_QUAD + SQUAD];
    rank_batch(cell, ranked);
    memset(ranked + cell->count, 0, SQUAD * sizeof *ranked);
    for (uint32_t first = 0; first < cell->count; first += SQUAD) {
        uint32_t reaching = screen(cell, ranked + first);
        if (cell->count - first < SQUAD) reaching &= (1u << (cell->count - first)) - 1;
        for (; reaching; reaching &= reaching - 1) {
            uint32_t slot = ranked[first + (uint32_t)__builtin_ctz(reaching)];
            if (!cut_between(cell->clipper, cell->position, cell->site, site_in_slot(cell->voronoi, slot),
                             cell->voronoi->site_of_slot[slot]))
                return false;
        }
    }
    cell->count = 0;
    return true;
}

/// Adds to the batch the sites in reach from bin `first` up to, but not including, bin `end`.
static bool gather_run(search *cell, int32_t first, int32_t end) {
    const rbl_voronoi *voronoi = cell->voronoi;
    float *const *at = voronoi->coordinates;
    for (uint32_t slot = voronoi->bin_starts[first], last = voronoi->bin_starts[end]; slot < last;
         slot += RBL_QUAD) {
        rbl_quad squared = squared_distances(at[0] + slot, at[1] + slot, at[2] + slot, cell->position);
        uint32_t near = rbl_quad_bits((squared <= cell->squared_reach) &
                                      ((rbl_quad_truth){0, 1, 2, 3} < (int32_t)(last - slot)));
        uint32_t count = cell->count;
#pragma GCC unroll 4
        for (uint32_t k = 0; k < RBL_QUAD; k++) {
            cell->slots[count] = slot + k;
            cell->squared_distances[count] = squared[k];
            count += near >> k & 1;
        }
        cell->count = count;
        if (count < BATCH) continue;
        if (!cut_by_batch(cell)) return false;
        survey(cell);
    }
    return true;
}

/// Cuts by the sites that are in `wanted` but not in `done`.
static bool cut_by_block(search *cell, const block *wanted, const block *done) {
    int32_t first = wanted->low[0], end = wanted->high[0] + 1;
    for (int32_t z = wanted->low[2]; z <= wanted->high[2]; z++) {
        for (int32_t y = wanted->low[1]; y <= wanted->high[1]; y++) {
            int32_t row = bin_index(cell->voronoi, 0, y, z);
            bool begun = z >= done->low[2] && z <= done->high[2] && y >= done->low[1] && y <= done->high[1];
            bool left = begun ? gather_run(cell, row + first, row + done->low[0]) &&
                                    gather_run(cell, row + done->high[0] + 1, row + end)
                              : gather_run(cell, row + first, row + end);
            if (!left) return false;
        }
    }
    return cut_by_batch(cell);
}

/// Limits `wanted` to `stride` bins beyond `done`. False if none of it is beyond.
static bool limit_block(block *wanted, const block *done, int32_t stride) {
    bool beyond = false;
    for (int k = 0; k < 3; k++) {
        beyond |= (wanted->low[k] < done->low[k]) | (wanted->high[k] > done->high[k]);
        if (wanted->low[k] < done->low[k] - stride) wanted->low[k] = done->low[k] - stride;
        if (wanted->high[k] > done->high[k] + stride) wanted->high[k] = done->high[k] + stride;
    }
    return beyond;
}

static bool cut_by_faces(rbl_clipper *clipper, const rbl_polytope *shape) {
    for (const rbl_face *face = shape->faces; face < shape->faces + shape->face_count; face++)
        if (!rbl_clipper_cut(clipper, face->plane, face->tag)) return false;
    return true;
}

const rbl_polytope *rbl_voronoi_cell(const rbl_voronoi *voronoi, rbl_clipper *clipper, uint32_t site) {
    uint32_t slot = voronoi->slot_of_site[site];
    rbl_assert(voronoi->site_of_slot[slot] == site);
    search cell; // Its arrays are not worth clearing.
    cell.voronoi = voronoi, cell.clipper = clipper, cell.site = site,
    cell.position = site_in_slot(voronoi, slot);
    cell.squared_reach = FLT_MAX, cell.count = 0;
    block wanted, done = {{0, 0, 0}, {-1, -1, -1}};
    for (int k = 0; k < 3; k++) {
        int32_t home = bin_along(voronoi, k, voronoi->coordinates[k][slot]);
        wanted.low[k] = home - (home > 0);
        wanted.high[k] = home + (home + 1 < voronoi->bins[k]);
    }
    rbl_clipper_load(clipper, voronoi->start);
    if (!cut_by_block(&cell, &wanted, &done)) return NULL;
    if (voronoi->start != voronoi->shape && !cut_by_faces(clipper, voronoi->shape)) return NULL;
    for (int32_t stride = 1;; stride *= 2) {
        done = wanted; // The balls only ever shrink, so bins that were done before and are left out here stay
                       // out.
        wanted = survey(&cell);
        if (!limit_block(&wanted, &done, stride)) return rbl_clipper_result(clipper);
        if (!cut_by_block(&cell, &wanted, &done)) return NULL;
    }
}

const rbl_polytope *rbl_voronoi_cell_of_few(rbl_clipper *clipper, const rbl_polytope *shape,
                                            const rbl_vec3 *sites, uint32_t count, uint32_t site) {
    rbl_assert(site < count);
    rbl_clipper_load(clipper, shape);
    for (uint32_t i = 0; i < count; i++)
        if (!cut_between(clipper, sites[site], site, sites[i], i)) return NULL;
    return rbl_clipper_result(clipper);
}
