/// The search for the axis along which two convex pieces are farthest apart, or overlap least.
#pragma once

#include "core/dynamics/kernels/lanes.h"
#include "core/dynamics/state.h"

enum {
    FEW_FACES = 24,       ///< With more, it pays to rule most of them out first.
    MOST_NEAR_EDGES = 96, ///< Only round things deep in each other have more, and their faces serve.
};

/// Edges closer to parallel than this give no axis of their own.
static const float LEAST_EDGE_SINE_SQUARED = 1e-5f;

/// Nearer parallel than this, an axis is not trusted without measuring it against every vertex.
static const float LEAST_GUESSED_SINE_SQUARED = 1e-2f;

/// One piece, `other`, as it stands in the space of another, `self`.
typedef struct {
    const rbl_collider *self, *other;
    rbl_mat3 basis;
    rbl_vec3 origin;
} view;

INLINE lanes3 load_vertices(const rbl_collider *c, uint32_t first) {
    const void *rows[WIDTH];
#pragma GCC unroll 8
    for (uint32_t i = 0; i < WIDTH; i++) rows[i] = &c->vertices[first + i];
    // Three loads hold four vertices: xyzx, yzxy and zxyz.
    lanes p = load_quads(rows, 0, 0), q = load_quads(rows, 0, 4), r = load_quads(rows, 0, 8);
    lanes xy = SHUFFLE(q, r, 2, 3, 1, 2), yz = SHUFFLE(p, q, 1, 2, 0, 1);
    return (lanes3){SHUFFLE(p, xy, 0, 3, 0, 2), SHUFFLE(yz, xy, 0, 2, 1, 3), SHUFFLE(yz, r, 1, 3, 0, 3)};
}

INLINE lanes4 load_planes(const rbl_collider *c, uint32_t first) {
    const void *rows[WIDTH];
#pragma GCC unroll 8
    for (uint32_t i = 0; i < WIDTH; i++) rows[i] = &c->planes[first + i];
    return gather(rows, 0);
}

INLINE rbl_vec3 other_vertex(const view *v, uint32_t vertex) {
    return rbl_add(rbl_mat3_apply(v->basis, v->other->vertices[vertex]), v->origin);
}

/// The least of dot(direction, vertex).
INLINE float lowest_along(const rbl_collider *c, rbl_vec3 direction) {
    lanes3 d = splat3(direction);
    lanes low = splat(FLT_MAX);
    for (uint32_t i = 0; i < c->vertex_count; i += WIDTH) low = lesser(low, dot3(load_vertices(c, i), d));
    return least(low);
}

INLINE uint32_t lowest_vertex(const rbl_collider *c, rbl_vec3 direction) {
    lanes3 d = splat3(rbl_negate(direction));
    contest lowest = open_contest();
    for (uint32_t i = 0; i < c->vertex_count; i += WIDTH) enter(&lowest, dot3(load_vertices(c, i), d), i);
    float depth;
    return winner(lowest, &depth);
}

static rbl_bounds turned_bounds(const rbl_collider *c, const rbl_mat3 *basis) {
    if (rbl_is_round(c->round)) return rbl_round_bounds(c->round, basis->y);
    rbl_mat3 inverse = rbl_mat3_transpose(*basis);
    lanes3 low = splat3(rbl_vec(0, 0, 0)), high = low;
    for (uint32_t i = 0; i < c->vertex_count; i += WIDTH) {
        lanes3 v = unapply3(&inverse, load_vertices(c, i));
        low = (lanes3){lesser(low.x, v.x), lesser(low.y, v.y), lesser(low.z, v.z)};
        high = (lanes3){greater(high.x, v.x), greater(high.y, v.y), greater(high.z, v.z)};
    }
    return (rbl_bounds){{least(low.x), least(low.y), least(low.z)},
                        {most(high.x), most(high.y), most(high.z)}};
}

