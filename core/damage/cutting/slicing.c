#include "core/damage/cutting/slicing.h"

#include "core/geometry/measure.h"
#include "core/geometry/shapes.h"
#include "core/geometry/skin.h"

/// The cost table.
enum { BEGIN_NS = 2000, SITE_NS = 20, SLICE_NS = 55, SEGMENT_NS = 50, HULL_NS = 9000, TRIANGLE_NS = 80 };

enum { PRISMS_AT_ONCE = 64 };

/// Texels: the length of a slice, and the least at the end of a prism.
static const float SLICE = 2, LEAST_SLICE = 0.5f;

/// A lump is measured by its farthest points each way along these. A chunk collides by the hull of those
/// along the first few, which is about as simple as a polytope's chunk.
static const rbl_vec3 AXES[] = {{1, 0, 0},  {0, 1, 0},   {0, 0, 1}, {1, 1, 1},  {1, 1, -1},
                                {1, -1, 1}, {1, -1, -1}, {1, 1, 0}, {1, -1, 0}, {1, 0, 1},
                                {1, 0, -1}, {0, 1, 1},   {0, 1, -1}};
enum { WAYS = 2 * RBL_COUNT_OF(AXES), HULL_WAYS = 14 };

static rbl_vec3 way_at(int index) { return index % 2 ? rbl_negate(AXES[index / 2]) : AXES[index / 2]; }

static rbl_vec3 to_lattice(const rbl_slicing *slicing, rbl_vec3 point) {
    return rbl_add(rbl_mat3_apply(slicing->cracks.pattern.to_lattice, point), slicing->cracks.pattern.offset);
}

static void add_lumps(rbl_slicing *slicing, uint32_t count, uint32_t splits) {
    for (uint32_t i = 0; i < count; i++)
        rbl_push(slicing->faces.heap, &slicing->lumps, (rbl_segment_list){RBL_NONE, splits});
}

rbl_slicing rbl_slicing_begin(rbl_heap *heap, const rbl_sprite *sprite, const rbl_polytope *hull,
                              rbl_cracks cracks, bool split_long_cells) {
    bool is_whole = cracks.pattern.kind == RBL_FRACTURE_WHOLE;
    rbl_slicing slicing = {
        .faces = {.heap = heap, .sprite = sprite},
        .cracks = cracks,
        .split_long_cells = split_long_cells && !is_whole,
        .work_ns = BEGIN_NS,
    };
    if (is_whole) {
        add_lumps(&slicing, 1, 0);
        return slicing;
    }
    rbl_bounds bounds = RBL_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < hull->vertex_count; i++)
        bounds = rbl_bounds_include(bounds, to_lattice(&slicing, hull->vertices[i]));
    slicing.block = rbl_cells_meeting(rbl_bounds_grow(bounds, 1));
    uint32_t count = rbl_cell_block_count(slicing.block);
    slicing.sites = rbl_alloc(heap, count * sizeof *slicing.sites);
    for (uint32_t i = 0; i < count; i++)
        slicing.sites[i] = rbl_pattern_site(&cracks.pattern, rbl_cell_block_at(slicing.block, i));
    add_lumps(&slicing, count, 0);
    slicing.work_ns += (uint64_t)count * SITE_NS;
    return slicing;
}

void rbl_slicing_end(rbl_slicing *slicing) {
    const void *blocks[] = {slicing->sites, slicing->segments.items, slicing->lumps.items,
                            slicing->gathered.items};
    for (size_t i = 0; i < RBL_COUNT_OF(blocks); i++) rbl_free(slicing->faces.heap, blocks[i]);
    rbl_faces_free(&slicing->faces);
    *slicing = (rbl_slicing){0};
}

/// A division of space into convex regions, each of which has a lump.
typedef struct {
    enum { BY_CRACKS, BY_SITES, BY_PLANE } kind;
    uint32_t first_lump;
    rbl_vec3 sites[RBL_MOST_FINE_SITES]; ///< In lattice space.
    uint32_t site_count;
    rbl_plane plane;
} division;

