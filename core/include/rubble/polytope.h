/// The one shape that Rubble knows: a closed convex polytope, which may stand for a round solid.
#pragma once

#include <stdint.h>

#include "rubble/vector.h"

#ifdef __cplusplus
extern "C" {
#endif

/// What made a face. A tag of 0 or more marks a cut through the inside of a part.
enum {
    RBL_FACE_FLAT = -1,   ///< A flat side of the part as built.
    RBL_FACE_CURVED = -2, ///< A facet that stands for part of a round surface.
};

typedef struct {
    rbl_plane plane;
    uint16_t first, count; ///< Its corners are `corners[first]` onward, anticlockwise from outside.
    int32_t tag;           ///< RBL_FACE_*, or for a cut the index of the Voronoi site across it.
} rbl_face;

/// A sphere, capsule or cylinder: a stretch of the y axis about the origin, grown by a ball or by a disc that
/// lies square to it. One radius at most is above 0. Metres.
typedef struct {
    float half_length; ///< 0 for a sphere.
    float ball_radius, disc_radius;
} rbl_round;

/// Every face has three corners or more, and every edge is used exactly once in each direction.
typedef struct {
    const rbl_vec3 *vertices;
    const rbl_face *faces;
    const uint16_t *corners; ///< Indices into `vertices`.
    uint16_t vertex_count, face_count, corner_count;

    /// All zeros, or the solid that it truly is. Its facets then touch that from outside, and serve only for
    /// bonding and cutting. What is cut from it is not round.
    rbl_round round;
    /// The share by which the facets of the round solid that it is, or was cut from, hold more than that
    /// solid. Its volume is taken to be that much less than its faces hold, so that cutting adds no mass.
    float excess;
} rbl_polytope;

/// The tightest box around a polytope that stands at `pose`.
rbl_bounds rbl_polytope_bounds(const rbl_polytope *shape, rbl_pose pose);

#ifdef __cplusplus
}
#endif
