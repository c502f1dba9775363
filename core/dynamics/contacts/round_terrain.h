/// Where a sphere, capsule or cylinder touches a height field.
///
/// Each triangle under it gives the points of it that are over the triangle's plane, wherever that plane is
/// not above the ground. An edge or a corner gives a point only if it is a ridge or a peak for that normal.
/// So nothing catches on a crease that is flat or hollow, and the slope past a hollow is felt in time.
#pragma once

#include "core/dynamics/contacts/round.h"
#include "core/dynamics/contacts/terrain.h"

enum { FIELD_TRIANGLE_NS = 30 };

/// A round piece's points share a manifold only if their normals are this near, or it would not roll freely.
static const float SAME_ROUND_SLOPE_COSINE = 0.99999f;

/// Of a cell: how far the ground may be under a plane that stands for it, and how far past an edge it is
/// looked at.
static const float PLANE_TOLERANCE = 1e-5f;
static const float PAST_EDGE = 1e-3f;

INLINE bool is_in_ground(const survey *s, rbl_plane plane, rbl_vec3 position) {
    rbl_vec3 surface = {position.x, (float)facet_at(s, position).height, position.z};
    return rbl_plane_distance(plane, surface) > -PLANE_TOLERANCE * s->ground->cell;
}

/// Whether the ground falls away from the plane with this normal, past a point on a triangle's border.
static bool is_crest(const survey *s, rbl_vec3 point, rbl_vec3 normal, rbl_vec3 triangle_normal) {
    rbl_vec3 tilt = rbl_sub(rbl_scale(normal, triangle_normal.y), rbl_scale(triangle_normal, normal.y));
    float length = rbl_length(tilt);
    if (normal.y <= 0 || length < 1e-6f) return false;
    rbl_vec3 out = rbl_scale(tilt, 1 / length);
    rbl_ground_triangle beyond = facet_at(s, rbl_add_scaled(point, out, PAST_EDGE * s->ground->cell));
    out.y = beyond.slope_x * out.x + beyond.slope_z * out.z;
    return rbl_dot(normal, out) < rbl_min(1e-4f, 0.5f * length);
}

/// Of a sphere at the origin, to the nearest of a triangle's sides.
INLINE approach sphere_to_border(const solid *sphere, const feature *triangle) {
    rbl_vec3 nearest = triangle->corners[0];
    for (uint32_t i = 0, before = 2; i < 3; before = i++) {
        rbl_vec3 from = triangle->corners[before], along = rbl_sub(triangle->corners[i], from);
        rbl_vec3 point =
            rbl_add_scaled(from, along, rbl_clamp(-rbl_dot(from, along) / rbl_dot(along, along), 0, 1));
        if (rbl_dot(point, point) < rbl_dot(nearest, nearest)) nearest = point;
    }
    float distance = rbl_length(nearest), radius = sphere->shape->round.ball_radius;
    rbl_vec3 axis = rbl_scale(nearest, -1 / rbl_max(distance, FLT_MIN));
    return (approach){axis, distance - radius, rbl_scale(axis, -radius)};
}

static approach approach_triangle(survey *s, const solid *piece, const feature *triangle, approach best) {
    if (rbl_is_sphere(piece->shape->round)) return sphere_to_border(piece, triangle);
    rbl_vec3 vertices[RBL_WIDEST_LANES + 1];
    for (uint32_t i = 0; i <= RBL_WIDEST_LANES; i++) vertices[i] = triangle->corners[i < 3 ? i : 0];
    solid ground = {.shape = &(rbl_collider){.vertex_count = 3, .vertices = vertices}};
    for (uint32_t i = 0; i < 3 && best.gap <= s->reach; i++) {
        rbl_vec3 along = rbl_sub(vertices[i + 1], vertices[i]), across = rbl_cross(along, piece->axis);
        try_axis(piece, &ground, rbl_normalize(rbl_cross(along, triangle->normal)), &best);
        if (fabsf(across.y) > SIDE_COSINE * s->ground->cell)
            try_axis(piece, &ground, rbl_normalize(rbl_scale(across, across.y)), &best);
    }
    return search_from(piece, &ground, best, s->reach, &s->out->work_ns);
}