/// How far `other` lies beyond `self` along a unit vector in self's space.
INLINE float gap_along(const view *v, rbl_vec3 axis) {
    return rbl_dot(axis, v->origin) + lowest_along(v->other, rbl_basis_unapply(&v->basis, axis)) +
           lowest_along(v->self, rbl_negate(axis));
}

/// The vertex of `other` that is lowest over a face of `self`.
INLINE uint32_t lowest_over(const view *v, uint32_t face) {
    return lowest_vertex(v->other, rbl_basis_unapply(&v->basis, rbl_collider_normal(v->self, face)));
}

/// How far the other's centre is outside some faces.
INLINE lanes center_heights(const view *v, uint32_t first_face) {
    lanes4 planes = load_planes(v->self, first_face);
    return dot3(planes.v, splat3(v->origin)) - planes.w;
}

/// No face can be the best unless the other's centre is at least this far outside it.
static float least_center_height(const view *v) {
    contest facing = open_contest();
    for (uint32_t f = 0; f < v->self->face_count; f += WIDTH) enter(&facing, center_heights(v, f), f);
    float height;
    rbl_vec3 normal = rbl_collider_normal(v->self, winner(facing, &height));
    float safely_inside = v->other->inner_radius - 1e-3f * v->other->radius;
    return rbl_min(height,
                   height + lowest_along(v->other, rbl_basis_unapply(&v->basis, normal)) + safely_inside);
}

typedef struct {
    uint32_t face;
    float gap;
} face_axis;

/// The face of `self` that `other` is farthest outside.
static face_axis best_face(const view *v) {
    const rbl_collider *other = v->other;
    float needed = v->self->face_count > FEW_FACES ? least_center_height(v) : -FLT_MAX;
    contest best = open_contest();
    for (uint32_t f = 0; f < v->self->face_count; f += WIDTH) {
        lanes heights = center_heights(v, f);
        mask hopeful = heights >= needed;
        if (!bits(hopeful)) continue;
        lanes3 normals = unapply3(&v->basis, load_planes(v->self, f).v);
        lanes even = splat(FLT_MAX), odd = even;
        for (uint32_t i = 0; i < other->vertex_count; i += 2) {
            even = lesser(even, dot3(normals, splat3(other->vertices[i])));
            odd = lesser(odd, dot3(normals, splat3(other->vertices[i + 1])));
        }
        enter(&best, pick(hopeful, heights + lesser(even, odd), splat(-FLT_MAX)), f);
    }
    face_axis axis;
    axis.face = winner(best, &axis.gap);
    return axis;
}

/// Lists the edges of `other` that come within `reach` of a face of `self`. Only they can be the nearest.
static uint32_t near_edges(const view *v, uint32_t face, float reach,
                           rbl_collider_edge edges[MOST_NEAR_EDGES + WIDTH]) {
    const rbl_collider *c = v->other;
    rbl_vec3 normal = rbl_collider_normal(v->self, face), up = rbl_basis_unapply(&v->basis, normal);
    float limit = reach + v->self->planes[face].offset - rbl_dot(normal, v->origin);
    uint32_t count = 0;
    for (uint32_t first = 0; first < c->vertex_count; first += WIDTH) {
        for (uint32_t set = bits(dot3(load_vertices(c, first), splat3(up)) <= limit); set; set &= set - 1) {
            uint32_t from = first + lowest_bit(set);
            if (from >= c->vertex_count) break;
            for (uint32_t s = c->first_half_edge[from]; s < c->first_half_edge[from + 1]; s++) {
                rbl_half_edge half_edge = c->half_edges[s];
                edges[count] = (rbl_collider_edge){(uint16_t)from, half_edge};
                // An edge with both ends near is listed from the first of them.
                bool is_new = (half_edge.to > from) | (rbl_dot(c->vertices[half_edge.to], up) > limit);
                count += is_new & (count < MOST_NEAR_EDGES);
            }
        }
    }
    return count;
}

