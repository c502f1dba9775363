/// Where a sphere, capsule or cylinder touches another piece, or flat ground.
#pragma once

#include "core/dynamics/contacts/hulls.h"
#include "core/dynamics/contacts/round_axes.h"

enum { RIM_POINTS = 8, SPHERE_TEST_NS = 60, ROUND_TEST_NS = 200 };

/// A cylinder whose axis is nearer than this to a normal meets it with an end, and otherwise with its side.
static const float END_COSINE = 0.7071068f;

/// An end whose rim is this level keeps its points where they are, and does not turn them to its lowest.
/// Metres.
static const float LEVEL_RIM = 1e-4f;

/// Radians round a rim by which its first point may be ahead of its lowest.
static const float MOST_LEAD = 0.4f;

/// Two lines that are nearer parallel than this touch along their length.
static const float PARALLEL_SINE = 0.1f;

/// What a solid turns toward another: a point, a line, a hull's face, or a cylinder's end.
typedef struct {
    rbl_vec3 normal; ///< Of a face or an end, outward.
    rbl_vec3 center; ///< Of an end,
    float radius;    ///< whose corners are on its rim. 0 for the rest.
    uint32_t count;
    rbl_vec3 corners[MOST_CLIP_CORNERS]; ///< A face's go anticlockwise about its normal.
} feature;

INLINE bool turns_end(const solid *s, rbl_vec3 way, float cosine) {
    return s->shape->round.disc_radius > 0 && fabsf(rbl_dot(s->axis, way)) > cosine;
}

/// A direction as a cylinder will see it half way through the step. The lowest point of one that wobbles on
/// its end runs round the rim, and a contact that lagged behind that would drive the wobble for ever.
INLINE rbl_vec3 way_at_half_step(const solid *s, rbl_vec3 way) {
    rbl_vec3 lead = rbl_cross(way, s->turn);
    float most = MOST_LEAD * rbl_length(rbl_cross(way, s->axis));
    return rbl_add_scaled(way, lead, rbl_min(0.5f, most / rbl_max(rbl_length(lead), 1e-20f)));
}

/// The feature of a round solid that faces along a unit direction.
static void round_feature(const solid *s, rbl_vec3 way, feature *f) {
    rbl_round round = s->shape->round;
    f->normal = rbl_dot(s->axis, way) < 0 ? rbl_negate(s->axis) : s->axis;
    f->radius = 0;
    if (!turns_end(s, way, END_COSINE)) {
        rbl_vec3 out = round.disc_radius > 0 ? outward_of(s, way, 0) : way;
        rbl_vec3 middle = rbl_add_scaled(s->center, out, rbl_round_radius(round));
        f->corners[0] = rbl_add_scaled(middle, f->normal, round.half_length);
        f->corners[1] = rbl_add_scaled(middle, f->normal, -round.half_length);
        f->count = round.half_length > 0 ? 2 : 1;
        return;
    }
    f->center = rbl_add_scaled(s->center, f->normal, round.half_length);
    f->radius = round.disc_radius;
    f->count = RIM_POINTS;
    rbl_vec3 x = rbl_scale(outward_of(s, way_at_half_step(s, way), LEVEL_RIM / f->radius), f->radius),
             y = rbl_cross(f->normal, x);
    const rbl_vec3 spokes[RIM_POINTS / 2] = {x, rbl_scale(rbl_add(x, y), END_COSINE), y,
                                             rbl_scale(rbl_sub(y, x), END_COSINE)};
    for (uint32_t i = 0; i < RIM_POINTS / 2; i++) {
        f->corners[i] = rbl_add(f->center, spokes[i]);
        f->corners[i + RIM_POINTS / 2] = rbl_sub(f->center, spokes[i]);
    }
}

