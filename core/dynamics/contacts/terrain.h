/// Where a convex piece touches the ground.
///
/// The height of a piece's underside over a height field is least at one of its vertices, at one of the
/// field's peaks, or where one of its edges crosses a ridge. Creases that are flat or hollow are passed over,
/// so nothing can catch on them.
#pragma once

#include <stdlib.h>

#include "core/dynamics/contacts/axes.h"
#include "core/dynamics/contacts/patch.h"
#include "core/dynamics/ground.h"

enum {
    MOST_SAMPLES_ACROSS = 96, ///< A piece that spans more cells feels only every so many.
    PLANE_TEST_NS = 450,
    FIELD_VERTEX_NS = 55,
    FIELD_HEIGHT_NS = 15,
    FIELD_SAMPLE_NS = 4,
};

/// A hull's points share a manifold if their normals are this near.
static const float SAME_SLOPE_COSINE = 0.998f;

/// Points this near to each other do the same work. Metres.
static const float TWIN_DISTANCE = 0.002f;

/// By this much slope a face or an edge may cut into the side of a peak or ridge and still rest on its top.
static const float SLOPE_TOLERANCE = 0.05f;
static const float LEAST_CREASE_SLOPE = 1e-3f;

/// `turn` is what remains of the piece's in this step. Vertices are wanted if they are within `window` of
/// being the lowest, now or after that.
static void examine_plane(const placement *piece, rbl_vec3 turn, float reach, float window,
                          contact_result *out) {
    const rbl_collider *c = piece->collider;
    rbl_vec3 world_up = {0, 1, 0}, up = rbl_basis_unapply(&piece->basis, world_up);
    float lowest = lowest_along(c, up);
    out->axis = world_up;
    out->gap = (float)(piece->center.y + lowest);
    out->count = out->gap <= reach;
    out->work_ns += PLANE_TEST_NS;
    if (!out->count) return;

    rbl_vec3 later_up = rbl_basis_unapply(&piece->basis, rbl_unrotate(rbl_quat_from_turn(turn), world_up));
    rbl_vec3 straight_up = rbl_add(up, rbl_basis_unapply(&piece->basis, rbl_cross(world_up, turn)));
    float later_lowest = lowest_along(c, later_up);
    patch *p = &out->patches[0];
    p->normal = world_up;
    p->count = 0;
    for (uint32_t first = 0; first < c->vertex_count; first += WIDTH) {
        lanes3 vertices = load_vertices(c, first);
        lanes now = dot3(vertices, splat3(up)) - lowest, later = dot3(vertices, splat3(later_up));
        lanes heights = lesser(now, later - later_lowest);
        // The solver moves points in straight lines. One that curves up from that is given the difference.
        lanes curve = lesser(greater(later - dot3(vertices, splat3(straight_up)), splat(0)), now);
        for (uint32_t set = bits(heights <= window); set; set &= set - 1) {
            uint32_t lane = lowest_bit(set);
            if (first + lane >= c->vertex_count) break;
            add_point(p, (patch_point){rbl_mat3_apply(piece->basis, c->vertices[first + lane]),
                                       out->gap + now[lane] + curve[lane], heights[lane]});
        }
    }
    reduce_patch(p);
}

/// A piece over a height field.
typedef struct {
    const rbl_ground_def *ground;
    const placement *piece;
    double column, row; ///< Of its centre.
    double per_metre;   ///< Cells.
    float reach;        ///< Points that are nearer than this to the ground are wanted.
    rbl_vec3 travel;    ///< That `reach` allows for,
    float passing;      ///< and by how much that is too far for ground which it does not head for.
    float horizon;      ///< Those that are farther than this, which is no less, need not be measured.
    float same_slope;   ///< Points whose normals have a cosine above this share a manifold.
    int32_t first[2], last[2], stride; ///< The columns and rows within the horizon.

    // No ground there is higher than the plane dot(tilt, position) = top, where tilt.y is 1.
    rbl_vec3 tilt;
    float top;
    float secant; ///< Of the steepest slope there: the most height that a metre of distance can be.

    float nearest[RBL_GROUND_MANIFOLDS]; ///< The least gap of each patch.
    contact_result *out;
} survey;

