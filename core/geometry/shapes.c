#include "core/geometry/shapes.h"

#include <string.h>

#include "core/base/array.h"
#include "core/geometry/round.h"
#include "rubble/maths.h"

enum {
    CYLINDER_SIDES = 24,
    SPHERE_SIDES = 16, ///< Around the equator, and around a circle through the poles.
    SPHERE_RINGS = SPHERE_SIDES / 2,
    MAX_LATHE_VERTICES = SPHERE_SIDES * SPHERE_RINGS,
};

size_t rbl_polytope_bytes(const rbl_polytope *shape) {
    size_t bytes = sizeof *shape + shape->vertex_count * sizeof(rbl_vec3) +
                   shape->face_count * sizeof(rbl_face) + shape->corner_count * sizeof(uint16_t);
    return (bytes + 7) / 8 * 8;
}

rbl_polytope *rbl_polytope_lay_out(void *memory, const rbl_polytope *like) {
    rbl_assert((uintptr_t)memory % _Alignof(rbl_polytope) == 0);
    rbl_polytope *shape = memory;
    *shape = *like;
    shape->vertices = (rbl_vec3 *)(shape + 1);
    shape->faces = (const rbl_face *)(shape->vertices + shape->vertex_count);
    shape->corners = (const uint16_t *)(shape->faces + shape->face_count);
    return shape;
}

rbl_polytope *rbl_polytope_copy_into(void *memory, const rbl_polytope *shape) {
    rbl_polytope *copy = rbl_polytope_lay_out(memory, shape);
    memcpy((void *)copy->vertices, shape->vertices, shape->vertex_count * sizeof *shape->vertices);
    memcpy((void *)copy->faces, shape->faces, shape->face_count * sizeof *shape->faces);
    memcpy((void *)copy->corners, shape->corners, shape->corner_count * sizeof *shape->corners);
    return copy;
}

rbl_polytope *rbl_polytope_copy(rbl_heap *heap, const rbl_polytope *shape) {
    return rbl_polytope_copy_into(rbl_alloc(heap, rbl_polytope_bytes(shape)), shape);
}

static rbl_dvec3 combine(const rbl_dvec3 columns[3], rbl_vec3 v) {
    return rbl_dadd(rbl_dadd(rbl_dscale(columns[0], v.x), rbl_dscale(columns[1], v.y)),
                    rbl_dscale(columns[2], v.z));
}

void rbl_polytope_transform(rbl_polytope *copy, rbl_mat3 matrix, rbl_vec3 offset) {
    rbl_dvec3 columns[3] = {rbl_widen(matrix.x), rbl_widen(matrix.y), rbl_widen(matrix.z)};
    copy->round = (rbl_round){0};
    rbl_vec3 *vertices = (rbl_vec3 *)copy->vertices;
    for (uint32_t i = 0; i < copy->vertex_count; i++)
        vertices[i] = rbl_narrow(rbl_dadd(combine(columns, vertices[i]), rbl_widen(offset)));

    rbl_dvec3 cofactors[3] = {rbl_dcross(columns[1], columns[2]), rbl_dcross(columns[2], columns[0]),
                              rbl_dcross(columns[0], columns[1])};
    double determinant = rbl_ddot(columns[0], cofactors[0]);
    rbl_assert(determinant > 0);
    rbl_face *faces = (rbl_face *)copy->faces;
    for (uint32_t i = 0; i < copy->face_count; i++) {
        rbl_dvec3 normal = combine(cofactors, faces[i].plane.normal);
        double to_unit = 1 / rbl_dlength(normal);
        double reach = faces[i].plane.offset * determinant + rbl_ddot(normal, rbl_widen(offset));
        faces[i].plane = (rbl_plane){rbl_narrow(rbl_dscale(normal, to_unit)), (float)(reach * to_unit)};
    }
}

