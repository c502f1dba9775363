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

/// A counting sort of the faces' sides by the vertex that they leave.
static void link_edges(rbl_collider *collider, const rbl_polytope *shape) {
    uint16_t *next_half_edge = collider->first_half_edge + 1;
    for (uint32_t i = 0; i < shape->corner_count; i++) next_half_edge[shape->corners[i] + 1]++;
    for (uint32_t v = 1; v < shape->vertex_count; v++) next_half_edge[v + 1] += next_half_edge[v];

    uint16_t written = 0;
    for (uint16_t f = 0; f < shape->face_count; f++) {
        const uint16_t *corners = shape->corners + shape->faces[f].first;
        uint16_t from = corners[shape->faces[f].count - 1];
        for (uint32_t i = 0; i < shape->faces[f].count; from = corners[i++]) {
            collider->corners[written++] = corners[i];
            collider->half_edges[next_half_edge[from]++] = (rbl_half_edge){.to = corners[i], .left = f};
        }
        collider->first_corner[f + 1] = written;
    }

    for (uint32_t v = 0; v < shape->vertex_count; v++) {
        for (uint32_t s = collider->first_half_edge[v]; s < collider->first_half_edge[v + 1]; s++) {
            rbl_half_edge *half_edge = &collider->half_edges[s];
            uint16_t right = half_edge->left;
            for (uint32_t back = collider->first_half_edge[half_edge->to];
                 back < next_half_edge[half_edge->to]; back++)
                right = collider->half_edges[back].to == v ? collider->half_edges[back].left : right;
            half_edge->right = right;
        }
    }
}

rbl_collider *rbl_collider_create(rbl_heap *heap, const rbl_polytope *shape) {
    rbl_collider *collider = allocate(heap, shape);
    collider->mass = rbl_polytope_mass(shape);
    if (!(collider->mass.volume > LEAST_VOLUME))
        collider->mass = (rbl_mass){
            .volume = LEAST_VOLUME,
            .center = rbl_bounds_center(rbl_polytope_bounds(shape, RBL_POSE_IDENTITY)),
        };
    copy_vertices(collider, shape);
    copy_planes(collider, shape);
    link_edges(collider, shape);
    return collider;
}
