#include "core/systems/soil/footing.h"

#include "rubble/maths.h"

/// The share of its stiffness that ground keeps past its bearing pressure, so that sinking always ends.
static const double YIELDED_STIFFNESS = 0.1;

/// The share of its damping that a point keeps off the ground, so that a footing on one edge has a speed.
static const double LIFTED_DAMPING = 1e-4;

static const double MOST_TILT = RBL_PI / 6;

double rbl_footing_travel(const rbl_footing *footing, rbl_dvec3 sinking) {
    return fabs(sinking.x) + footing->reach * sqrt(sinking.y * sinking.y + sinking.z * sinking.z);
}

double rbl_footing_tilt(const rbl_footing *footing) {
    return rbl_atan2(sqrt(footing->sinking.y * footing->sinking.y + footing->sinking.z * footing->sinking.z),
                     1);
}

rbl_vec3 rbl_footing_lean(const rbl_footing *footing) {
    return rbl_normalize(rbl_vec((float)footing->sinking.y, 0, (float)footing->sinking.z));
}

static rbl_quat turn_of(const rbl_footing *footing) {
    rbl_vec3 axis = rbl_cross(rbl_vec(0, 1, 0), rbl_footing_lean(footing));
    return rbl_dot(axis, axis) > 0 ? rbl_quat_from_axis(axis, (float)rbl_footing_tilt(footing))
                                   : RBL_QUAT_IDENTITY;
}

rbl_pose rbl_footing_shift(const rbl_footing *footing) {
    rbl_quat turn = turn_of(footing);
    rbl_vec3 sunk = rbl_sub(footing->pivot, rbl_vec(0, (float)footing->sinking.x, 0));
    return (rbl_pose){rbl_sub(sunk, rbl_rotate(turn, footing->pivot)), turn};
}

/// Tilting carries the weight outward, which tilts it further.
static rbl_dvec3 load_of(const rbl_footing *footing) {
    rbl_vec3 arm = rbl_rotate(turn_of(footing), footing->mass_center);
    return rbl_dadd_scaled(footing->carried, (rbl_dvec3){1, arm.x, arm.z}, footing->weight);
}

static rbl_dvec3 arm_of(const rbl_sole_point *point) { return (rbl_dvec3){1, point->x, point->z}; }

static double pressure_at(const rbl_material_soil *soil, double depth) {
    double elastic = soil->subgrade * rbl_dmax(depth, 0);
    if (soil->bearing == 0 || elastic <= soil->bearing) return elastic;
    return soil->bearing + YIELDED_STIFFNESS * (elastic - soil->bearing);
}

rbl_dvec3 rbl_footing_shortfall(const rbl_footing *footing, const rbl_material_soil *soil) {
    rbl_assert(footing->sole.count > 0 && soil->subgrade > 0);
    rbl_dvec3 unborne = load_of(footing), stiffness[3] = {{0}};
    for (uint32_t i = 0; i < footing->sole.count; i++) {
        const rbl_sole_point *point = &footing->sole.items[i];
        rbl_dvec3 arm = arm_of(point);
        double depth = rbl_ddot(arm, footing->sinking);
        double spring = (double)soil->subgrade * point->area * (depth < 0 ? LIFTED_DAMPING : 1);
        unborne = rbl_dadd_scaled(unborne, arm, -pressure_at(soil, depth) * point->area);
        stiffness[0] = rbl_dadd_scaled(stiffness[0], arm, spring);
        stiffness[1] = rbl_dadd_scaled(stiffness[1], arm, spring * arm.y);
        stiffness[2] = rbl_dadd_scaled(stiffness[2], arm, spring * arm.z);
    }
    rbl_dvec3 x = rbl_dcross(stiffness[1], stiffness[2]), y = rbl_dcross(stiffness[2], stiffness[0]),
              z = rbl_dcross(stiffness[0], stiffness[1]);
    double determinant = rbl_ddot(x, stiffness[0]);
    if (determinant <= 0) return (rbl_dvec3){0};
    return rbl_dscale((rbl_dvec3){rbl_ddot(x, unborne), rbl_ddot(y, unborne), rbl_ddot(z, unborne)},
                      1 / determinant);
}

bool rbl_footing_topples(const rbl_footing *footing) {
    rbl_vec3 lean = rbl_footing_lean(footing);
    rbl_dvec3 load = load_of(footing);
    float edge = -FLT_MAX;
    for (uint32_t i = 0; i < footing->sole.count; i++)
        edge = rbl_max(edge, footing->sole.items[i].x * lean.x + footing->sole.items[i].z * lean.z);
    return load.y * lean.x + load.z * lean.z > load.x * edge || rbl_footing_tilt(footing) > MOST_TILT;
}

double rbl_footing_deepest(const rbl_footing *footing) {
    double deepest = 0;
    for (uint32_t i = 0; i < footing->sole.count; i++)
        deepest = rbl_dmax(deepest, rbl_ddot(arm_of(&footing->sole.items[i]), footing->sinking));
    return deepest;
}