rbl_polytope *rbl_shape_box(rbl_heap *heap, rbl_vec3 size) {
    rbl_assert(size.x > 0 && size.y > 0 && size.z > 0);
    // Bits 0, 1 and 2 of a vertex's index say whether it is on the high side in x, y and z.
    static const uint16_t corners[] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4,
                                       2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
    static const rbl_vec3 normals[] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
    rbl_vec3 half = rbl_scale(size, 0.5f), vertices[8];
    rbl_face faces[6];
    for (int i = 0; i < 8; i++)
        vertices[i] = rbl_vec(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
    for (int i = 0; i < 6; i++)
        faces[i] =
            (rbl_face){{normals[i], fabsf(rbl_dot(normals[i], half))}, (uint16_t)(4 * i), 4, RBL_FACE_FLAT};
    return rbl_polytope_copy(
        heap, &(rbl_polytope){vertices, faces, corners, 8, 6, .corner_count = RBL_COUNT_OF(corners)});
}

/// A regular polygon around the unit circle, with a side facing each way along x and y.
typedef struct {
    uint32_t sides;
    rbl_dvec3 normals[CYLINDER_SIDES]; ///< Anticlockwise from x.
    rbl_dvec3 corners[CYLINDER_SIDES]; ///< Each follows the side of the same index.
} polygon;

static polygon polygon_around_circle(uint32_t sides) {
    rbl_assert(sides % 4 == 0 && sides <= CYLINDER_SIDES);
    polygon result = {.sides = sides};
    uint32_t quarter = sides / 4;
    for (uint32_t i = 0; i < quarter; i++) {
        double angle = 2 * RBL_PI * i / sides;
        result.normals[i] = (rbl_dvec3){rbl_cos(angle), rbl_sin(angle), 0};
    }
    for (uint32_t i = quarter; i < sides; i++) // Quarter turns are exact.
        result.normals[i] = (rbl_dvec3){-result.normals[i - quarter].y, result.normals[i - quarter].x, 0};
    for (uint32_t i = 0; i < sides; i++) {
        rbl_dvec3 a = result.normals[i], b = result.normals[(i + 1) % sides];
        result.corners[i] = rbl_dscale(rbl_dadd(a, b), 1 / (1 + rbl_ddot(a, b)));
    }
    return result;
}

/// A corner of the outline of a solid of revolution, with x outward and y up.
typedef struct {
    rbl_dvec3 point;
    rbl_dvec3 normal; ///< Of the side that leads up to it.
} ring;

/// Each two rings bound a frustum.
static double lathe_volume(const polygon *around, const ring *rings, uint32_t ring_count) {
    double sum = 0, unit_area = around->sides * around->corners[0].y;
    for (uint32_t r = 1; r < ring_count; r++) {
        rbl_dvec3 low = rings[r - 1].point, high = rings[r].point;
        sum += (high.y - low.y) * (low.x * low.x + low.x * high.x + high.x * high.x);
    }
    return unit_area * sum / 3;
}

/// Turns an outline, given from the bottom up, about y.
static rbl_polytope *lathe(rbl_heap *heap, const polygon *around, const ring *rings, uint32_t ring_count,
                           rbl_round round) {
    int32_t end_tag = round.disc_radius > 0 ? RBL_FACE_FLAT : RBL_FACE_CURVED;
    rbl_assert(ring_count >= 2 && ring_count * around->sides <= MAX_LATHE_VERTICES);
    rbl_vec3 vertices[MAX_LATHE_VERTICES];
    rbl_face faces[MAX_LATHE_VERTICES];
    uint16_t corners[4 * MAX_LATHE_VERTICES];
    rbl_polytope shape = {vertices, faces, corners, .round = round};
    uint32_t sides = around->sides, top = ring_count - 1;
    for (uint32_t r = 0; r < ring_count; r++) {
        rbl_dvec3 point = rings[r].point, slope = rings[r].normal;
        for (uint32_t i = 0; i < sides; i++) {
            rbl_dvec3 corner = rbl_dscale(around->corners[i], point.x),
                      out = rbl_dscale(around->normals[i], slope.x);
            vertices[shape.vertex_count++] = rbl_narrow((rbl_dvec3){corner.x, point.y, corner.y});
            if (r == 0) continue;
            rbl_plane plane = {rbl_narrow((rbl_dvec3){out.x, slope.y, out.y}), (float)rbl_ddot(slope, point)};
            faces[shape.face_count++] = (rbl_face){plane, shape.corner_count, 4, RBL_FACE_CURVED};
            uint32_t here = r * sides + i, before = r * sides + (i + sides - 1) % sides;
            const uint32_t quad[] = {before, here, here - sides, before - sides};
            for (int k = 0; k < 4; k++) corners[shape.corner_count++] = (uint16_t)quad[k];
        }
    }
    for (int is_top = 0; is_top < 2; is_top++) {
        rbl_plane plane = {{0, is_top ? 1 : -1, 0}, (float)rings[top].point.y};
        faces[shape.face_count++] = (rbl_face){plane, shape.corner_count, (uint16_t)sides, end_tag};
        for (uint32_t i = 0; i < sides; i++)
            corners[shape.corner_count++] = (uint16_t)(is_top ? shape.vertex_count - 1u - i : i);
    }
    shape.excess = (float)(lathe_volume(around, rings, ring_count) / rbl_round_mass(round).volume - 1);
    return rbl_polytope_copy(heap, &shape);
}

rbl_polytope *rbl_shape_cylinder(rbl_heap *heap, float radius, float height) {
    rbl_assert(radius > 0 && height > 0);
    polygon around = polygon_around_circle(CYLINDER_SIDES);
    const ring rings[] = {{{radius, -height / 2, 0}, {0, -1, 0}}, {{radius, height / 2, 0}, {1, 0, 0}}};
    return lathe(heap, &around, rings, RBL_COUNT_OF(rings), (rbl_round){height / 2, .disc_radius = radius});
}

rbl_polytope *rbl_shape_capsule(rbl_heap *heap, float radius, float height) {
    rbl_assert(radius > 0 && height >= 2 * radius);
    rbl_round round = {height / 2 - radius, .ball_radius = radius};
    polygon around = polygon_around_circle(SPHERE_SIDES);
    ring rings[SPHERE_RINGS];
    for (uint32_t r = 0; r < SPHERE_RINGS; r++) {
        uint32_t side = (r + 3 * SPHERE_SIDES / 4) % SPHERE_SIDES; // From the one that faces down.
        rings[r] = (ring){rbl_dscale(around.corners[side], radius), around.normals[side]};
        rings[r].point.y += r < SPHERE_RINGS / 2 ? -round.half_length : round.half_length;
    }
    return lathe(heap, &around, rings, SPHERE_RINGS, round);
}

rbl_polytope *rbl_shape_sphere(rbl_heap *heap, float radius) {
    return rbl_shape_capsule(heap, radius, 2 * radius);
}
