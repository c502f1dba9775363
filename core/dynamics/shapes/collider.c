#include "core/dynamics/shapes/collider.h"

/// Keeps a degenerate sliver from having no mass at all. m3.
static const float LEAST_VOLUME = 1e-12f;

static uint32_t padded(uint32_t count) {
    return (count + RBL_WIDEST_LANES - 1) / RBL_WIDEST_LANES * RBL_WIDEST_LANES;
}

static rbl_collider *allocate(rbl_heap *heap, const rbl_polytope *shape) {
    size_t vertices = padded(shape->vertex_count), faces = padded(shape->face_count);
    size_t indices = (size_t)shape->face_count + 1 + shape->corner_count + shape->vertex_count + 2;
    rbl_collider *collider =
        rbl_alloc(heap, sizeof *collider + vertices * sizeof(rbl_vec3) + faces * sizeof(rbl_plane) +
                            indices * sizeof(uint16_t) + shape->corner_count * sizeof(rbl_half_edge));
    collider->vertices = (rbl_vec3 *)(collider + 1);
    collider->planes = (rbl_plane *)(collider->vertices + vertices);
    collider->first_corner = (uint16_t *)(collider->planes + faces);
    collider->corners = collider->first_corner + shape->face_count + 1;
    collider->first_half_edge = collider->corners + shape->corner_count;
    collider->half_edges = (rbl_half_edge *)(collider->first_half_edge + shape->vertex_count + 2);
    collider->vertex_count = shape->vertex_count;
    collider->face_count = shape->face_count;
    return collider;
}

static void copy_vertices(rbl_collider *collider, const rbl_polytope *shape) {
    float farthest = 0;
    for (uint32_t i = 0; i < padded(shape->vertex_count); i++) {
        rbl_vec3 vertex = rbl_sub(shape->vertices[i < shape->vertex_count ? i : 0], collider->mass.center);
        collider->vertices[i] = vertex;
        farthest = rbl_max(farthest, rbl_dot(vertex, vertex));
    }
    collider->radius = sqrtf(farthest);
}

static void copy_planes(rbl_collider *collider, const rbl_polytope *shape) {
    float nearest = FLT_MAX;
    for (uint32_t i = 0; i < padded(shape->face_count); i++) {
        rbl_plane plane = shape->faces[i < shape->face_count ? i : 0].plane;
        collider->planes[i] = (rbl_plane){plane.normal, -rbl_plane_distance(plane, collider->mass.center)};
        nearest = rbl_min(nearest, collider->planes[i].offset);
    }
    collider->inner_radius = rbl_max(nearest, 0);
}

/// A counting sort leaves each vertex's start where the next one's was. This takes them back.
static void rewind_starts(rbl_collider *collider) {
    uint16_t *first = collider->first_half_edge;
    memmove(first + 1, first, collider->vertex_count * sizeof *first);
    first[0] = 0;
}

/// Sorts the faces' sides by the vertex that they leave, and keeps that in `right` for find_twins.
static void list_half_edges(rbl_collider *collider, const rbl_polytope *shape) {
    uint16_t *first = collider->first_half_edge;
    for (uint32_t i = 0; i < shape->corner_count; i++) first[shape->corners[i] + 1]++;
    for (uint32_t v = 1; v < shape->vertex_count; v++) first[v + 1] += first[v];
    for (uint16_t f = 0; f < shape->face_count; f++) {
        const uint16_t *corners = shape->corners + shape->faces[f].first;
        uint16_t count = shape->faces[f].count, from = corners[count - 1];
        for (uint32_t i = 0; i < count; from = corners[i++])
            collider->half_edges[first[from]++] = (rbl_half_edge){.to = corners[i], .left = f, .right = from};
        rbl_assert(shape->faces[f].first == collider->first_corner[f]);
        collider->first_corner[f + 1] = collider->first_corner[f] + count;
    }
    rewind_starts(collider);
}

/// Every half edge has a twin that runs the other way. So if they are sorted by (to, from) and also by
/// (from, to), twins have the same place in the two lists. Counting sorts find that with no branch to guess.
static void find_twins(rbl_collider *collider, uint32_t count) {
    uint16_t *first = collider->first_half_edge, *by_end = collider->corners;
    rbl_half_edge *edges = collider->half_edges;
    for (uint32_t i = 0; i < count; i++) by_end[first[edges[i].to]++] = (uint16_t)i;
    rbl_assert(first[collider->vertex_count - 1] == count);
    rewind_starts(collider);
    for (uint32_t i = 0; i < count; i++) {
        rbl_half_edge *edge = &edges[by_end[i]];
        edge->right = edges[by_end[first[edge->right]++]].left;
    }
    rewind_starts(collider);
}

static rbl_collider *create_round(rbl_heap *heap, rbl_round round) {
    rbl_collider *collider = rbl_alloc(heap, sizeof *collider);
    *collider = (rbl_collider){
        .radius = round.ball_radius + rbl_length(rbl_vec(round.disc_radius, round.half_length, 0)),
        .inner_radius = round.ball_radius + rbl_min(round.disc_radius, round.half_length),
        .round = round,
        .mass = rbl_round_mass(round),
    };
    return collider;
}

rbl_collider *rbl_collider_create(rbl_heap *heap, const rbl_polytope *shape) {
    if (rbl_is_round(shape->round)) return create_round(heap, shape->round);
    rbl_collider *collider = allocate(heap, shape);
    collider->mass = rbl_polytope_mass(shape);
    if (!(collider->mass.volume > LEAST_VOLUME))
        collider->mass = (rbl_mass){
            .volume = LEAST_VOLUME,
            .center = rbl_bounds_center(rbl_polytope_bounds(shape, RBL_POSE_IDENTITY)),
        };
    copy_vertices(collider, shape);
    copy_planes(collider, shape);
    list_half_edges(collider, shape);
    find_twins(collider, shape->corner_count);
    memcpy(collider->corners, shape->corners, shape->corner_count * sizeof *shape->corners);
    return collider;
}

rbl_collider *rbl_collider_share(rbl_collider *collider) {
    collider->sharers++;
    return collider;
}

void rbl_collider_release(rbl_heap *heap, rbl_collider *collider) {
    if (collider->sharers)
        collider->sharers--;
    else
        rbl_free(heap, collider);
}