INLINE rbl_ground_triangle facet_at(const survey *s, rbl_vec3 position) {
    rbl_ground_triangle facet = rbl_ground_triangle_at(s->ground, s->column + position.x * s->per_metre,
                                                       s->row + position.z * s->per_metre);
    facet.height -= s->piece->center.y;
    return facet;
}

/// From the piece's centre.
INLINE rbl_vec3 sample_at(const survey *s, int32_t column, int32_t row) {
    return rbl_vec((float)(column - s->column) * s->ground->cell,
                   (float)(rbl_ground_sample(s->ground, column, row) - s->piece->center.y),
                   (float)(row - s->row) * s->ground->cell);
}

/// The reach for ground with this normal.
INLINE float reach_toward(const survey *s, rbl_vec3 normal) {
    return s->reach - rbl_max(s->passing + rbl_min(rbl_dot(normal, s->travel), 0), 0);
}

/// A point that is higher than this over the ground is past the horizon.
INLINE float horizon_height(const survey *s) { return s->horizon * s->secant; }

INLINE rbl_vec3 facet_normal(rbl_ground_triangle facet) {
    return rbl_normalize(rbl_vec(-facet.slope_x, 1, -facet.slope_z));
}

/// Files a point under the patch of its slope. With none left, the patch that is farthest off gives way.
static void note_point(survey *s, rbl_vec3 position, rbl_vec3 normal, float gap) {
    contact_result *out = s->out;
    if (gap < out->gap) out->gap = gap, out->axis = normal;
    if (gap > reach_toward(s, normal)) return;
    uint32_t chosen = 0, farthest = 0;
    float best = -1;
    for (uint32_t i = 0; i < out->count; i++) {
        float cosine = rbl_dot(out->patches[i].normal, normal);
        if (cosine > best) best = cosine, chosen = i;
        if (s->nearest[i] > s->nearest[farthest]) farthest = i;
    }
    bool has_room = out->count < RBL_GROUND_MANIFOLDS;
    if (best < s->same_slope && (has_room || s->nearest[farthest] > rbl_max(gap, 0) + RBL_TOUCHING)) {
        chosen = has_room ? out->count++ : farthest;
        out->patches[chosen].count = 0;
        s->nearest[chosen] = FLT_MAX;
    }
    if (gap < s->nearest[chosen]) {
        s->nearest[chosen] = gap;
        out->patches[chosen].normal = normal;
    }
    add_point(&out->patches[chosen], (patch_point){position, gap, gap});
}

/// Notes a point of an edge that is over a crease of the ground, if that is a ridge on which the edge could
/// rest. `nudge` is a short way along the edge.
static void note_crossing(survey *s, rbl_vec3 position, rbl_vec3 nudge, float height) {
    rbl_ground_triangle behind = facet_at(s, rbl_sub(position, nudge)),
                        ahead = facet_at(s, rbl_add(position, nudge));
    s->out->work_ns += FIELD_VERTEX_NS;
    if ((behind.slope_x - ahead.slope_x) * nudge.x + (behind.slope_z - ahead.slope_z) * nudge.z <= 0) return;
    rbl_vec3 before = facet_normal(behind), after = facet_normal(ahead), way = rbl_normalize(nudge);
    float sinking = -rbl_dot(way, before), rising = rbl_dot(way, after);
    if (rbl_min(sinking, rising) < -SLOPE_TOLERANCE || sinking + rising < LEAST_CREASE_SLOPE) return;
    rbl_vec3 normal = rbl_normalize(rbl_lerp(before, after, rbl_clamp(sinking / (sinking + rising), 0, 1)));
    note_point(s, position, normal, height * normal.y);
}

