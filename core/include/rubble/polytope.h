/// The one shape that Rubble knows: a closed convex polytope.
#pragma once

#include <stdint.h>

#include "rubble/vector.h"

#ifdef __cplusplus
extern "C" {
#endif

/// What made a face. A tag of 0 or more marks a cut through the inside of a part.
enum {
    RBL_FACE_FLAT = -1,   ///< A flat side of the part as built.
    RBL_FACE_CURVED = -2, ///< A facet that stands for part of a sphere or of a cylinder's side.
};

typedef struct {
    rbl_plane plane;
    uint16_t first, count; ///< Its corners are `corners[first]` onward, anticlockwise from outside.
    int32_t tag;           ///< RBL_FACE_*, or for a cut the index of the Voronoi site across it.
} rbl_face;

/// Every face has three corners or more, and every edge is used exactly once in each direction.
typedef struct {
    const rbl_vec3 *vertices;
    const rbl_face *faces;
    const uint16_t *corners; ///< Indices into `vertices`.
    uint16_t vertex_count, face_count, corner_count;
} rbl_polytope;

/// The tightest box around a polytope that stands at `pose`.
rbl_bounds rbl_polytope_bounds(const rbl_polytope *shape, rbl_pose pose);

#ifdef __cplusplus
}
#endif