/// The lesser key is the nearer site's, whose index is in the low half. Positive floats sort as their bits
/// do.
static uint64_t nearer(uint64_t key, rbl_vec3 point, const rbl_vec3 *sites, uint32_t index) {
    rbl_vec3 gap = rbl_sub(sites[index], point);
    union {
        float value;
        uint32_t bits;
    } squared = {rbl_dot(gap, gap)};
    uint64_t rival = (uint64_t)squared.bits << 32 | index;
    return rival < key ? rival : key;
}

/// Along one axis of the block: the first of the three cells around a point.
static uint32_t first_around(float at, int32_t first, int32_t size) {
    return (uint32_t)rbl_clamp(at - (float)(first + 1), 0, (float)(size - 3));
}

/// The crack cell that holds a point, as rbl_pattern_cell_at finds it, but with the sites looked up.
static uint32_t crack_cell_at(const rbl_slicing *slicing, rbl_vec3 at) {
    rbl_cell first = slicing->block.first, size = slicing->block.size;
    uint32_t row = (uint32_t)size.x, layer = row * (uint32_t)size.y;
    uint32_t corner = first_around(at.x, first.x, size.x) + row * first_around(at.y, first.y, size.y) +
                      layer * first_around(at.z, first.z, size.z);
    uint64_t key = UINT64_MAX;
    for (uint32_t z = 0; z < 3; z++)
        for (uint32_t y = 0; y < 3; y++)
            for (uint32_t x = 0; x < 3; x++)
                key = nearer(key, at, slicing->sites, corner + x + y * row + z * layer);
    return (uint32_t)key;
}

static uint32_t region_at(const rbl_slicing *slicing, const division *by, rbl_vec3 point) {
    if (by->kind == BY_PLANE) return rbl_plane_distance(by->plane, point) > 0;
    rbl_vec3 at = to_lattice(slicing, point);
    if (by->kind == BY_CRACKS) return slicing->sites ? crack_cell_at(slicing, at) : 0;
    uint64_t key = UINT64_MAX;
    for (uint32_t i = 0; i < by->site_count; i++) key = nearer(key, at, by->sites, i);
    return (uint32_t)key;
}

/// A segment's slices. Those of all prisms line up: slice n lies from n to n + 1 lengths, but for the two
/// ends.
typedef struct {
    rbl_slicing *slicing;
    const division *by;
    rbl_segment segment;
    int32_t first, last;
    float length;
} slices;

static float slice_back(const slices *all, int32_t slice) {
    if (slice > all->last) return all->segment.front;
    return slice == all->first ? all->segment.back : (float)slice * all->length;
}

static uint32_t region_of_slice(const slices *all, int32_t slice) {
    const rbl_sprite *sprite = all->slicing->faces.sprite;
    float middle = (slice_back(all, slice) + slice_back(all, slice + 1)) / 2;
    all->slicing->work_ns += all->by->kind == BY_CRACKS ? SLICE_NS : SLICE_NS / 3;
    return region_at(all->slicing, all->by,
                     rbl_prism_point(sprite, &sprite->prisms.items[all->segment.prism], middle));
}

/// Gives a region what is left of the segment behind the slice `end`.
static void give(slices *all, float *back, uint32_t region, int32_t end) {
    rbl_slicing *slicing = all->slicing;
    rbl_segment_list *lump = &slicing->lumps.items[all->by->first_lump + region];
    rbl_listed_segment listed = {{all->segment.prism, *back, slice_back(all, end)}, lump->first};
    lump->first = slicing->segments.count;
    rbl_push(slicing->faces.heap, &slicing->segments, listed);
    *back = listed.segment.front;
}

/// Finds the borders between two slices by halving: all that lies between two of one region is in it too.
static void find_borders(slices *all, float *back, int32_t low, uint32_t low_region, int32_t high,
                         uint32_t high_region) {
    rbl_assert(low < high);
    if (low_region == high_region) return;
    if (high == low + 1) {
        give(all, back, low_region, high);
        return;
    }
    int32_t middle = low + (high - low) / 2;
    uint32_t region = region_of_slice(all, middle);
    find_borders(all, back, low, low_region, middle, region);
    find_borders(all, back, middle, region, high, high_region);
}