/// Notes where an edge passes over the ridges of the three families of grid lines. `from` is under the
/// horizon of the plane that is above the ground, and what is not is cut off.
static void survey_edge(survey *s, rbl_vec3 from, rbl_vec3 to) {
    rbl_vec3 along = rbl_sub(to, from);
    // An edge that is steeper than all the ground can rest only on its end.
    float steepest = sqrtf((s->secant * s->secant - 1) * (along.x * along.x + along.z * along.z));
    if (fabsf(along.y) > steepest + SLOPE_TOLERANCE * s->secant * rbl_length(along)) return;
    float room = s->top + horizon_height(s) - rbl_dot(s->tilt, from), climb = rbl_dot(s->tilt, along);
    double low_share = rbl_min(rbl_max(room, 0) / rbl_max(climb, 1e-20f), 1);
    double x = s->column + from.x * s->per_metre, z = s->row + from.z * s->per_metre;
    double run_x = along.x * s->per_metre, run_z = along.z * s->per_metre;
    const double starts[3] = {x, z, x - z}, runs[3] = {run_x, run_z, run_x - run_z};
    const rbl_ground_def field = *s->ground; // A copy stays in registers.
    float horizon = horizon_height(s);
    double y = s->piece->center.y + from.y;
#pragma GCC unroll 3
    for (uint32_t family = 0; family < 3; family++) {
        double start = starts[family], end = start + low_share * runs[family],
               share_per_line = 1 / runs[family];
        int32_t last = rbl_ground_cell(rbl_dmax(start, end));
        for (int32_t line = rbl_ground_cell(rbl_dmin(start, end)) + 1; line <= last; line += s->stride) {
            double t = (line - start) * share_per_line;
            double ground = rbl_ground_triangle_at(&field, x + t * run_x, z + t * run_z).height;
            float height = (float)(y + t * along.y - ground);
            s->out->work_ns += FIELD_HEIGHT_NS;
            if (height > horizon) continue;
            note_crossing(s, rbl_add_scaled(from, along, (float)t),
                          rbl_scale(along, 0.01f * rbl_min(fabsf((float)share_per_line), 1)), height);
        }
    }
}

static void survey_vertices_and_edges(survey *s) {
    const rbl_collider *c = s->piece->collider;
    rbl_vec3 up = rbl_basis_unapply(&s->piece->basis, rbl_vec(0, 1, 0));
    rbl_vec3 tilt = rbl_basis_unapply(&s->piece->basis, s->tilt);
    float ceiling = s->top + horizon_height(s);
    for (uint32_t v = 0; v < c->vertex_count; v++) {
        if (rbl_dot(tilt, c->vertices[v]) > ceiling) continue;
        rbl_vec3 from = rbl_mat3_apply(s->piece->basis, c->vertices[v]);
        rbl_ground_triangle facet = facet_at(s, from);
        float height = from.y - (float)facet.height;
        if (height <= horizon_height(s)) {
            rbl_vec3 normal = facet_normal(facet);
            note_point(s, from, normal, height * normal.y);
        }
        s->out->work_ns += FIELD_VERTEX_NS;
        for (uint32_t i = c->first_half_edge[v]; i < c->first_half_edge[v + 1]; i++) {
            rbl_half_edge half_edge = c->half_edges[i];
            // An edge with both ends low is taken from the first of them.
            bool is_new = (half_edge.to > v) | (rbl_dot(tilt, c->vertices[half_edge.to]) > ceiling);
            if (is_new & (rbl_min(rbl_dot(rbl_collider_normal(c, half_edge.left), up),
                                  rbl_dot(rbl_collider_normal(c, half_edge.right), up)) < 0))
                survey_edge(s, from, rbl_mat3_apply(s->piece->basis, c->vertices[half_edge.to]));
        }
    }
}

