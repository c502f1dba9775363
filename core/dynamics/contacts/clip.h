/// The part of one piece's face that lies over a face of another.
///
/// Its corners are of two kinds: the ends of what is left of each of the first face's sides, and corners of
/// the second face. Each kind is found a lane to a side or corner, with no branch on where the faces lie.
#pragma once

#include "core/dynamics/contacts/axes.h"
#include "core/dynamics/contacts/patch.h"

enum { MOST_CLIP_CORNERS = 32 }; ///< A face with more is thinned out.

/// Of its piece's radius. A shorter side has no trustworthy direction.
static const float SHORTEST_SIDE = 1e-4f;

/// A face that leans less than this toward another has no height over that one's corners to speak of.
static const float LEAST_FACING_COSINE = 0.01f;

typedef struct {
    const uint16_t *corners;
    uint32_t count, stride;
} outline;

/// The planes that stand on the sides of a face, with the first again after the last.
typedef struct {
    float x[MOST_CLIP_CORNERS + 1], y[MOST_CLIP_CORNERS + 1], z[MOST_CLIP_CORNERS + 1];
    float offsets[MOST_CLIP_CORNERS];
} fence;

/// The lowest point found, and the sides of the two faces that cross there, if any do.
typedef struct {
    float gap;
    bool is_crossing;
    uint16_t ends[2][2]; ///< Vertices of `self` and of `other`.
} low_point;

INLINE outline outline_of(const rbl_collider *c, uint32_t face) {
    uint32_t count = (uint32_t)(c->first_corner[face + 1] - c->first_corner[face]), stride = 1;
    if (count > MOST_CLIP_CORNERS) {
        stride = 1 + (count - 1) / MOST_CLIP_CORNERS;
        count = 1 + (count - 1) / stride;
    }
    return (outline){c->corners + c->first_corner[face], count, stride};
}

/// Past the last comes the first, as often as is needed.
INLINE uint16_t corner_at(outline o, uint32_t i) {
    return o.corners[(i * o.stride) & -(uint32_t)(i < o.count)];
}

INLINE lanes3 gather_corners(const rbl_collider *c, outline o, uint32_t first) {
    const void *rows[WIDTH];
#pragma GCC unroll 8
    for (uint32_t i = 0; i < WIDTH; i++) rows[i] = &c->vertices[corner_at(o, first + i)];
    return gather(rows, 0).v;
}

INLINE void build_fence(fence *f, uint32_t first, lanes3 outward, lanes offsets) {
    store(f->x + first, outward.x);
    store(f->y + first, outward.y);
    store(f->z + first, outward.z);
    store(f->offsets + first, offsets);
}

INLINE lanes3 fence_normals(const fence *f, uint32_t first) {
    return (lanes3){load(f->x + first), load(f->y + first), load(f->z + first)};
}

INLINE lanes outside_fence(const fence *f, uint32_t side, lanes3 points) {
    return dot3(points, splat3(rbl_vec(f->x[side], f->y[side], f->z[side]))) - f->offsets[side];
}

/// The face of the other that lies flattest on a plane of `self`: one beside the flattest edge that leaves
/// its lowest vertex. `up` is the plane's normal in the other's space.
INLINE uint32_t incident_face(const rbl_collider *c, rbl_vec3 up, uint32_t vertex) {
    uint32_t flattest = c->first_half_edge[vertex];
    rbl_vec3 start = c->vertices[vertex];
    float least_slope = FLT_MAX;
    for (uint32_t s = flattest; s < c->first_half_edge[vertex + 1]; s++) {
        rbl_vec3 along = rbl_sub(c->vertices[c->half_edges[s].to], start);
        float rise = rbl_dot(along, up), slope = rise * rise / rbl_max(rbl_dot(along, along), FLT_MIN);
        flattest += (s - flattest) & -(uint32_t)(slope < least_slope);
        least_slope = rbl_min(slope, least_slope);
    }
    const uint16_t beside[2] = {c->half_edges[flattest].right, c->half_edges[flattest].left};
    return beside[rbl_dot(rbl_collider_normal(c, beside[1]), up) <
                  rbl_dot(rbl_collider_normal(c, beside[0]), up)];
}

/// Two faces, in the space of the first, which is `self`'s.
typedef struct {
    const view *view;
    outline outlines[2];
    fence fences[2];
    rbl_plane plane;
    float bevel;
    contest lowest; ///< Of the gaps negated. Its index is the second face's side, and the first's plus 1.
    patch *out;
} clipping;

INLINE void fence_in_face(clipping *k) {
    const rbl_collider *self = k->view->self;
    fence *f = &k->fences[0];
    outline o = k->outlines[0];
    for (uint32_t i = 0; i < o.count; i += WIDTH) {
        lanes3 from = gather_corners(self, o, i), to = gather_corners(self, o, i + 1);
        lanes3 outward = cross3(sub3(to, from), splat3(k->plane.normal));
        lanes length = root(dot3(outward, outward));
        mask sound = length > SHORTEST_SIDE * self->radius;
        outward = scale3(outward, only(sound, 1 / greater(length, splat(FLT_MIN))));
        build_fence(f, i, outward, only(sound, dot3(outward, from) - k->bevel));
    }
    f->x[o.count] = f->x[0], f->y[o.count] = f->y[0], f->z[o.count] = f->z[0];
}

/// Adds the points of some lanes. One of each kind has its place in the patch, whatever the width.
INLINE void keep_points(clipping *k, mask kept, lanes3 points, lanes codes) {
    lanes gaps = dot3(points, splat3(k->plane.normal)) - k->plane.offset;
    enter_as(&k->lowest, pick(kept, -gaps, splat(-FLT_MAX)), codes);
    lanes3 middles = sub3(points, scale3(splat3(k->plane.normal), 0.5f * gaps));
    patch_point *next = k->out->points + k->out->count;
    for (uint32_t set = bits(kept); set; set &= set - 1) {
        uint32_t i = lowest_bit(set);
        *next++ = (patch_point){{middles.x[i], middles.y[i], middles.z[i]}, gaps[i], gaps[i]};
    }
    k->out->count = (uint32_t)(next - k->out->points);
}

