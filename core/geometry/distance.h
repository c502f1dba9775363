/// How far apart two convex solids are, and where one that moves in a straight line first meets the other.
#pragma once

#include "rubble/polytope.h"

/// The convex hull of some points, grown by a disc and then by a ball. So a sphere is one point with a
/// radius, a capsule is two, and a cylinder is two with a disc.
typedef struct {
    const rbl_vec3 *points; ///< In its own space.
    uint32_t count;         ///< 1 or more.
    rbl_pose pose;
    float radius;
    float disc_radius; ///< The disc lies square to its own y.
    float half_length; ///< Each point is drawn out this far both ways along its own y.
} rbl_rounded_hull;

/// The solid that a polytope stands for. It borrows the polytope's memory.
rbl_rounded_hull rbl_rounded_hull_of(const rbl_polytope *shape, rbl_pose pose);

/// A box, whose corners are kept in `corners`.
rbl_rounded_hull rbl_rounded_box(rbl_bounds box, rbl_pose pose, rbl_vec3 corners[8]);

rbl_bounds rbl_rounded_hull_bounds(const rbl_rounded_hull *hull);

/// Its point that is farthest along a unit direction. Both are in world space.
rbl_vec3 rbl_rounded_hull_farthest(const rbl_rounded_hull *hull, rbl_vec3 direction);

typedef struct {
    /// Metres. In an overlap it is negative, but never by more than the sum of the two radii.
    float distance;
    rbl_vec3 point;  ///< Of the second, nearest to the first.
    rbl_vec3 normal; ///< From the second toward the first. Zero if they overlap by that whole sum.
} rbl_separation;

rbl_separation rbl_separation_of(const rbl_rounded_hull *a, const rbl_rounded_hull *b);

/// Moves `a` along a unit direction, and returns whether it meets `b` within `reach`. The `distance` of the
/// result is then how far it went. If they overlap from the start that is 0, and the normal faces the way.
///
/// To graze `b` by less than half of the sum of the radii, and less than RBL_SWEEP_GRAZE, is not to meet it.
/// So a ball slides over a floor that it rests on, and over the seams in that.
bool rbl_sweep_hull(const rbl_rounded_hull *a, rbl_vec3 direction, float reach, const rbl_rounded_hull *b,
                    rbl_separation *met);

#define RBL_SWEEP_GRAZE 1e-4f ///< Metres.
