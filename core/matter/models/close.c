// Decides what each piece encloses. Modellers leave out the faces that cannot be seen, so a hole is usually
// no opening, and gets a lid. But a sheet, a pipe and a vessel that is open to the sky are thin walls.
#include "core/matter/models/groups.h"
#include "core/matter/models/piece.h"
#include "core/matter/models/weld.h"

static const float LEAST_TOLERANCE = 0.0005f, LEAST_THICKNESS = 0.002f; ///< Metres.
static const float ROUNDING_PER_SIZE = 2e-5f;

/// Shares of a piece's own area: a hole that counts as an opening, and warped holes that leave only a sheet.
static const float OPENING_SHARE = 0.02f, SHEET_SHARE = 0.55f;

/// A hole with less area than this share of the square of its radius is only a crack along a seam.
static const float CRACK_SHARE = 0.2f;

/// The least upward part of the normal of an opening that faces up, or of the opposite for one facing down.
static const float STEEP = 0.7f;

/// The lid over one hole.
typedef struct {
    rbl_vec3 center;
    rbl_vec3 span; ///< The sum of its facets'.
    float rim;     ///< Metres round it.
    rbl_rim space;
    rbl_mesh_facet largest;
    uint32_t edges;
} lid;

typedef RBL_ARRAY(lid) lids;

/// The edges that no other cancels, turned as their lids' will be. `points` is three for each facet.
static uint32_t find_rims(rbl_heap *heap, const rbl_mesh_piece *piece, const rbl_vec3 *points,
                          rbl_filed *edges) {
    uint32_t count = 3 * piece->facets.count, kept = 0;
    uint32_t *same = rbl_weld(heap, points, count, 2e-6f * piece->size);
    for (uint32_t i = 0; i < count; i++) edges[i] = rbl_file_edge(same[i - i % 3 + (i + 1) % 3], same[i], i);
    rbl_free(heap, same);
    rbl_filed_sort(edges, count);
    for (uint32_t first = 0, end; first < count; first = end) {
        rbl_filed edge = edges[first];
        int balance = 0;
        end = rbl_filed_run_end(edges, count, first);
        for (uint32_t i = first; i < end; i++) balance += edges[i].is_reversed ? -1 : 1;
        edge.is_reversed = balance < 0;
        for (int left = balance < 0 ? -balance : balance; left > 0; left--) edges[kept++] = edge;
    }
    return kept;
}

static void include_in_rim(lid *over, rbl_vec3 point) {
    rbl_vec3 normal = rbl_normalize(over->span), arm = rbl_sub(point, over->center);
    float height = rbl_dot(normal, arm);
    over->space = (rbl_rim){over->center, normal, rbl_max(over->space.radius, rbl_length(arm)),
                            rbl_min(over->space.low, height), rbl_max(over->space.high, height)};
}

static bool is_warped(const rbl_mesh_piece *piece, const lid *over) {
    if (rbl_length(over->span) < CRACK_SHARE * over->space.radius * over->space.radius) return false;
    return over->space.high - over->space.low >
           rbl_min(piece->tolerance, RBL_DEFAULT_MODEL_TOLERANCE * piece->size);
}

bool rbl_piece_may_hold(const rbl_mesh_piece *piece, rbl_vec3 point) {
    if (piece->thickness > 0) return false;
    for (uint32_t i = 0; i < piece->warped_rims.count; i++) {
        const rbl_rim *rim = &piece->warped_rims.items[i];
        rbl_vec3 arm = rbl_sub(point, rim->center);
        float height = rbl_dot(rim->normal, arm);
        if (height >= rim->low && height <= rim->high && rbl_length(arm) <= rim->radius) return true;
    }
    return rbl_surface_encloses(&piece->tree, point);
}