/// Keeps both ends of what the first face's fence leaves of each side of the second. Returns whether it cut
/// any.
INLINE bool clip_sides(clipping *k) {
    const view *v = k->view;
    outline o = k->outlines[1];
    struct {
        lanes3 points;
        lanes codes;
        mask kept;
    } exits[MOST_CLIP_CORNERS / WIDTH];
    uint32_t cut = 0;
    for (uint32_t i = 0; i < o.count; i += WIDTH) {
        lanes3 from = add3(apply3(&v->basis, gather_corners(v->other, o, i)), splat3(v->origin));
        lanes3 to = add3(apply3(&v->basis, gather_corners(v->other, o, i + 1)), splat3(v->origin));
        lanes enter = splat(0), leave = splat(1), entered = enter, left = enter;
        for (uint32_t side = 0; side < k->outlines[0].count; side++) {
            lanes before = outside_fence(&k->fences[0], side, from),
                  after = outside_fence(&k->fences[0], side, to);
            mask is_in = before <= 0, ends_in = after <= 0;
            lanes t = before / pick(is_in ^ ends_in, before - after, splat(1));
            lanes entry = pick(is_in, splat(0), pick(ends_in, t, splat(2))),
                  exit = pick(ends_in, splat(1), t);
            entered = pick(entry > enter, splat((float)side + 1), entered);
            left = pick(exit < leave, splat((float)side + 1), left);
            enter = greater(entry, enter);
            leave = lesser(exit, leave);
        }
        lanes3 along = sub3(to, from), outward = cross3(splat3(k->plane.normal), along);
        float shortest = SHORTEST_SIDE * v->other->radius;
        outward = scale3(outward, only(dot3(along, along) > shortest * shortest, splat(1)));
        build_fence(&k->fences[1], i, outward, dot3(outward, from));

        lanes numbers = LANE_NUMBERS + (float)i, codes = numbers * (2 * MOST_CLIP_CORNERS);
        mask real = numbers < (float)o.count, kept = real & (enter <= leave);
        cut |= bits(real & (enter > 0));
        keep_points(k, kept, add3(from, scale3(along, enter)), codes + entered);
        exits[i / WIDTH].points = add3(from, scale3(along, leave));
        exits[i / WIDTH].codes = codes + left;
        exits[i / WIDTH].kept = kept & (leave < 1);
    }
    for (uint32_t i = 0; i < o.count && cut; i += WIDTH)
        keep_points(k, exits[i / WIDTH].kept, exits[i / WIDTH].points, exits[i / WIDTH].codes);
    return cut;
}

/// Keeps the points of the second face, whose plane is `over`, that are above corners of the first.
INLINE void clip_corners(clipping *k, rbl_plane over) {
    float cosine = rbl_dot(over.normal, k->plane.normal);
    if (cosine > -LEAST_FACING_COSINE) return;
    outline o = k->outlines[0];
    for (uint32_t i = 0; i < o.count; i += WIDTH) {
        mask kept = LANE_NUMBERS + (float)i < (float)o.count;
        // Each corner is moved in to where its sides meet once they are bevelled, but not far.
        lanes3 before = fence_normals(&k->fences[0], i), after = fence_normals(&k->fences[0], i + 1);
        lanes inset = k->bevel / greater(1 + dot3(before, after), splat(0.1f));
        lanes3 corners = sub3(gather_corners(k->view->self, o, i + 1), scale3(add3(before, after), inset));
        for (uint32_t side = 0; side < k->outlines[1].count; side++)
            kept &= outside_fence(&k->fences[1], side, corners) <= 0;
        lanes rise = (over.offset - dot3(corners, splat3(over.normal))) * (1 / cosine);
        keep_points(k, kept, add3(corners, scale3(splat3(k->plane.normal), rise)), splat(0));
    }
}

/// Finds the points of the other that are over a face of `self`, less a border of `bevel`. They are in the
/// space of `self`. `vertex` is the other's lowest over that face. With no points, the gap is FLT_MAX.
static low_point clip_to_face(const view *v, uint32_t face, uint32_t vertex, float bevel, patch *out) {
    rbl_vec3 normal = rbl_collider_normal(v->self, face);
    uint32_t incident = incident_face(v->other, rbl_basis_unapply(&v->basis, normal), vertex);
    clipping k;
    k.view = v;
    k.outlines[0] = outline_of(v->self, face);
    k.outlines[1] = outline_of(v->other, incident);
    k.plane = (rbl_plane){normal, v->self->planes[face].offset};
    k.bevel = bevel;
    k.lowest = open_contest();
    k.out = out;
    out->normal = normal;
    out->count = 0;
    fence_in_face(&k);
    if (clip_sides(&k)) {
        rbl_vec3 facing = rbl_mat3_apply(v->basis, rbl_collider_normal(v->other, incident));
        clip_corners(&k, (rbl_plane){facing, v->other->planes[incident].offset + rbl_dot(facing, v->origin)});
    }

    float height;
    uint32_t code = winner(k.lowest, &height);
    uint32_t own = code % (2 * MOST_CLIP_CORNERS), others = code / (2 * MOST_CLIP_CORNERS);
    return (low_point){0 - height,
                       own > 0,
                       {{corner_at(k.outlines[0], own - 1), corner_at(k.outlines[0], own)},
                        {corner_at(k.outlines[1], others), corner_at(k.outlines[1], others + 1)}}};
}
