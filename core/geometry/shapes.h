/// Making polytopes. Each one returned is a single block of the heap, for rbl_free.
#pragma once

#include "core/base/heap.h"
#include "rubble/error.h"
#include "rubble/polytope.h"

/// These three are centred on the origin. A cylinder stands along y. The facets of a cylinder or sphere
/// touch the true surface from outside, and one faces each way along each axis, so that they rest and bond
/// at their radius.
rbl_polytope *rbl_shape_box(rbl_heap *heap, rbl_vec3 size);
rbl_polytope *rbl_shape_cylinder(rbl_heap *heap, float radius, float height);
rbl_polytope *rbl_shape_sphere(rbl_heap *heap, float radius);

/// The convex hull of finite points, with faces that lie in one plane merged. Fails if the points are flat
/// or make more than RBL_MAX_HULL_VERTICES corners.
rbl_polytope *rbl_shape_hull(rbl_heap *heap, const rbl_vec3 *points, uint32_t count, rbl_error *error);

rbl_polytope *rbl_polytope_copy(rbl_heap *heap, const rbl_polytope *shape);

/// For jobs, which cannot allocate: the bytes that a copy needs (a multiple of 8), and a copy made in them.
size_t rbl_polytope_bytes(const rbl_polytope *shape);
rbl_polytope *rbl_polytope_copy_into(void *memory, const rbl_polytope *shape);

/// Makes one in that much memory with the counts of `like`, and leaves its arrays to be filled in.
rbl_polytope *rbl_polytope_lay_out(void *memory, const rbl_polytope *like);

/// Takes every point p of a copy to `matrix p + offset`. The matrix must have a positive determinant.
void rbl_polytope_transform(rbl_polytope *copy, rbl_mat3 matrix, rbl_vec3 offset);
