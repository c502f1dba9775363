#include "core/geometry/skin.h"

#include <string.h>

#include "core/base/check.h"

enum { MOST_TRIANGLES = 50000000 };

static size_t vertex_bytes(const rbl_skin *skin) { return skin->vertex_count * sizeof *skin->vertices; }
static size_t corner_bytes(const rbl_skin *skin) { return 3 * sizeof *skin->corners * skin->triangle_count; }

rbl_skin *rbl_skin_allocate(rbl_heap *heap, const rbl_skin *like) {
    rbl_skin *skin = rbl_resize(heap, NULL, sizeof *skin + vertex_bytes(like) + corner_bytes(like));
    *skin = *like;
    skin->vertices = (rbl_skin_vertex *)(skin + 1);
    skin->corners = (const uint32_t *)(skin->vertices + skin->vertex_count);
    return skin;
}

rbl_skin *rbl_skin_copy(rbl_heap *heap, const rbl_skin *skin) {
    rbl_skin *copy = rbl_skin_allocate(heap, skin);
    memcpy((void *)copy->vertices, skin->vertices, vertex_bytes(skin));
    memcpy((void *)copy->corners, skin->corners, corner_bytes(skin));
    return copy;
}

bool rbl_skin_check(const rbl_skin *skin, rbl_error *error) {
    if (!rbl_check_count("the number of a skin's triangles", skin->triangle_count, 1, MOST_TRIANGLES,
                         error) ||
        !rbl_check_count("the number of a skin's vertices", skin->vertex_count, 1, 3 * MOST_TRIANGLES, error))
        return false;
    for (uint32_t i = 0; i < 3 * skin->triangle_count; i++)
        if (!rbl_check_count("a skin's corner", skin->corners[i], 0, skin->vertex_count - 1, error))
            return false;
    for (uint32_t i = 0; i < skin->vertex_count; i++)
        if (!rbl_check_point("a skin's vertex", skin->vertices[i].position, error) ||
            !rbl_check_vector("a skin's normal", skin->vertices[i].normal, 2, "", error))
            return false;
    return true;
}

rbl_bounds rbl_skin_bounds(const rbl_skin *skin, rbl_pose pose) {
    rbl_mat3 rotation = rbl_mat3_from_quat(pose.rotation);
    rbl_bounds bounds = RBL_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < skin->vertex_count; i++)
        bounds = rbl_bounds_include(bounds, rbl_mat3_apply(rotation, skin->vertices[i].position));
    return (rbl_bounds){rbl_add(bounds.min, pose.position), rbl_add(bounds.max, pose.position)};
}

bool rbl_skin_meets_line(const rbl_skin *skin, rbl_vec3 from, rbl_vec3 direction, float *distance,
                         rbl_vec3 *normal) {
    float nearest = FLT_MAX;
    for (const uint32_t *corner = skin->corners; corner < skin->corners + 3 * (size_t)skin->triangle_count;
         corner += 3) {
        rbl_vec3 at[3];
        for (int i = 0; i < 3; i++) at[i] = rbl_sub(skin->vertices[corner[i]].position, from);
        bool is_inside = true;
        for (int i = 0; i < 3; i++) is_inside &= rbl_dot(rbl_cross(at[i], at[(i + 1) % 3]), direction) <= 0;
        if (!is_inside) continue;
        rbl_vec3 facing = rbl_normalize(rbl_cross(rbl_sub(at[1], at[0]), rbl_sub(at[2], at[0])));
        float rate = rbl_dot(facing, direction);
        if (rate >= 0) continue;
        float away = rbl_dot(facing, at[0]) / rate;
        if (fabsf(away) >= nearest) continue;
        nearest = fabsf(away);
        *distance = away;
        *normal = facing;
    }
    return nearest < FLT_MAX;
}