/// `settled` is the last plane that was in the ground under the whole piece, so that its like can be skipped.
static void survey_triangle(survey *s, const solid *piece, const feature *triangle, rbl_plane *settled) {
    const rbl_vec3 *corners = triangle->corners;
    rbl_vec3 normal =
        rbl_normalize(rbl_cross(rbl_sub(corners[1], corners[0]), rbl_sub(corners[2], corners[0])));
    rbl_plane plane = {normal, rbl_dot(normal, corners[0])};
    float gap = -plane.offset - rbl_round_reach(piece->shape->round, piece->axis, normal);
    s->out->work_ns += FIELD_TRIANGLE_NS;
    if (gap > s->reach || (rbl_dot(normal, settled->normal) > SAME_ROUND_SLOPE_COSINE &&
                           plane.offset - settled->offset < PLANE_TOLERANCE * s->ground->cell))
        return;
    feature underside;
    round_feature(piece, rbl_negate(normal), &underside);
    bool overhangs = false;
    for (uint32_t i = 0; i < underside.count; i += 1 + underside.count / RIM_POINTS) {
        rbl_vec3 point = underside.corners[i];
        bool is_borne = is_in_ground(s, plane, point);
        if (is_borne) note_point(s, point, normal, rbl_plane_distance(plane, point));
        overhangs |= !is_borne;
    }
    if (!overhangs) {
        *settled = plane;
        return;
    }
    approach near = approach_triangle(s, piece, triangle, (approach){normal, .gap = gap});
    if (near.gap > s->reach) return;
    if (is_crest(s, rbl_add_scaled(near.point, near.axis, -near.gap), near.axis, normal))
        note_point(s, near.point, near.axis, near.gap);
    if (underside.count == 1) return;
    patch over;
    over.count = 0;
    clip_feature(triangle, plane, &underside, &over);
    for (uint32_t i = 0; i < over.count; i++)
        note_point(s, over.points[i].position, normal, over.points[i].gap);
}

static void survey_cell(survey *s, const solid *piece, int32_t column, int32_t row, float underside,
                        rbl_plane *settled) {
    rbl_vec3 corners[4];
    float top = -FLT_MAX;
    for (int32_t i = 0; i < 4; i++) {
        int32_t x = column + i % 2 * s->stride, z = row + i / 2 * s->stride;
        corners[i] = rbl_vec((float)(x - s->column) * s->ground->cell,
                             (float)(rbl_ground_sample(s->ground, x, z) - s->piece->center.y),
                             (float)(z - s->row) * s->ground->cell);
        top = rbl_max(top, corners[i].y);
    }
    if (top < underside - s->reach) return;
    feature triangle; // Its normal is upright, so that what is clipped to it is straight above it.
    triangle.normal = rbl_vec(0, 1, 0);
    triangle.radius = 0;
    triangle.count = 3;
    triangle.corners[0] = corners[0];
    for (uint32_t half = 0; half < 2; half++) {
        triangle.corners[1] = corners[half ? 2 : 3];
        triangle.corners[2] = corners[half ? 3 : 1];
        survey_triangle(s, piece, &triangle, settled);
    }
}

/// As examine_field.
static void examine_round_on_field(const rbl_ground_def *ground, const placement *piece, float reach,
                                   contact_result *out) {
    rbl_bounds box = rbl_round_bounds(piece->collider->round, piece->basis.y);
    survey s = begin_survey(ground, piece, rbl_bounds_grow(box, reach), out);
    s.reach = reach;
    s.same_slope = SAME_ROUND_SLOPE_COSINE;
    out->count = 0;
    out->gap = RBL_FAR;
    out->axis = rbl_vec(0, 1, 0);
    solid round = solid_at(piece, rbl_vec(0, 0, 0));
    rbl_plane settled = {0};
    for (int32_t row = s.first[1]; row < s.last[1]; row += s.stride)
        for (int32_t column = s.first[0]; column < s.last[0]; column += s.stride)
            survey_cell(&s, &round, column, row, box.min.y, &settled);
    for (patch *p = out->patches; p < out->patches + out->count; p++) {
        // A sphere has one point for each normal, however many triangles gave it.
        for (; p->count > 1 && rbl_is_sphere(piece->collider->round); p->count--)
            if (p->points[p->count - 1].gap <= p->points[0].gap) p->points[0] = p->points[p->count - 1];
        reduce_patch(p);
    }
}
