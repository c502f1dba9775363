/// The inside of a clipper, for this folder only.
///
/// The polytope is held as a graph in which three edges meet at every vertex; a corner with more is several
/// vertices in one place. However rounding divides such a graph into vertices that stay and vertices that go,
/// cutting the edges between them leaves a closed surface, so a cut has no special cases.
///
/// Half-edge 4 v + k, for k from 0 to 2, leaves vertex v. A face that arrives at a vertex along the twin of
/// its half-edge k leaves along k + 1.
#pragma once

#include "core/base/assert.h"
#include "core/geometry/clip.h"
#include "core/geometry/lanes.h"

enum {
    RBL_CLIP_VERTICES = 2400, ///< A hull's 256 corners can take 1012, and each further face takes 2.
    RBL_CLIP_ROOM = 2 * RBL_CLIP_VERTICES + RBL_QUAD, ///< During a cut, old and new vertices are both there.
    RBL_CLIP_PLANES = RBL_CLIP_VERTICES / 2 + 100,
    RBL_CLIP_CORNERS = 3 * RBL_CLIP_VERTICES,
    RBL_NO_LINK = UINT16_MAX,
};

struct rbl_clipper {
    uint32_t vertex_count, plane_count;
    bool has_duplicates; ///< Whether some vertices may be in one place.
    rbl_vec3 rounding;   ///< Metres by which each coordinate may be off.
    float excess;        ///< Of the shape that is being cut.

    /// After the last vertex comes a quad of NaN in `x`, for which every comparison is false.
    float x[RBL_CLIP_ROOM], y[RBL_CLIP_ROOM], z[RBL_CLIP_ROOM];
    uint16_t twins[4 * RBL_CLIP_ROOM];
    uint16_t sides[4 * RBL_CLIP_ROOM]; ///< For each half-edge, its face's index in `planes`.
    rbl_face planes[RBL_CLIP_PLANES];  ///< Some are no longer in use. Only `plane` and `tag` count.

    union {
        struct {
            float heights[RBL_CLIP_VERTICES + RBL_QUAD];
            uint16_t doomed[RBL_CLIP_VERTICES + RBL_QUAD];
            uint16_t crossings[RBL_CLIP_CORNERS + 1]; ///< Half-edges from a doomed vertex to one that stays.
            uint16_t by_plane[RBL_CLIP_PLANES];
        } cut;
        struct {
            /// A corner stands for the edge that leaves it. `sibling` lists those at one vertex.
            uint16_t next[RBL_CLIP_CORNERS], opposite[RBL_CLIP_CORNERS], sibling[RBL_CLIP_CORNERS];
            uint16_t face[RBL_CLIP_CORNERS], half_edge[RBL_CLIP_CORNERS];
            uint16_t first[RBL_CLIP_VERTICES], degree[RBL_CLIP_VERTICES];
            uint16_t same_as[RBL_CLIP_VERTICES];
            bool walked[4 * RBL_CLIP_VERTICES];
        } mesh;
    };

    rbl_polytope result;
    rbl_vec3 vertices[RBL_CLIP_VERTICES];
    rbl_face faces[RBL_CLIP_VERTICES];
    uint16_t corners[RBL_CLIP_CORNERS];
};

/// The next half-edge that leaves the same vertex.
static inline uint32_t rbl_half_edge_turn(uint32_t half_edge) {
    return half_edge + 1 - 3 * (half_edge >> 1 & 1);
}

static inline rbl_vec3 rbl_clipper_vertex(const rbl_clipper *clipper, uint32_t vertex) {
    return rbl_vec(clipper->x[vertex], clipper->y[vertex], clipper->z[vertex]);
}

static inline void rbl_clipper_place(rbl_clipper *clipper, uint32_t vertex, rbl_vec3 position) {
    clipper->x[vertex] = position.x, clipper->y[vertex] = position.y, clipper->z[vertex] = position.z;
}

static inline void rbl_clipper_join(rbl_clipper *clipper, uint32_t a, uint32_t b) {
    clipper->twins[a] = (uint16_t)b, clipper->twins[b] = (uint16_t)a;
}

static inline void rbl_clipper_set_count(rbl_clipper *clipper, uint32_t vertex_count) {
    clipper->vertex_count = vertex_count;
    rbl_quad_store(clipper->x + vertex_count, rbl_quad_of(NAN));
}