/// Whether a plane with this normal could rest on a sample, and on it more than on the ground around.
static bool is_peak(const survey *s, int32_t column, int32_t row, rbl_vec3 normal) {
    static const int32_t directions[3][2] = {{1, 0}, {0, 1}, {1, 1}};
    float height = rbl_ground_sample(s->ground, column, row), run = s->ground->cell * (float)s->stride;
    float sharpest = 0;
    for (uint32_t i = 0; i < 3; i++) {
        int32_t x = directions[i][0], z = directions[i][1];
        float ahead =
            (rbl_ground_sample(s->ground, column + x * s->stride, row + z * s->stride) - height) / run;
        float behind =
            (rbl_ground_sample(s->ground, column - x * s->stride, row - z * s->stride) - height) / run;
        float tilt = normal.x * (float)x + normal.z * (float)z;
        if (rbl_max(ahead * normal.y + tilt, behind * normal.y - tilt) > SLOPE_TOLERANCE) return false;
        sharpest = rbl_max(sharpest, -ahead - behind);
    }
    return sharpest > LEAST_CREASE_SLOPE;
}

/// Notes a sample of the field if it is a peak, and a face of the piece is straight above it.
static void survey_sample(survey *s, int32_t column, int32_t row, rbl_vec3 position) {
    const rbl_collider *c = s->piece->collider;
    lanes3 point = splat3(rbl_basis_unapply(&s->piece->basis, position));
    lanes3 up = splat3(rbl_basis_unapply(&s->piece->basis, rbl_vec(0, 1, 0)));
    contest entry = open_contest();
    lanes exit = splat(FLT_MAX);
    for (uint32_t f = 0; f < c->face_count; f += WIDTH) {
        lanes4 planes = load_planes(c, f);
        lanes rate = dot3(planes.v, up), outside = dot3(planes.v, point) - planes.w;
        mask facing_down = rate < -1e-4f;
        lanes distance = -outside / pick(facing_down, rate, greater(rate, splat(1e-6f)));
        enter(&entry, pick(facing_down, distance, splat(-FLT_MAX)), f);
        exit = lesser(exit, pick(facing_down, splat(FLT_MAX), distance));
    }
    float rise;
    rbl_vec3 normal =
        rbl_negate(rbl_mat3_apply(s->piece->basis, rbl_collider_normal(c, winner(entry, &rise))));
    s->out->work_ns += FIELD_VERTEX_NS;
    if (rise <= least(exit) && is_peak(s, column, row, normal))
        note_point(s, position, normal, rise * normal.y);
}

/// `underside` is the least of dot(tilt, vertex).
static void survey_peaks(survey *s, rbl_bounds box, float underside) {
    for (int32_t row = s->first[1] + 1; row < s->last[1]; row += s->stride) {
        for (int32_t column = s->first[0] + 1; column < s->last[0]; column += s->stride) {
            rbl_vec3 position = sample_at(s, column, row);
            if (rbl_max(underside - rbl_dot(s->tilt, position), box.min.y - position.y) <= horizon_height(s))
                survey_sample(s, column, row, position);
        }
    }
}

/// Finds which samples are under a box about the piece's centre.
INLINE void locate_survey(survey *s, rbl_bounds box) {
    const rbl_ground_def *ground = s->ground;
    s->per_metre = 1.0 / ground->cell;
    s->column = rbl_ground_column(ground, s->piece->center.x);
    s->row = rbl_ground_row(ground, s->piece->center.z);
    s->first[0] = rbl_ground_cell(s->column + box.min.x * s->per_metre);
    s->first[1] = rbl_ground_cell(s->row + box.min.z * s->per_metre);
    s->last[0] = rbl_ground_cell(s->column + box.max.x * s->per_metre) + 1;
    s->last[1] = rbl_ground_cell(s->row + box.max.z * s->per_metre) + 1;
    int32_t columns = abs(s->last[0] - s->first[0]), rows = abs(s->last[1] - s->first[1]);
    s->stride = 1 + (columns > rows ? columns : rows) / MOST_SAMPLES_ACROSS;
}

