/// Making polytopes. Each one returned is a single block of the heap, for rbl_free.
#pragma once

#include "core/base/heap.h"
#include "rubble/error.h"
#include "rubble/polytope.h"

/// These four are centred on the origin. A cylinder or capsule stands along y, and its height is overall. A
/// facet of a round shape faces each way along each axis, so that it bonds at its radius.
rbl_polytope *rbl_shape_box(rbl_heap *heap, rbl_vec3 size);
rbl_polytope *rbl_shape_cylinder(rbl_heap *heap, float radius, float height);
rbl_polytope *rbl_shape_capsule(rbl_heap *heap, float radius, float height);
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
/// A round shape is left as its facets.
void rbl_polytope_transform(rbl_polytope *copy, rbl_mat3 matrix, rbl_vec3 offset);