/// A hull's is the face that comes nearest to facing that way.
static void feature_toward(const solid *s, rbl_vec3 way, feature *f) {
    const rbl_collider *c = s->shape;
    if (rbl_is_round(c->round)) {
        round_feature(s, way, f);
        return;
    }
    uint32_t face = incident_face(c, rbl_negate(way), lowest_vertex(c, rbl_negate(way)));
    outline o = outline_of(c, face);
    f->normal = rbl_collider_normal(c, face);
    f->radius = 0;
    f->count = o.count;
    for (uint32_t i = 0; i < o.count; i++) f->corners[i] = c->vertices[corner_at(o, i)];
}

/// Finds the shares of a line between which it is over a face or an end. False if it is nowhere.
static bool clip_line(const feature *f, rbl_vec3 from, rbl_vec3 along, float shares[2]) {
    shares[0] = 0, shares[1] = 1;
    if (f->radius > 0) {
        rbl_vec3 p = rbl_cross(rbl_sub(from, f->center), f->normal), d = rbl_cross(along, f->normal);
        float rate = rbl_dot(d, d), half = rbl_dot(p, d), outside = rbl_dot(p, p) - f->radius * f->radius;
        if (rate < 1e-12f * f->radius * f->radius) return outside <= 0;
        float square = half * half - rate * outside;
        if (square < 0) return false;
        shares[0] = rbl_max((-half - sqrtf(square)) / rate, 0);
        shares[1] = rbl_min((-half + sqrtf(square)) / rate, 1);
        return shares[0] <= shares[1];
    }
    for (uint32_t i = 0, before = f->count - 1; i < f->count; before = i++) {
        rbl_vec3 out = rbl_cross(rbl_sub(f->corners[i], f->corners[before]), f->normal);
        float start = rbl_dot(out, rbl_sub(from, f->corners[i])), end = start + rbl_dot(out, along);
        if (start > 0 && end > 0) return false;
        if (start > 0) shares[0] = rbl_max(shares[0], start / (start - end));
        if (end > 0) shares[1] = rbl_min(shares[1], start / (start - end));
    }
    return shares[0] <= shares[1];
}

/// Adds a point with its gap over a plane.
INLINE void add_over(patch *p, rbl_plane plane, rbl_vec3 point) {
    float gap = rbl_plane_distance(plane, point);
    add_point(p, (patch_point){point, gap, gap});
}

/// Adds the corners of the part of `other` that is over `face`, with their gaps over `plane`.
static void clip_feature(const feature *face, rbl_plane plane, const feature *other, patch *p) {
    bool is_line = other->count < 3, is_cut = false;
    float shares[2];
    for (uint32_t i = 0; i < (is_line ? 1 : other->count); i++) {
        rbl_vec3 from = other->corners[i],
                 along = rbl_sub(other->corners[i + 1 < other->count ? i + 1 : 0], from);
        bool is_over = clip_line(face, from, along, shares);
        is_cut |= !is_over || shares[0] > 0;
        if (is_over) add_over(p, plane, rbl_add_scaled(from, along, shares[0]));
        if (is_over && (is_line || shares[1] < 1)) add_over(p, plane, rbl_add_scaled(from, along, shares[1]));
    }
    float cosine = rbl_dot(other->normal, face->normal);
    for (uint32_t i = 0; i < face->count && is_cut && !is_line && cosine < -LEAST_FACING_COSINE; i++) {
        float rise = rbl_dot(other->normal, rbl_sub(other->corners[0], face->corners[i])) / cosine;
        rbl_vec3 point = rbl_add_scaled(face->corners[i], face->normal, rise);
        if (clip_line(other, point, rbl_vec(0, 0, 0), shares)) add_over(p, plane, point);
    }
}

/// Drops the points that are more than `window` above `gap`, and returns the least gap of all.
INLINE float keep_low_points(patch *p, float gap, float window) {
    float lowest = FLT_MAX;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < p->count; i++) {
        lowest = rbl_min(lowest, p->points[i].gap);
        p->points[kept] = p->points[i];
        kept += p->points[i].gap <= rbl_max(gap, 0) + window;
    }
    p->count = kept;
    return lowest;
}