/// Finds those, and a plane that is above them all.
INLINE void begin_survey(survey *s, rbl_bounds box) {
    const rbl_ground_def *ground = s->ground;
    locate_survey(s, box);
    rbl_vec3 low = sample_at(s, s->first[0], s->first[1]), high = sample_at(s, s->last[0], s->last[1]);
    float twist = rbl_ground_sample(ground, s->last[0], s->first[1]) -
                  rbl_ground_sample(ground, s->first[0], s->last[1]);
    s->tilt = rbl_vec((low.y - high.y - twist) / rbl_max(2 * (high.x - low.x), ground->cell), 1,
                      (low.y - high.y + twist) / rbl_max(2 * (high.z - low.z), ground->cell));
    float run = ground->cell * (float)s->stride, top = -FLT_MAX, rise_x = 0, rise_z = 0;
    float base = rbl_ground_sample(ground, s->first[0], s->first[1]), z = 0;
    float behind[MOST_SAMPLES_ACROSS + 1]; // The last row.
    for (int32_t row = s->first[1]; row < s->last[1] + s->stride; row += s->stride, z += run) {
        float x = 0, before = rbl_ground_sample(ground, s->first[0], row), *above = behind;
        for (int32_t column = s->first[0]; column < s->last[0] + s->stride; column += s->stride, x += run) {
            float height = rbl_ground_sample(ground, column, row);
            top = rbl_max(top, (height - base) + s->tilt.x * x + s->tilt.z * z);
            rise_x = rbl_max(rise_x, fabsf(height - before));
            if (row > s->first[1]) rise_z = rbl_max(rise_z, fabsf(height - *above));
            *above++ = before = height;
        }
        s->out->work_ns += (uint32_t)(above - behind) * FIELD_SAMPLE_NS;
    }
    s->top = top + rbl_dot(s->tilt, low);
    s->secant = sqrtf(1 + (rise_x * rise_x + rise_z * rise_z) / (run * run));
}

/// Whether a patch has a point that is as good as the same as this one.
INLINE bool has_twin(const patch *p, rbl_vec3 position) {
    for (uint32_t i = 0; i < p->count; i++)
        if (rbl_distance(p->points[i].position, position) < TWIN_DISTANCE) return true;
    return false;
}

/// Reduces a patch, and gives the lowest of the points left over a patch of their own if there is room. A
/// slab rocks over many small peaks in turn. Each that arrived unforeseen would be pushed back out, and so
/// give it the energy to go on for ever.
static void reduce_field_patch(patch *p, contact_result *out) {
    uint32_t count = p->count;
    reduce_patch(p);
    if (count == p->count || out->count == RBL_GROUND_MANIFOLDS || p->points[0].gap > RBL_TOUCHING) return;
    patch *spare = &out->patches[out->count];
    spare->normal = p->normal;
    spare->count = 0;
    for (uint32_t next = p->count; next < count && spare->count < RBL_MANIFOLD_POINTS; next++) {
        for (uint32_t i = next + 1; i < count; i++)
            if (p->points[i].gap < p->points[next].gap) swap_points(p, next, i);
        patch_point point = p->points[next];
        if (point.gap > RBL_TOUCHING) break;
        if (!has_twin(p, point.position) && !has_twin(spare, point.position)) add_point(spare, point);
    }
    out->count += spare->count > 0;
}

/// `box` holds the hull, and `underside` is as for survey_peaks.
static void survey_hull(survey *s, rbl_bounds box, float underside) {
    contact_result *out = s->out;
    s->same_slope = SAME_SLOPE_COSINE;
    survey_vertices_and_edges(s);
    survey_peaks(s, box, underside);
    for (uint32_t i = 0, count = out->count; i < count; i++) reduce_field_patch(&out->patches[i], out);
    // A gap is measured square to the ground under its point, and steeper ground may be nearer.
    if (!out->count) out->gap /= s->secant;
}
