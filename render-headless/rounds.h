/// Spheres, capsules and cylinders, with as many facets as it takes for them to look round.
#pragma once

#include "render-headless/figure.h"

enum { MOST_ROUND_SIDES = 96, MOST_ROUND_VERTICES = MOST_ROUND_SIDES * (MOST_ROUND_SIDES / 2 + 1) };

typedef struct {
    rbl_polytope shape;
    rbl_vec3 vertices[MOST_ROUND_VERTICES];
    rbl_face faces[MOST_ROUND_VERTICES];
    uint16_t corners[4 * MOST_ROUND_VERTICES];
} round_mesh;

/// If the figure is round, gives it a shape, kept in `mesh`, whose vertices are on its true surface.
void figure_round_off(figure *self, round_mesh *mesh);
