/// A rigid footing on a Winkler bed: under each point of its sole are a spring and a damper, which push and
/// never pull. It takes the tilt as small, except in where the weight bears.
#pragma once

#include "core/geometry/precise.h"
#include "core/matter/parts/structure.h"

/// A share of the sole, at a level offset from the pivot. One with no area marks a corner.
typedef struct {
    float x, z, area;
} rbl_sole_point;

/// All zeros, and an object, is one that has not sunk. What it holds is in world space, as the object was
/// put.
typedef struct {
    uint32_t object;
    RBL_ARRAY(rbl_sole_point) sole;
    uint32_t grounded; ///< One of the parts that make the sole.
    bool has_pivot;
    rbl_vec3 pivot;       ///< The middle of the sole that it began with.
    rbl_vec3 middle;      ///< That of the sole that it has, from the pivot.
    rbl_vec3 mass_center; ///< Of the attached parts, from the pivot.
    double weight;        ///< Newtons, of those parts.
    float reach;          ///< Metres from the pivot to the farthest of all these.

    /// These two hold a value at the pivot, then one along x and one along z.
    rbl_dvec3 sinking; ///< Metres, and metres a metre.
    rbl_dvec3 carried; ///< What bodies press on it: newtons, and newton metres.
} rbl_footing;

/// Finds the sole and the weight of what is attached now.
void rbl_footing_survey(rbl_footing *footing, const rbl_structure *structure);

/// Finds what bodies press on it now.
void rbl_footing_weigh_bodies(rbl_footing *footing, const rbl_structure *structure);

/// The sinking that is still to come, if the ground stays as stiff as it is now. The dampers let it come at
/// this much in a settling time. The footing must have a sole.
rbl_dvec3 rbl_footing_shortfall(const rbl_footing *footing, const rbl_material_soil *soil);

/// About the most, in metres, that some sinking moves any of it.
double rbl_footing_travel(const rbl_footing *footing, rbl_dvec3 sinking);

/// Radians.
double rbl_footing_tilt(const rbl_footing *footing);

/// That it leans in: a level unit vector, or zero.
rbl_vec3 rbl_footing_lean(const rbl_footing *footing);

/// Whether its load has passed the edge of its sole, or it has tilted too far for the bed to mean anything.
bool rbl_footing_topples(const rbl_footing *footing);

/// Metres by which the lowest point of its sole has sunk.
double rbl_footing_deepest(const rbl_footing *footing);

/// From where things were put to where they have sunk.
rbl_pose rbl_footing_shift(const rbl_footing *footing);