/// Where one of the features lies square to the axis, gives the points of the other that are over it.
/// Returns whether those do for the contact.
static bool meet_flat(const feature features[2], const approach *near, const tolerances *limits, patch *p) {
    float cosines[2] = {-rbl_dot(features[0].normal, near->axis), rbl_dot(features[1].normal, near->axis)};
    for (uint32_t i = 0; i < 2; i++)
        if (features[i].count < 3) cosines[i] = 0;
    uint32_t side = cosines[1] + 1e-6f > cosines[0];
    if (cosines[side] < FACE_LIKE_COSINE) return false;
    const feature *face = &features[side];
    clip_feature(face, (rbl_plane){face->normal, rbl_dot(face->normal, face->corners[0])},
                 &features[1 - side], p);
    p->normal = side ? face->normal : rbl_negate(face->normal);
    return keep_low_points(p, near->gap, limits->window) <= near->gap + closeness(limits) && p->count > 0;
}

/// Where the first feature is a line that lies along a side of the second, gives the ends of the stretch that
/// they share.
static void meet_along(const feature features[2], const approach *near, patch *p) {
    const feature *line = &features[0], *other = &features[1];
    if (line->count != 2 || other->radius > 0) return;
    rbl_vec3 way = rbl_negate(line->normal);
    float length = rbl_distance(line->corners[0], line->corners[1]);
    for (uint32_t i = 0; i < (other->count == 2 ? 1 : other->count); i++) {
        rbl_vec3 from = other->corners[i],
                 along = rbl_sub(other->corners[i + 1 < other->count ? i + 1 : 0], from);
        float start = rbl_dot(rbl_sub(from, line->corners[0]), way), run = rbl_dot(along, way);
        if (!(run * run > (1 - PARALLEL_SINE * PARALLEL_SINE) * rbl_dot(along, along))) continue;
        float ends[2] = {rbl_max(rbl_min(start, start + run), 0),
                         rbl_min(rbl_max(start, start + run), length)};
        for (uint32_t k = 0; k < 2 && ends[0] < ends[1]; k++) {
            rbl_vec3 point = rbl_add_scaled(line->corners[0], way, ends[k]);
            rbl_vec3 between = rbl_sub(point, rbl_add_scaled(from, along, (ends[k] - start) / run));
            // Lines that cross at a slant are beside each other at their ends, which adds to the gap.
            float aside = rbl_length(rbl_cross(between, near->axis));
            float gap = rbl_max(rbl_dot(between, near->axis) + PARALLEL_SINE * aside, near->gap);
            add_point(p, (patch_point){point, gap, gap});
        }
    }
}

static void find_round_points(const solid solids[2], const approach *near, const tolerances *limits,
                              patch *p) {
    p->count = 0;
    if (!rbl_is_sphere(solids[0].shape->round)) {
        feature features[2];
        feature_toward(&solids[0], rbl_negate(near->axis), &features[0]);
        feature_toward(&solids[1], near->axis, &features[1]);
        if (meet_flat(features, near, limits, p)) return;
        p->count = 0;
        meet_along(features, near, p);
    }
    p->normal = near->axis;
    if (keep_low_points(p, near->gap, limits->window) > near->gap + 0.1f * closeness(limits) || !p->count)
        add_point(p, (patch_point){near->point, near->gap, near->gap});
}

/// A round piece that skims a face of a hull, less than a bevel deep, would trip on the edge that it comes
/// to. Takes that face for the axis and returns true if there is one, so that a ball rolls over seams.
static bool skims_face(const solid solids[2], rbl_vec3 travel, float bevel, approach *near) {
    float opening = rbl_dot(near->axis, travel);
    if (opening >= 0) return false;
    const rbl_collider *hull = solids[1].shape;
    contest faces = open_contest();
    for (uint32_t f = 0; f < hull->face_count; f += WIDTH) {
        lanes4 planes = load_planes(hull, f);
        lanes gaps = face_gaps(&solids[0], planes), rates = dot3(planes.v, splat3(travel));
        mask skims = (gaps + lesser(rates, splat(0)) > -bevel) & (rates > 0.5f * opening);
        enter(&faces, pick(skims, gaps, splat(-FLT_MAX)), f);
    }
    float gap;
    uint32_t face = winner(faces, &gap);
    if (gap == -FLT_MAX) return false;
    *near = (approach){rbl_collider_normal(hull, face), .gap = gap};
    return true;
}