static void divide(rbl_slicing *slicing, const division *by, rbl_segment segment) {
    float texel = slicing->faces.sprite->texel, length = SLICE * texel, back = segment.back;
    slices all = {slicing, by, segment, .length = length};
    all.first = (int32_t)floorf((segment.back + LEAST_SLICE * texel) / length);
    all.last = (int32_t)floorf((segment.front - LEAST_SLICE * texel) / length);
    if (all.last < all.first) all.last = all.first;
    uint32_t region = region_of_slice(&all, all.last);
    if (all.first < all.last)
        find_borders(&all, &back, all.first, region_of_slice(&all, all.first), all.last, region);
    give(&all, &back, region, all.last + 1);
}

static void slice_prisms(rbl_slicing *slicing) {
    const rbl_sprite *sprite = slicing->faces.sprite;
    const division by = {.kind = BY_CRACKS};
    for (int i = 0; i < PRISMS_AT_ONCE && slicing->next_prism < sprite->prisms.count; i++) {
        uint32_t index = slicing->next_prism++;
        const rbl_prism *prism = &sprite->prisms.items[index];
        if (prism->vanish == RBL_VANISH_NONE)
            divide(slicing, &by, (rbl_segment){index, prism->back, prism->front});
    }
}

/// What is measured of the gathered segments.
typedef struct {
    rbl_vec3 farthest[WAYS];
    rbl_vec3 span, center;
    float volume;
} outline;

static rbl_vec3 corner_toward(const rbl_sprite *sprite, const rbl_segment *segment, rbl_vec3 way) {
    // Where a way does not say which side, another coordinate of it does, so opposite ways get opposite
    // corners.
    float lean = way.x != 0 ? way.x : way.y != 0 ? way.y : way.z;
    rbl_bounds box = rbl_prism_bounds(sprite, &sprite->prisms.items[segment->prism]);
    return rbl_vec((way.x != 0 ? way.x : lean) > 0 ? box.max.x : box.min.x,
                   (way.y != 0 ? way.y : lean) > 0 ? box.max.y : box.min.y,
                   (way.z != 0 ? way.z : lean) > 0 ? segment->front : segment->back);
}

static outline measure(const rbl_sprite *sprite, const rbl_segment *segments, uint32_t count) {
    float reach[WAYS];
    const rbl_segment *farthest[WAYS];
    for (int i = 0; i < WAYS; i++) reach[i] = -FLT_MAX, farthest[i] = segments;
    double length = 0;
    rbl_dvec3 moment = {0, 0, 0};
    for (const rbl_segment *segment = segments; segment < segments + count; segment++) {
        float half = (segment->front - segment->back) / 2;
        rbl_vec3 middle =
            rbl_prism_point(sprite, &sprite->prisms.items[segment->prism], segment->back + half);
        length += 2 * half;
        moment = rbl_dadd(moment, rbl_dscale(rbl_widen(middle), 2 * half));
        for (int i = 0; i < WAYS; i += 2) {
            float along = rbl_dot(AXES[i / 2], middle), end = fabsf(AXES[i / 2].z) * half;
            if (end + along > reach[i]) reach[i] = end + along, farthest[i] = segment;
            if (end - along > reach[i + 1]) reach[i + 1] = end - along, farthest[i + 1] = segment;
        }
    }
    outline found = {.center = rbl_narrow(rbl_dscale(moment, 1 / length)),
                     .volume = (float)(length * sprite->texel * sprite->texel)};
    for (int i = 0; i < WAYS; i++) found.farthest[i] = corner_toward(sprite, farthest[i], way_at(i));
    found.span = rbl_polytope_span(&(rbl_polytope){found.farthest, .vertex_count = WAYS});
    return found;
}

