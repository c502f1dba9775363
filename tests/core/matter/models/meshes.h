/// Meshes with known shapes, and the faults that real files have.
#pragma once

#include "rubble/model.h"

enum { MESH_MOST_TRIANGLES = 4096 };

/// Each triangle has three vertices of its own.
typedef struct {
    rbl_mesh_vertex vertices[3 * MESH_MOST_TRIANGLES];
    rbl_mesh_triangle triangles[MESH_MOST_TRIANGLES];
    uint32_t count;
} test_mesh;

/// A bit for each face of a box.
enum { FACE_LEFT = 1, FACE_RIGHT = 2, FACE_BOTTOM = 4, FACE_TOP = 8, FACE_BACK = 16, FACE_FRONT = 32 };

void mesh_add_quad(test_mesh *mesh, rbl_vec3 a, rbl_vec3 b, rbl_vec3 c, rbl_vec3 d);
void mesh_add_box(test_mesh *mesh, rbl_vec3 min, rbl_vec3 max, unsigned left_out);

/// One surface round the unit cubes that are '#' in a picture. Rows run along x and end with ' '; each is
/// farther along z. Layers end with '/', and each is higher.
void mesh_add_cubes(test_mesh *mesh, const char *picture, unsigned left_out_at_floor);
bool cubes_hold(const char *picture, int x, int y, int z);

/// Turns an outline of (radius, height), anticlockwise for a solid, about the y axis.
void mesh_add_lathe(test_mesh *mesh, const float (*outline)[2], uint32_t count, uint32_t steps);

void mesh_flip(test_mesh *mesh, uint32_t triangle);
