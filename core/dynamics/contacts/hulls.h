/// Where two convex pieces touch.
///
/// Every edge is treated as if it had a small bevel. Two pieces that meet only corner to corner then have no
/// contact, so a block slides over the seam between two tiles, and a brick does not hang on its neighbour.
#pragma once

#include "core/dynamics/contacts/clip.h"

enum {
    HULL_TEST_NS = 270, ///< Before and after the steps below.
    GUESS_NS = 65,
    FACE_TEST_NS = 170,
    CLIP_NS = 230,
    EDGE_TEST_NS = 450,
};

/// An axis between edges that is this near a face's normal gives way to the face, which has more points.
static const float FACE_LIKE_COSINE = 0.999f;

/// The same for pieces that press on each other, if one has less than this inner radius in metres. Pushed at
/// one edge alone, a thin rod would roll its other edge in within a step, and go on from one to the other for
/// ever.
static const float THIN_RADIUS = 0.015f;
static const float THIN_FACE_LIKE_COSINE = 0.96f;

/// How many bevels deep two corners go before they have a contact after all.
static const float BEVELS_OF_GRACE = 1.5f;

/// Deeper than this many bevels, a face or two edges that fit may yet not be the best way out.
static const float DEEPEST_GUESS = 2;

typedef struct {
    float reach;   ///< Pieces farther apart than this need no points.
    float window;  ///< Nor are points needed that are this much farther apart than the nearest.
    float bevel;   ///< Metres.
    bool pressing; ///< They bore on each other in the last step.
} tolerances;

/// Makes the one point where two edges cross. Returns whether that is clear of their bevelled ends.
static bool cross_edges(const view *v, const edge_axis *found, float bevel, patch *out) {
    rbl_vec3 p = v->self->vertices[found->edges[0].from], q = other_vertex(v, found->edges[1].from);
    rbl_vec3 u = rbl_sub(v->self->vertices[found->edges[0].half_edge.to], p);
    rbl_vec3 w = rbl_sub(other_vertex(v, found->edges[1].half_edge.to), q);
    rbl_vec3 between = rbl_sub(q, p), across = rbl_cross(u, w);
    float scale = 1 / rbl_max(rbl_dot(across, across), FLT_MIN);
    float s = rbl_dot(rbl_cross(between, w), across) * scale,
          t = rbl_dot(rbl_cross(between, u), across) * scale;
    rbl_vec3 middle =
        rbl_lerp(rbl_add_scaled(p, u, rbl_clamp(s, 0, 1)), rbl_add_scaled(q, w, rbl_clamp(t, 0, 1)), 0.5f);
    out->normal = found->axis;
    out->count = 1;
    out->points[0] = (patch_point){middle, found->gap, found->gap};
    return rbl_min(s, 1 - s) * rbl_length(u) > bevel && rbl_min(t, 1 - t) * rbl_length(w) > bevel;
}

/// The state of one test of two pieces.
typedef struct {
    view views[2];
    uint32_t side;   ///< The view in whose space the axis and the patch are.
    uint32_t face;   ///< Of that side, if the axis is a face's.
    uint32_t vertex; ///< The other side's lowest over that face.
    rbl_vec3 axis;   ///< Out of that side.
    float gap;
    float face_like; ///< The cosine above which an axis between edges gives way to a face.
    bool by_edges;
    bool clear; ///< The patch has points that are clear of the bevels.
} separation;

/// The face beside either edge that is nearest to the axis, as its number times 2 plus its side, or RBL_NONE
/// if none is near enough.
static uint32_t face_beside(const separation *m, const edge_axis *found) {
    rbl_vec3 axes[2] = {found->axis, rbl_negate(rbl_basis_unapply(&m->views[0].basis, found->axis))};
    float best = m->face_like;
    uint32_t face = RBL_NONE;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t beside = i % 2 ? found->edges[i / 2].half_edge.left : found->edges[i / 2].half_edge.right;
        float cosine = rbl_dot(rbl_collider_normal(m->views[i / 2].self, beside), axes[i / 2]);
        if (cosine > best) best = cosine, face = 2 * beside + i / 2;
    }
    return face;
}