/// Closes each hole with a fan from its middle. Where a fan spills over a concave rim, its facets cancel.
static lids add_lids(rbl_heap *heap, rbl_mesh_piece *piece) {
    uint32_t count = 3 * piece->facets.count;
    rbl_vec3 *points = rbl_alloc(heap, count * sizeof *points);
    for (uint32_t i = 0; i < count; i++) points[i] = piece->facets.items[i / 3].corners[i % 3];
    rbl_filed *edges = rbl_alloc(heap, count * sizeof *edges);
    uint32_t edge_count = find_rims(heap, piece, points, edges), *holes = rbl_groups_create(heap, count);
    for (uint32_t i = 0; i < edge_count; i++)
        rbl_groups_join(holes, edges[i].vertices[0], edges[i].vertices[1]);

    lids made = {0};
    uint32_t *lid_of = rbl_alloc(heap, count * sizeof *lid_of); // From 1.
    for (rbl_filed *edge = edges; edge < edges + edge_count; edge++) {
        uint32_t *number = &lid_of[rbl_groups_find(holes, edge->vertices[0])];
        if (!*number) rbl_push(heap, &made, (lid){0}), *number = made.count;
        lid *over = &made.items[edge->owner = *number - 1];
        rbl_vec3 a = points[edge->vertices[0]], b = points[edge->vertices[1]];
        float length = rbl_distance(a, b) + FLT_MIN;
        over->rim += length;
        over->center = rbl_lerp(over->center, rbl_lerp(a, b, 0.5f), length / over->rim);
        over->edges++;
    }
    for (const rbl_filed *edge = edges; made.items && edge < edges + edge_count; edge++) {
        lid *over = &made.items[edge->owner];
        rbl_mesh_facet facet = {{points[edge->vertices[edge->is_reversed]],
                                 points[edge->vertices[!edge->is_reversed]], over->center},
                                .source = RBL_NONE};
        facet.normal = rbl_normalize(rbl_facet_span(&facet));
        over->span = rbl_add(over->span, rbl_facet_span(&facet));
        if (rbl_facet_area(&facet) > rbl_facet_area(&over->largest)) over->largest = facet;
        rbl_push(heap, &piece->facets, facet);
    }
    for (uint32_t i = 0; made.items && i < 2 * edge_count; i++)
        include_in_rim(&made.items[edges[i / 2].owner], points[edges[i / 2].vertices[i % 2]]);
    const void *blocks[] = {points, edges, holes, lid_of};
    for (size_t i = 0; i < RBL_COUNT_OF(blocks); i++) rbl_free(heap, blocks[i]);
    return made;
}

static float volume_of(const rbl_mesh_piece *piece) {
    double volume = 0;
    for (uint32_t i = 0; i < piece->facets.count; i++)
        volume += rbl_facet_volume(&piece->facets.items[i], rbl_bounds_center(piece->bounds));
    return (float)volume;
}

/// Whether another piece hides a hole: it holds the hole's middle, or lies close over it.
static bool is_covered(const rbl_mesh_pieces *pieces, const rbl_mesh_piece *own, const lid *over) {
    float reach = sqrtf(rbl_length(over->span)) / 4;
    rbl_bounds near = rbl_bounds_around(over->center, reach);
    for (const rbl_mesh_piece *other = pieces->items; other < pieces->items + pieces->count; other++) {
        if (other == own || !rbl_bounds_overlap(near, other->bounds)) continue;
        float distance;
        rbl_surface_nearest(&other->tree, over->center, &distance);
        if (distance < reach || rbl_surface_encloses(&other->tree, over->center)) return true;
    }
    return false;
}

/// False of the inner rim of a ring that has no underside, whose lid only cancels some of the outer one's.
static bool has_inside_behind(const rbl_mesh_piece *piece, const lid *over, float volume) {
    const rbl_vec3 *p = over->largest.corners;
    rbl_vec3 by_rim = rbl_lerp(rbl_lerp(p[0], p[1], 0.5f), p[2], 0.02f);
    return rbl_surface_encloses(
        &piece->tree, rbl_add_scaled(by_rim, over->largest.normal, copysignf(8 * piece->rounding, -volume)));
}

static bool looks_hollow(const rbl_mesh_pieces *pieces, const rbl_mesh_piece *piece, const lids *holes,
                         float volume) {
    float area = 0, open_area = 0;
    for (uint32_t i = 0; i < piece->facets.count; i++)
        if (!rbl_facet_is_lid(&piece->facets.items[i])) area += rbl_facet_area(&piece->facets.items[i]);
    if (fabsf(volume) <= area * piece->rounding) return true;
    uint32_t sideways = 0;
    for (uint32_t i = 0; i < holes->count; i++) {
        const lid *over = &holes->items[i];
        float size = rbl_length(over->span), upward = volume > 0 ? over->span.y : -over->span.y;
        if (is_warped(piece, over)) open_area += size;
        bool is_one_triangle = over->edges == 3;
        if (size < OPENING_SHARE * area || is_one_triangle || !has_inside_behind(piece, over, volume) ||
            is_covered(pieces, piece, over))
            continue;
        if (upward > STEEP * size || (upward > -STEEP * size && ++sideways == 2)) return true;
    }
    return open_area > SHEET_SHARE * area;
}