/// Spheres come first, then capsules, cylinders and hulls.
INLINE uint32_t shape_rank(const rbl_collider *c) {
    return rbl_is_sphere(c->round) ? 0 : c->round.ball_radius > 0 ? 1 : c->round.disc_radius > 0 ? 2 : 3;
}

INLINE solid solid_at(const placement *piece, rbl_vec3 center) {
    return (solid){piece->collider, center, piece->basis.y, piece->basis.x, piece->turn};
}

/// One of the pieces, or both, are round. `guess` is their last axis, and `travel` is what is left of that of
/// the first against the second.
static void examine_round(const placement *a, const placement *b, const tolerances *limits, rbl_vec3 guess,
                          rbl_vec3 travel, contact_result *out) {
    bool is_swapped = shape_rank(b->collider) < shape_rank(a->collider);
    const placement *first = is_swapped ? b : a, *second = is_swapped ? a : b;
    float sign = is_swapped ? -1 : 1;
    rbl_vec3 between = rbl_point_sub(first->center, second->center);
    solid solids[2] = {solid_at(first, between), solid_at(second, rbl_vec(0, 0, 0))};
    bool has_hull = !rbl_is_round(second->collider->round), skims = false;
    const rbl_mat3 *basis = &second->basis;
    approach near;
    out->work_ns += rbl_is_sphere(first->collider->round) ? SPHERE_TEST_NS : ROUND_TEST_NS;
    guess = rbl_scale(guess, sign);
    if (has_hull) {
        solids[0] = (solid){first->collider, rbl_basis_unapply(basis, between),
                            rbl_basis_unapply(basis, first->basis.y),
                            rbl_basis_unapply(basis, first->basis.x), rbl_basis_unapply(basis, first->turn)};
        near = approach_hull(&solids[0], &solids[1], rbl_basis_unapply(basis, guess), limits->reach,
                             &out->work_ns);
        skims = !limits->pressing && near.gap <= limits->reach &&
                skims_face(solids, rbl_basis_unapply(basis, rbl_scale(travel, sign)), limits->bevel, &near);
    } else {
        near = approach_round(&solids[0], &solids[1], guess, limits->reach, &out->work_ns);
    }
    out->axis = rbl_scale(has_hull ? rbl_mat3_apply(*basis, near.axis) : near.axis, sign);
    out->gap = near.gap;
    out->count = near.gap <= limits->reach && !skims;
    if (!out->count) return;

    patch *p = &out->patches[0];
    find_round_points(solids, &near, limits, p);
    reduce_patch(p);
    p->normal = rbl_scale(has_hull ? rbl_mat3_apply(*basis, p->normal) : p->normal, sign);
    for (patch_point *point = p->points; point < p->points + p->count; point++) {
        if (!is_swapped) point->position = rbl_sub(point->position, solids[0].center);
        if (has_hull) point->position = rbl_mat3_apply(*basis, point->position);
    }
}

/// As examine_plane.
static void examine_round_on_plane(const placement *piece, float reach, float window, contact_result *out) {
    rbl_plane ground = {{0, 1, 0}, (float)-piece->center.y};
    solid s = solid_at(piece, rbl_vec(0, 0, 0));
    out->axis = ground.normal;
    out->gap = (float)(piece->center.y - rbl_round_reach(s.shape->round, s.axis, ground.normal));
    out->count = out->gap <= reach;
    out->work_ns += SPHERE_TEST_NS;
    if (!out->count) return;
    feature f;
    round_feature(&s, rbl_negate(ground.normal), &f);
    patch *p = &out->patches[0];
    p->normal = ground.normal;
    p->count = 0;
    for (uint32_t i = 0; i < f.count; i += 1 + f.count / RIM_POINTS) add_over(p, ground, f.corners[i]);
    keep_low_points(p, p->points[0].gap, window);
}
