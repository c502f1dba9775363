#include "render-headless/rigging.h"

#include "rubble/maths.h"

enum { SLACK_ROPE_RODS = 12, RODS_PER_COIL = 6, FITTING_RODS = 3 };

static const rbl_color ROPE_COLOR = 0x8a6d43, METAL_COLOR = 0x4a4e55;

// Metres.
static const float ROPE_THICKNESS = 0.03f, LEAST_SLACK = 0.002f;
static const float WIRE_THICKNESS = 0.012f, COIL_RADIUS = 0.045f;
static const float BRACKET_THICKNESS = 0.02f, PIN_THICKNESS = 0.035f, PIN_LENGTH = 0.12f;

uint32_t rigging_rod_count(const rbl_constraint_info *constraint) {
    if (constraint->broken) return 0;
    if (constraint->type == RBL_CONSTRAINT_SPRING) return MOST_RIGGING_RODS;
    if (constraint->type != RBL_CONSTRAINT_ROPE) return FITTING_RODS;
    return constraint->length - constraint->value > LEAST_SLACK ? SLACK_ROPE_RODS : 1;
}

/// A slack rope is a parabola. It sags by d where (length^2 - span^2) = 16 d^2 / 3, which is exact for a
/// shallow one.
static rbl_vec3 point_of_rope(const rbl_constraint_info *rope, float share) {
    float sag = sqrtf(rbl_max(rope->length * rope->length - rope->value * rope->value, 0) * 3 / 16);
    rbl_vec3 point = rbl_lerp(rope->ends[0], rope->ends[1], share);
    point.y -= 4 * sag * share * (1 - share);
    return point;
}

static rbl_vec3 point_of_coil(const rbl_constraint_info *spring, uint32_t index) {
    rbl_vec3 point = rbl_lerp(spring->ends[0], spring->ends[1], (float)index / MOST_RIGGING_RODS);
    if (index == 0 || index == MOST_RIGGING_RODS) return point;
    rbl_vec3 along = rbl_normalize(rbl_sub(spring->ends[1], spring->ends[0]));
    rbl_quat turn = rbl_quat_from_axis(along, RBL_TAU_F * (float)(index % RODS_PER_COIL) / RODS_PER_COIL);
    return rbl_add_scaled(point, rbl_rotate(turn, rbl_perpendicular(along)), COIL_RADIUS);
}

static rigging_rod rod_of_fitting(const rbl_constraint_info *fitting, uint32_t index) {
    if (index < 2)
        return (rigging_rod){{fitting->ends[index], fitting->grips[index]}, BRACKET_THICKNESS, METAL_COLOR};
    // A slider's pin is its rail, and reaches from one end to the other. A ball's and a weld's are as long as
    // they are thick.
    rbl_vec3 half = rbl_scale(fitting->axis, PIN_LENGTH / 2);
    if (rbl_length(half) == 0) half = rbl_vec(0, PIN_THICKNESS / 4, 0);
    if (fitting->type == RBL_CONSTRAINT_SLIDER && fitting->value < 0) half = rbl_negate(half);
    return (rigging_rod){
        {rbl_add(fitting->ends[0], half), rbl_sub(fitting->ends[1], half)}, PIN_THICKNESS, METAL_COLOR};
}

rigging_rod rigging_rod_at(const rbl_constraint_info *constraint, uint32_t index) {
    if (constraint->type == RBL_CONSTRAINT_SPRING)
        return (rigging_rod){{point_of_coil(constraint, index), point_of_coil(constraint, index + 1)},
                             WIRE_THICKNESS,
                             METAL_COLOR};
    if (constraint->type != RBL_CONSTRAINT_ROPE) return rod_of_fitting(constraint, index);
    float each = 1 / (float)rigging_rod_count(constraint);
    return (rigging_rod){{point_of_rope(constraint, (float)index * each),
                          point_of_rope(constraint, (float)(index + 1) * each)},
                         ROPE_THICKNESS,
                         ROPE_COLOR};
}