/// Edges of `other`, in the space of `self`.
typedef struct {
    lanes3 start, along, left, right;
} edge_lanes;

/// Lanes past `count` repeat the first edge, which changes no contest.
INLINE edge_lanes load_edges(const view *v, const rbl_collider_edge *edges, uint32_t count) {
    const rbl_collider *c = v->other;
    const void *starts[WIDTH], *ends[WIDTH], *lefts[WIDTH], *rights[WIDTH];
#pragma GCC unroll 8
    for (uint32_t i = 0; i < WIDTH; i++) {
        rbl_collider_edge e = edges[i & -(uint32_t)(i < count)];
        starts[i] = &c->vertices[e.from];
        ends[i] = &c->vertices[e.half_edge.to];
        lefts[i] = &c->planes[e.half_edge.left];
        rights[i] = &c->planes[e.half_edge.right];
    }
    lanes3 left = gather(lefts, 0).v, right = gather(rights, 0).v;
    lanes3 start = gather(starts, 0).v;
    return (edge_lanes){add3(apply3(&v->basis, start), splat3(v->origin)),
                        apply3(&v->basis, sub3(gather(ends, 0).v, start)), apply3(&v->basis, left),
                        apply3(&v->basis, right)};
}

/// The gaps between an edge of `self` and several of the other's. Two edges give an axis only where their
/// arcs cross on the sphere of normals (Dirk Gregorius's test); the rest get -FLT_MAX.
INLINE lanes edge_gaps(const rbl_collider *self, rbl_collider_edge own, const edge_lanes *others) {
    rbl_vec3 start = self->vertices[own.from];
    lanes3 along = splat3(rbl_sub(self->vertices[own.half_edge.to], start));
    lanes3 left = splat3(rbl_collider_normal(self, own.half_edge.left));
    lanes3 right = splat3(rbl_collider_normal(self, own.half_edge.right));
    mask valid = (dot3(others->left, along) * dot3(others->right, along) < 0) &
                 (dot3(left, others->along) * dot3(right, others->along) < 0);
    lanes3 axis = cross3(along, others->along);
    lanes squared = dot3(axis, axis), outward = dot3(axis, add3(left, right));
    valid &= (outward * dot3(axis, add3(others->left, others->right)) < 0) &
             (squared > dot3(along, along) * dot3(others->along, others->along) * LEAST_EDGE_SINE_SQUARED);
    lanes gap = dot3(axis, sub3(others->start, splat3(start))) / root(greater(squared, splat(FLT_MIN)));
    return pick(valid, pick(outward < 0, -gap, gap), splat(-FLT_MAX));
}

typedef struct {
    rbl_collider_edge edges[2]; ///< Of `self` and of `other`.
    rbl_vec3 axis;              ///< Out of `self`.
    float gap;                  ///< -FLT_MAX if no two edges give an axis.
} edge_axis;

/// Finds the edge between two vertices, if there is one.
INLINE bool find_edge(const rbl_collider *c, const uint16_t ends[2], rbl_collider_edge *found) {
    uint32_t half_edge = RBL_NONE;
    for (uint32_t s = c->first_half_edge[ends[0]]; s < c->first_half_edge[ends[0] + 1]; s++)
        half_edge = c->half_edges[s].to == ends[1] ? s : half_edge;
    if (half_edge != RBL_NONE) *found = (rbl_collider_edge){ends[0], c->half_edges[half_edge]};
    return half_edge != RBL_NONE;
}