static void meet_at_edges(separation *m, const edge_axis *found, const tolerances *limits,
                          contact_result *out) {
    m->side = 0;
    m->axis = found->axis;
    m->gap = found->gap;
    m->by_edges = true;
    m->clear = false;
    out->feature_kind = RBL_BY_EDGES;
    memcpy(out->features.edges, found->edges, sizeof found->edges);
    if (found->gap > limits->reach) return;

    uint32_t beside = face_beside(m, found);
    if (beside != RBL_NONE) {
        const view *v = &m->views[beside % 2];
        out->work_ns += CLIP_NS;
        m->clear = clip_to_face(v, beside / 2, lowest_over(v, beside / 2), limits->bevel, out->patches).gap <=
                   found->gap + limits->bevel;
    }
    if (!m->clear) {
        m->clear = cross_edges(&m->views[0], found, limits->bevel, out->patches);
    } else if (beside % 2) {
        m->side = 1;
        m->axis = rbl_negate(rbl_basis_unapply(&m->views[0].basis, found->axis));
    }
    if (rbl_dot(out->patches->normal, m->axis) < FACE_LIKE_COSINE) out->patches->normal = m->axis;
}

/// Returns the lowest point, if the pieces are near enough for there to be any.
static low_point meet_at_face(separation *m, uint32_t side, uint32_t face, const tolerances *limits,
                              contact_result *out) {
    const view *v = &m->views[side];
    m->side = side;
    m->face = face;
    m->vertex = lowest_over(v, face);
    m->axis = rbl_collider_normal(v->self, face);
    m->gap = rbl_dot(m->axis, other_vertex(v, m->vertex)) - v->self->planes[face].offset;
    m->by_edges = m->clear = false;
    out->feature_kind = side ? RBL_BY_SECOND_FACE : RBL_BY_FIRST_FACE;
    out->features.face = face;
    out->work_ns += GUESS_NS;
    if (m->gap > limits->reach) return (low_point){.gap = m->gap};
    low_point lowest = clip_to_face(v, face, m->vertex, limits->bevel, out->patches);
    m->clear = lowest.gap <= rbl_max(m->gap, 0) + limits->window;
    out->work_ns += CLIP_NS;
    return lowest;
}

/// Gaps that differ by less than this are as good as each other.
INLINE float closeness(const tolerances *limits) { return 0.25f * limits->bevel; }

/// If the nearest vertex is over the face, nothing can do better. If not, the two edges that cross at the
/// lowest point are most often the nearest. Returns whether either was so.
static bool settle_from_face(separation *m, const low_point *lowest, const tolerances *limits,
                             contact_result *out) {
    if (lowest->gap <= m->gap + closeness(limits)) return true;
    edge_axis found;
    out->work_ns += GUESS_NS;
    if (!lowest->is_crossing || !find_edge(m->views[0].self, lowest->ends[m->side], &found.edges[0]) ||
        !find_edge(m->views[1].self, lowest->ends[1 - m->side], &found.edges[1]) ||
        !are_nearest_edges(&m->views[0], &found) || found.gap < -DEEPEST_GUESS * limits->bevel ||
        found.gap <= m->gap + closeness(limits))
        return false;
    meet_at_edges(m, &found, limits, out);
    return true;
}

/// Tries the features by which the pieces last met, and returns whether they still serve.
static bool meet_as_before(separation *m, const tolerances *limits, contact_result *out) {
    if (out->feature_kind == RBL_BY_NOTHING) return false;
    if (out->feature_kind == RBL_BY_EDGES) {
        edge_axis found = {.edges = {out->features.edges[0], out->features.edges[1]}};
        out->work_ns += GUESS_NS;
        if (!are_nearest_edges(&m->views[0], &found) || face_beside(m, &found) != RBL_NONE) return false;
        meet_at_edges(m, &found, limits, out);
    } else {
        low_point lowest =
            meet_at_face(m, out->feature_kind == RBL_BY_SECOND_FACE, out->features.face, limits, out);
        if (!settle_from_face(m, &lowest, limits, out)) return false;
    }
    return m->gap > limits->reach || (m->clear && m->gap > -DEEPEST_GUESS * limits->bevel);
}

