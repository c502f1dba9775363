/// Rods as triangles: the links of lattices, coloured from end to end by the energy at their points, and the
/// rigging of constraints.
#pragma once

#include "render-headless/gl/batch.h"
#include "render-headless/scene.h"

/// Holds a rod.
rbl_bounds strut_bounds(const rbl_vec3 ends[2], float thickness);

void strut_draw(batch *to, const scene *from, const item *strut);

/// Adds positions only.
void strut_cast(batch *to, const scene *from, const item *strut);
