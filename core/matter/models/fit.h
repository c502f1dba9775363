/// The hull of a lump, and how far it strays from the piece.
#pragma once

#include "core/matter/models/piece.h"

/// Sets `hull` and `loss`. The hull is simplified, and is given some thickness if the points have none.
/// It is NULL if there are no points. They are used up.
void rbl_lump_wrap(rbl_heap *heap, rbl_lump *lump, rbl_points *points);

/// Sets `excess` and `worst`. It stops looking once the excess is over `enough`.
void rbl_lump_measure(rbl_lump *lump, float enough);

/// The least width across any of its faces.
float rbl_hull_thickness(const rbl_polytope *hull);

void rbl_points_add_hull(rbl_heap *heap, rbl_points *points, const rbl_polytope *hull);

/// Adds the corners of a cube that reaches `half` each way.
void rbl_points_add_cube(rbl_heap *heap, rbl_points *points, rbl_vec3 center, float half);