/// Fills in the axis of two edges, and returns whether each is its piece's outermost along it and they cross
/// when seen along it. Unless the pieces are deep in each other, no axis can then do better.
static bool are_nearest_edges(const view *v, edge_axis *found) {
    rbl_collider_edge a = found->edges[0], b = found->edges[1];
    rbl_vec3 p = v->self->vertices[a.from], u = rbl_sub(v->self->vertices[a.half_edge.to], p);
    rbl_vec3 own_w = rbl_sub(v->other->vertices[b.half_edge.to], v->other->vertices[b.from]);
    rbl_vec3 w = rbl_mat3_apply(v->basis, own_w), seen_u = rbl_basis_unapply(&v->basis, u);
    rbl_vec3 lefts[2] = {rbl_collider_normal(v->self, a.half_edge.left),
                         rbl_collider_normal(v->other, b.half_edge.left)};
    rbl_vec3 rights[2] = {rbl_collider_normal(v->self, a.half_edge.right),
                          rbl_collider_normal(v->other, b.half_edge.right)};
    rbl_vec3 axis = rbl_cross(u, w), between = rbl_sub(other_vertex(v, b.from), p);
    float squared = rbl_dot(axis, axis), outward = rbl_dot(axis, rbl_add(lefts[0], rights[0]));
    float s = rbl_dot(rbl_cross(between, w), axis), t = rbl_dot(rbl_cross(between, u), axis);
    bool nearest = (rbl_dot(lefts[0], w) * rbl_dot(rights[0], w) < 0) &&
                   (rbl_dot(lefts[1], seen_u) * rbl_dot(rights[1], seen_u) < 0) &&
                   (outward * rbl_dot(rbl_cross(seen_u, own_w), rbl_add(lefts[1], rights[1])) < 0) &&
                   (squared > rbl_dot(u, u) * rbl_dot(w, w) * LEAST_GUESSED_SINE_SQUARED) &&
                   (rbl_min(s, t) > 0) && (rbl_max(s, t) < squared);
    if (!nearest) return false;
    found->axis = rbl_scale(axis, copysignf(1 / sqrtf(squared), outward));
    found->gap = rbl_dot(found->axis, between);
    return true;
}

/// `views` are from each side, and `faces` are the best of each. Gaps of over `reach` may be missed.
static edge_axis best_edges(const view views[2], const face_axis faces[2], float reach) {
    rbl_collider_edge own[MOST_NEAR_EDGES + WIDTH], others[MOST_NEAR_EDGES + WIDTH];
    uint32_t own_count = near_edges(&views[1], faces[1].face, reach, own);
    uint32_t other_count = own_count ? near_edges(&views[0], faces[0].face, reach, others) : 0;
    edge_lanes packs[MOST_NEAR_EDGES / WIDTH];
    for (uint32_t j = 0; j < other_count; j += WIDTH)
        packs[j / WIDTH] = load_edges(&views[0], others + j, other_count - j);

    const rbl_collider *self = views[0].self;
    contest best = open_contest();
    for (uint32_t i = 0; i < own_count; i++)
        for (uint32_t j = 0; j < other_count; j += WIDTH)
            enter(&best, edge_gaps(self, own[i], &packs[j / WIDTH]), i * MOST_NEAR_EDGES + j);
    edge_axis found = {0};
    uint32_t index = winner(best, &found.gap);
    if (found.gap == -FLT_MAX) return found;

    rbl_collider_edge a = found.edges[0] = own[index / MOST_NEAR_EDGES],
                      b = found.edges[1] = others[index % MOST_NEAR_EDGES];
    rbl_vec3 along = rbl_sub(self->vertices[a.half_edge.to], self->vertices[a.from]);
    rbl_vec3 across = rbl_sub(views[0].other->vertices[b.half_edge.to], views[0].other->vertices[b.from]);
    rbl_vec3 axis = rbl_normalize(rbl_cross(along, rbl_mat3_apply(views[0].basis, across)));
    rbl_vec3 outward =
        rbl_add(rbl_collider_normal(self, a.half_edge.left), rbl_collider_normal(self, a.half_edge.right));
    found.axis = rbl_dot(axis, outward) < 0 ? rbl_negate(axis) : axis;
    // Measured again over all vertices, since rounding can pass a pair of edges that is not outermost.
    found.gap = gap_along(&views[0], found.axis);
    return found;
}