static rbl_polytope *hull_of(rbl_slicing *slicing, const outline *of) {
    slicing->work_ns += HULL_NS;
    rbl_polytope *hull = rbl_shape_hull(slicing->faces.heap, of->farthest, HULL_WAYS, NULL);
    if (hull) return hull;
    rbl_polytope points = {of->farthest, .vertex_count = WAYS};
    return rbl_box_of_bounds(slicing->faces.heap, rbl_polytope_bounds(&points, RBL_POSE_IDENTITY));
}

/// Planes a texel within its farthest points stand for the cell, since a site on its rim would get a crumb.
static uint32_t find_fine_sites(rbl_slicing *slicing, outline cell, rbl_vec3 *sites) {
    rbl_face faces[WAYS];
    for (int i = 0; i < WAYS; i++) {
        rbl_vec3 normal = rbl_normalize(way_at(i));
        faces[i] =
            (rbl_face){.plane = {normal, rbl_dot(normal, cell.farthest[i]) - slicing->faces.sprite->texel}};
    }
    const rbl_pattern *pattern = &slicing->cracks.pattern;
    rbl_polytope cage = {cell.farthest, faces, .vertex_count = WAYS, .face_count = WAYS};
    rbl_polytope_transform(&cage, pattern->to_lattice, pattern->offset);
    return rbl_fine_sites(pattern, &cage, sites, &slicing->work_ns);
}

/// Shares the gathered segments out among new lumps, if they are too long for one chunk.
static bool split(rbl_slicing *slicing, const outline *of, uint32_t splits) {
    float size = rbl_length(of->span);
    division by = {.kind = BY_SITES, .first_lump = slicing->lumps.count};
    if (splits == 0 && size > rbl_cracks_limit(&slicing->cracks, RBL_LONGEST_CELL))
        by.site_count = find_fine_sites(slicing, *of, by.sites);
    if (by.site_count < 2) {
        if (size <= rbl_cracks_limit(&slicing->cracks, RBL_LONGEST_CHUNK) || splits > RBL_MOST_HALVINGS)
            return false;
        rbl_vec3 along = rbl_normalize(of->span);
        by.kind = BY_PLANE;
        by.plane = (rbl_plane){along, rbl_dot(along, of->center)};
    }
    add_lumps(slicing, by.kind == BY_PLANE ? 2 : by.site_count, splits + 1);
    for (uint32_t i = 0; i < slicing->gathered.count; i++) divide(slicing, &by, slicing->gathered.items[i]);
    return true;
}

bool rbl_slicing_advance(rbl_slicing *slicing, rbl_fragment *chunk) {
    rbl_assert(!rbl_slicing_is_done(slicing));
    rbl_heap *heap = slicing->faces.heap;
    if (slicing->next_prism < slicing->faces.sprite->prisms.count) {
        slice_prisms(slicing);
        return false;
    }
    rbl_segment_list lump = slicing->lumps.items[--slicing->lumps.count];
    if (lump.first == RBL_NONE) return false;
    slicing->gathered.count = 0;
    for (uint32_t i = lump.first; i != RBL_NONE; i = slicing->segments.items[i].next)
        rbl_push(heap, &slicing->gathered, slicing->segments.items[i].segment);
    slicing->work_ns += (uint64_t)slicing->gathered.count * SEGMENT_NS;
    outline found = measure(slicing->faces.sprite, slicing->gathered.items, slicing->gathered.count);
    if (slicing->split_long_cells && split(slicing, &found, lump.splits)) return false;

    rbl_skin skin = rbl_faces_of_segments(&slicing->faces, slicing->gathered.items, slicing->gathered.count);
    slicing->work_ns += (uint64_t)skin.triangle_count * TRIANGLE_NS;
    *chunk = (rbl_fragment){.center = found.center, .volume = found.volume, .size = rbl_length(found.span)};
    chunk->shape = hull_of(slicing, &found);
    chunk->skin = rbl_skin_copy(heap, &skin);
    return true;
}
