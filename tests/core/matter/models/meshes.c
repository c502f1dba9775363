#include "tests/core/matter/models/meshes.h"

#include <assert.h>

#include "rubble/maths.h"

enum { MOST_CUBES_ACROSS = 12 };

static void add_triangle(test_mesh *mesh, rbl_vec3 a, rbl_vec3 b, rbl_vec3 c) {
    assert(mesh->count < MESH_MOST_TRIANGLES);
    const rbl_vec3 corners[] = {a, b, c};
    uint32_t first = 3 * mesh->count;
    for (uint32_t k = 0; k < 3; k++)
        mesh->vertices[first + k] =
            (rbl_mesh_vertex){corners[k], .color = {1, 1, 1}, corners[k].x, corners[k].z};
    mesh->triangles[mesh->count++] = (rbl_mesh_triangle){{first, first + 1, first + 2}, 0};
}

void mesh_add_quad(test_mesh *mesh, rbl_vec3 a, rbl_vec3 b, rbl_vec3 c, rbl_vec3 d) {
    add_triangle(mesh, a, b, c);
    add_triangle(mesh, a, c, d);
}

void mesh_add_box(test_mesh *mesh, rbl_vec3 min, rbl_vec3 max, unsigned left_out) {
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    rbl_vec3 p[8];
    for (int i = 0; i < 8; i++)
        p[i] = rbl_vec(i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z);
    for (int i = 0; i < 6; i++)
        if (!(left_out >> i & 1))
            mesh_add_quad(mesh, p[faces[i][0]], p[faces[i][1]], p[faces[i][2]], p[faces[i][3]]);
}

bool cubes_hold(const char *picture, int x, int y, int z) {
    for (int at[3] = {0}; *picture; picture++) {
        if (*picture == '#' && at[0] == x && at[1] == y && at[2] == z) return true;
        at[0]++;
        if (*picture == ' ') at[0] = 0, at[2]++;
        if (*picture == '/') at[0] = at[2] = 0, at[1]++;
    }
    return false;
}

void mesh_add_cubes(test_mesh *mesh, const char *picture, unsigned left_out_at_floor) {
    static const int steps[6][3] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
    for (int i = 0; i < MOST_CUBES_ACROSS * MOST_CUBES_ACROSS * MOST_CUBES_ACROSS; i++) {
        int x = i % MOST_CUBES_ACROSS, y = i / MOST_CUBES_ACROSS % MOST_CUBES_ACROSS,
            z = i / MOST_CUBES_ACROSS / MOST_CUBES_ACROSS;
        if (!cubes_hold(picture, x, y, z)) continue;
        unsigned hidden = y == 0 ? left_out_at_floor : 0;
        for (int k = 0; k < 6; k++)
            hidden |= (unsigned)cubes_hold(picture, x + steps[k][0], y + steps[k][1], z + steps[k][2]) << k;
        rbl_vec3 min = {(float)x, (float)y, (float)z};
        mesh_add_box(mesh, min, rbl_add(min, rbl_vec(1, 1, 1)), hidden);
    }
}

static rbl_vec3 turned(const float point[2], uint32_t step, uint32_t steps) {
    double angle = 2 * RBL_PI * (step % steps) / steps;
    return rbl_vec(point[0] * (float)rbl_cos(angle), point[1], point[0] * (float)rbl_sin(angle));
}

void mesh_add_lathe(test_mesh *mesh, const float (*outline)[2], uint32_t count, uint32_t steps) {
    for (uint32_t i = 1; i < count; i++)
        for (uint32_t k = 0; k < steps; k++)
            mesh_add_quad(mesh, turned(outline[i - 1], k, steps), turned(outline[i], k, steps),
                          turned(outline[i], k + 1, steps), turned(outline[i - 1], k + 1, steps));
}

void mesh_flip(test_mesh *mesh, uint32_t triangle) {
    uint32_t *corners = mesh->triangles[triangle].corners, second = corners[1];
    corners[1] = corners[2];
    corners[2] = second;
}