static void meet_afresh(separation *m, const tolerances *limits, contact_result *out) {
    face_axis faces[2] = {best_face(&m->views[0]), {0, -FLT_MAX}};
    if (faces[0].gap <= limits->reach) faces[1] = best_face(&m->views[1]);
    out->work_ns += FACE_TEST_NS;
    // The slight favour keeps two faces that lie flat on each other from taking turns.
    uint32_t side = faces[1].gap + 0.02f * limits->bevel > faces[0].gap;
    low_point lowest = meet_at_face(m, side, faces[side].face, limits, out);
    if (m->gap > limits->reach || (m->gap >= -RBL_MOST_MARGIN && settle_from_face(m, &lowest, limits, out)))
        return;

    // They are no farther apart than that lowest point.
    float reach = rbl_max(rbl_min(limits->reach, lowest.gap + limits->bevel), -m->gap);
    edge_axis found = best_edges(m->views, faces, reach);
    out->work_ns += EDGE_TEST_NS;
    if (found.gap > m->gap + closeness(limits))
        meet_at_edges(m, &found, limits, out);
    else if (lowest.gap > m->gap + 4 * limits->bevel && m->gap < 0)
        m->clear = false;
}

/// Gives a contact to pieces that meet only within their bevels, but have gone too deep to be let past.
static void meet_within_bevels(const separation *m, float grace, patch *out) {
    const view *v = &m->views[m->side];
    if (!m->by_edges && clip_to_face(v, m->face, m->vertex, 0, out).gap > m->gap + grace) {
        rbl_vec3 tip = v->other->radius < v->self->radius
                           ? other_vertex(v, m->vertex)
                           : v->self->vertices[lowest_vertex(v->self, rbl_negate(m->axis))];
        add_point(out, (patch_point){tip, m->gap, m->gap});
    }
    for (uint32_t i = 0; i < out->count; i++) out->points[i].gap += grace;
}

INLINE void look_from_both(const placement *a, const placement *b, view views[2]) {
    rbl_vec3 between = rbl_point_sub(b->center, a->center);
    rbl_mat3 basis = {rbl_basis_unapply(&a->basis, b->basis.x), rbl_basis_unapply(&a->basis, b->basis.y),
                      rbl_basis_unapply(&a->basis, b->basis.z)};
    views[0] = (view){a->collider, b->collider, basis, rbl_basis_unapply(&a->basis, between)};
    views[1] = (view){b->collider, a->collider, rbl_mat3_transpose(basis),
                      rbl_negate(rbl_basis_unapply(&b->basis, between))};
}

/// Takes a patch from the space of one side to the world's axes, without the points that are too far apart.
static void export_patch(const placement *a, const placement *b, const separation *m, float window,
                         patch *p) {
    const rbl_mat3 *basis = m->side ? &b->basis : &a->basis;
    rbl_vec3 origin = m->side ? rbl_point_sub(b->center, a->center) : rbl_vec(0, 0, 0);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < p->count; i++) {
        p->points[kept] = p->points[i];
        kept += p->points[i].height <= rbl_max(m->gap, 0) + window;
    }
    p->count = kept;
    reduce_patch(p);
    for (uint32_t i = 0; i < p->count; i++)
        p->points[i].position = rbl_add(rbl_mat3_apply(*basis, p->points[i].position), origin);
    p->normal = rbl_mat3_apply(*basis, m->side ? p->normal : rbl_negate(p->normal));
}

static void examine_hulls(const placement *a, const placement *b, const tolerances *limits,
                          contact_result *out) {
    separation m;
    look_from_both(a, b, m.views);
    bool is_thin = rbl_min(a->collider->inner_radius, b->collider->inner_radius) < THIN_RADIUS;
    m.face_like = limits->pressing && is_thin ? THIN_FACE_LIKE_COSINE : FACE_LIKE_COSINE;
    out->work_ns += HULL_TEST_NS;
    if (!meet_as_before(&m, limits, out)) meet_afresh(&m, limits, out);
    patch *p = &out->patches[0];
    float grace = BEVELS_OF_GRACE * limits->bevel;
    bool caught = !m.clear && m.gap < (limits->pressing ? 0 : -grace);
    if (caught) meet_within_bevels(&m, grace, p);
    if (m.clear || caught) export_patch(a, b, &m, limits->window, p);
    out->count = (m.clear || caught) && p->count > 0;
    out->axis = m.side ? rbl_mat3_apply(b->basis, m.axis) : rbl_negate(rbl_mat3_apply(a->basis, m.axis));
    out->gap = m.gap;
}