/// The smallest solid of the same mesh that holds a piece, if that faces the other way and so is its cavity.
static rbl_mesh_piece *find_host(const rbl_mesh_pieces *pieces, const float *volumes, uint32_t index) {
    const rbl_mesh_piece *cavity = &pieces->items[index];
    uint32_t host = RBL_NONE;
    for (uint32_t i = 0; i < pieces->count; i++) {
        const rbl_mesh_piece *other = &pieces->items[i];
        if (other->mesh == cavity->mesh && other->thickness == 0 &&
            fabsf(volumes[i]) > fabsf(volumes[index]) &&
            rbl_bounds_contain(other->bounds, rbl_bounds_grow(cavity->bounds, other->rounding)) &&
            (host == RBL_NONE || fabsf(volumes[i]) < fabsf(volumes[host])) &&
            rbl_surface_encloses(&other->tree, cavity->facets.items[0].corners[0]))
            host = i;
    }
    bool is_cavity = host != RBL_NONE && (volumes[host] > 0) != (volumes[index] > 0);
    return is_cavity && pieces->items[host].facets.count ? &pieces->items[host] : NULL;
}

/// Leaves each cavity with no facets.
static void absorb_cavities(rbl_heap *heap, const rbl_mesh_pieces *pieces, const float *volumes) {
    uint32_t inside_out = 0;
    for (uint32_t i = 0; i < pieces->count; i++) inside_out += volumes[i] < 0;
    for (uint32_t i = 0; inside_out && i < pieces->count; i++) {
        rbl_facets *facets = &pieces->items[i].facets;
        rbl_mesh_piece *host = pieces->items[i].thickness == 0 ? find_host(pieces, volumes, i) : NULL;
        if (!host) continue;
        for (uint32_t k = 0; k < facets->count; k++) rbl_push(heap, &host->facets, facets->items[k]);
        facets->count = 0;
    }
}

static void set_measures(rbl_mesh_piece *piece, float tolerance) {
    rbl_assert(piece->facets.count > 0);
    float magnitude = rbl_length(rbl_vec_max(rbl_vec_abs(piece->bounds.min), rbl_vec_abs(piece->bounds.max)));
    piece->size = rbl_longest_side(piece->bounds);
    piece->rounding = ROUNDING_PER_SIZE * piece->size + 4 * FLT_EPSILON * magnitude;
    piece->tolerance = rbl_max(tolerance * piece->size, rbl_max(LEAST_TOLERANCE, 8 * piece->rounding));
}

static void make_thin_wall(rbl_mesh_piece *piece, const rbl_mesh *mesh) {
    rbl_assert(!rbl_facet_is_lid(&piece->facets.items[0]));
    float usual = rbl_min(piece->tolerance, RBL_DEFAULT_MODEL_TOLERANCE * piece->size) / 2;
    piece->thickness = mesh->thickness > 0 ? mesh->thickness : rbl_max(usual, LEAST_THICKNESS);
    while (rbl_facet_is_lid(&piece->facets.items[piece->facets.count - 1])) piece->facets.count--;
}

void rbl_pieces_close(rbl_heap *heap, const rbl_model_def *def, rbl_mesh_pieces *pieces) {
    lids *holes = rbl_alloc(heap, pieces->count * sizeof *holes);
    float *volumes = rbl_alloc(heap, pieces->count * sizeof *volumes);
    for (uint32_t i = 0; i < pieces->count; i++) {
        rbl_mesh_piece *piece = &pieces->items[i];
        set_measures(piece, def->tolerance);
        holes[i] = add_lids(heap, piece);
        volumes[i] = volume_of(piece);
        piece->tree = rbl_surface_build(heap, &piece->facets);
    }
    for (uint32_t i = 0; i < pieces->count; i++) {
        rbl_mesh_piece *piece = &pieces->items[i];
        const rbl_mesh *mesh = &def->meshes[piece->mesh];
        const lids *openings = mesh->fill == RBL_FILL_SOLID ? &(lids){0} : &holes[i];
        if (mesh->fill == RBL_FILL_HOLLOW || looks_hollow(pieces, piece, openings, volumes[i]))
            make_thin_wall(piece, mesh);
        for (uint32_t k = 0; k < holes[i].count; k++)
            if (is_warped(piece, &holes[i].items[k]))
                rbl_push(heap, &piece->warped_rims, holes[i].items[k].space);
        rbl_free(heap, holes[i].items);
    }
    absorb_cavities(heap, pieces, volumes);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < pieces->count; i++) {
        rbl_mesh_piece piece = pieces->items[i];
        for (uint32_t k = 0; volumes[i] < 0 && piece.thickness == 0 && k < piece.facets.count; k++)
            rbl_facet_flip(&piece.facets.items[k]);
        if (piece.facets.count && piece.facets.count != piece.tree.count) {
            rbl_surface_free(heap, &piece.tree);
            piece.tree = rbl_surface_build(heap, &piece.facets);
        }
        if (piece.facets.count) pieces->items[kept++] = piece;
    }
    pieces->count = kept;
    rbl_free(heap, holes);
    rbl_free(heap, volumes);
}
