#include "core/geometry/save.h"

#include "core/geometry/round.h"
#include "core/geometry/shapes.h"
#include "core/geometry/skin.h"

_Static_assert(sizeof(rbl_face) == sizeof(rbl_plane) + 8 && sizeof(rbl_skin_vertex) == 32,
               "they have no padding");

/// Metres. No point of a shape is this far from its origin.
static const float FARTHEST = 1e5f;

static const float MOST_EXCESS = 0.1f;

/// Different for an edge and its reverse.
static uint64_t edge_key(uint64_t from, uint64_t to) {
    uint64_t key = (from << 16 | to) * 0x9e3779b97f4a7c15u;
    return (key ^ key >> 29) * 0xbf58476d1ce4e5b9u;
}

/// A round solid lies within its facets, and reaches each of them.
static void check_round(const rbl_polytope *shape, rbl_audit *audit) {
    rbl_round round = shape->round;
    rbl_require(audit, shape->excess >= 0 && shape->excess < MOST_EXCESS);
    rbl_require(audit, round.half_length >= 0 && round.ball_radius >= 0 && round.disc_radius >= 0);
    rbl_require(audit, round.disc_radius == 0 || (round.ball_radius == 0 && round.half_length > 0));
    for (uint32_t i = 0; i < shape->face_count && rbl_is_round(round); i++) {
        rbl_plane plane = shape->faces[i].plane;
        rbl_require(audit, fabsf(rbl_round_reach(round, rbl_vec(0, 1, 0), plane.normal) - plane.offset) <
                               1e-3f * plane.offset);
    }
    rbl_require(audit, rbl_is_round(round) || round.half_length == 0);
}

/// In a closed surface every edge has its reverse, so their keys cancel.
static void check_polytope(const rbl_polytope *shape, rbl_audit *audit) {
    uint32_t corners = 0;
    uint64_t imbalance = 0;
    for (const rbl_face *face = shape->faces; face < shape->faces + shape->face_count; face++) {
        rbl_require(audit, face->first == corners && face->count >= 3 &&
                               corners + face->count <= shape->corner_count);
        rbl_require(audit, fabsf(rbl_dot(face->plane.normal, face->plane.normal) - 1) < 0.01f &&
                               fabsf(face->plane.offset) < 2 * FARTHEST);
        corners += face->count;
        for (uint32_t i = face->first, from = shape->corners[corners - 1]; i < corners;
             from = shape->corners[i++]) {
            uint32_t to = shape->corners[i];
            rbl_require(audit, to < shape->vertex_count && to != from);
            imbalance += edge_key(from, to) - edge_key(to, from);
        }
    }
    rbl_require(audit, corners == shape->corner_count && imbalance == 0);
    rbl_require(audit, shape->face_count >= 4 && shape->vertex_count + shape->face_count == corners / 2 + 2);
    for (const rbl_vec3 *vertex = shape->vertices; vertex < shape->vertices + shape->vertex_count; vertex++)
        rbl_require(audit, rbl_dot(*vertex, *vertex) < FARTHEST * FARTHEST);
    check_round(shape, audit);
}

void rbl_transfer_polytope(rbl_archive *archive, const rbl_polytope **shape) {
    rbl_polytope sizes = rbl_is_loading(archive) ? (rbl_polytope){0} : **shape;
    rbl_transfer(archive, sizes.vertex_count, sizes.face_count, sizes.corner_count);
    rbl_transfer(archive, sizes.round.half_length, sizes.round.ball_radius, sizes.round.disc_radius,
                 sizes.excess);
    if (rbl_is_loading(archive))
        *shape = rbl_polytope_lay_out(rbl_resize(archive->heap, NULL, rbl_polytope_bytes(&sizes)), &sizes);
    rbl_transfer_bytes(archive, (void *)(*shape)->vertices, sizes.vertex_count * sizeof(rbl_vec3));
    rbl_transfer_bytes(archive, (void *)(*shape)->faces, sizes.face_count * sizeof(rbl_face));
    rbl_transfer_bytes(archive, (void *)(*shape)->corners, sizes.corner_count * sizeof(uint16_t));
    if (rbl_is_loading(archive)) check_polytope(*shape, archive->audit);
}

void rbl_transfer_skin(rbl_archive *archive, const rbl_skin **skin) {
    if (!rbl_transfer_presence(archive, *skin)) return;
    rbl_skin sizes = rbl_is_loading(archive) ? (rbl_skin){0} : **skin;
    sizes.vertex_count = rbl_transfer_count(archive, sizes.vertex_count, sizeof(rbl_skin_vertex));
    sizes.triangle_count = rbl_transfer_count(archive, sizes.triangle_count, 3 * sizeof(uint32_t));
    rbl_transfer(archive, sizes.is_closed);
    if (rbl_is_loading(archive)) *skin = rbl_skin_allocate(archive->heap, &sizes);
    rbl_transfer_bytes(archive, (void *)(*skin)->vertices, sizes.vertex_count * sizeof(rbl_skin_vertex));
    rbl_transfer_bytes(archive, (void *)(*skin)->corners, sizeof(uint32_t) * 3 * sizes.triangle_count);
    rbl_expect(archive, !sizes.triangle_count || rbl_skin_check(*skin, NULL));
}
