/// The inside of a hollow part, and how high a liquid stands in it. All is in the part's own space, where a
/// level is a distance along the unit vector `up`.
#pragma once

#include "core/geometry/clip.h"

/// What is left of a shape when each face moves in by `wall`, or NULL. Valid until the clipper is next used.
const rbl_polytope *rbl_cavity_of(rbl_clipper *clipper, const rbl_polytope *shape, float wall);

typedef struct {
    double volume; ///< Under the level.
    double area;   ///< Of the surface.
} rbl_filling;

rbl_filling rbl_cavity_fill(const rbl_polytope *cavity, rbl_vec3 up, double level);

/// The level under which there is a volume. It is found sooner from a good guess.
double rbl_cavity_level(const rbl_polytope *cavity, rbl_vec3 up, double volume, double guess);
