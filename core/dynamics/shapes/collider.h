/// A polytope as the collision tests want it: centred on its centre of mass, with its edges linked.
#pragma once

#include "core/dynamics/physics.h"
#include "core/geometry/round.h"

/// Vertices and planes are padded to a multiple of this by repeating their first item.
enum { RBL_WIDEST_LANES = 8 };

/// An edge as seen from one of its ends.
typedef struct {
    uint16_t to;
    uint16_t left, right; ///< The faces beside it.
} rbl_half_edge;

typedef struct {
    uint16_t from;
    rbl_half_edge half_edge;
} rbl_collider_edge;

/// Its arrays follow it in this order, which is that in which a test comes to need them.
struct rbl_collider {
    uint32_t vertex_count, face_count;
    float radius, inner_radius; ///< Of the spheres about the centre that hold it, and that it holds.
    rbl_round round;            ///< A round one has no vertices or faces.
    rbl_vec3 *vertices;         ///< Four floats may be read from any of them.
    rbl_plane *planes;
    uint16_t *first_corner, *corners; ///< Face f has the corners from first_corner[f] to first_corner[f + 1].
    uint16_t *first_half_edge; ///< Vertex v has those from first_half_edge[v] to first_half_edge[v + 1].
    rbl_half_edge *half_edges;
    rbl_mass mass;    ///< Its `center` is in the polytope's own space.
    uint32_t sharers; ///< Its owners but for the first.
};

static inline rbl_vec3 rbl_collider_normal(const rbl_collider *collider, uint32_t face) {
    return collider->planes[face].normal;
}

/// The radians of a turn that move a collider's outline. Spin about a round one's own axis does not.
static inline float rbl_outline_turn(const rbl_collider *collider, const rbl_mat3 *basis, rbl_vec3 turn) {
    if (!rbl_is_round(collider->round)) return rbl_length(turn);
    return collider->round.half_length > 0 ? rbl_length(rbl_cross(turn, basis->y)) : 0;
}
