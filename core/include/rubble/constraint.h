/// Constraints: hinges, sliders, ropes and the like, which tie a part to another or to the world and leave it
/// some freedom to move.
#pragma once

#include "rubble/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    RBL_CONSTRAINT_HINGE,  ///< Turns about `axis`.
    RBL_CONSTRAINT_SLIDER, ///< Moves along `axis`, and does not turn.
    RBL_CONSTRAINT_BALL,   ///< Turns any way about `position`.
    RBL_CONSTRAINT_WELD,   ///< Neither moves nor turns.
    RBL_CONSTRAINT_ROPE,   ///< Keeps its ends within `length` of each other.
    RBL_CONSTRAINT_SPRING, ///< Pulls and pushes its ends toward `length`.
} rbl_constraint_type;
extern const char *const rbl_constraint_type_names[];

/// Constraints count from 1 in order of creation, and zero is null. No id is used twice.
typedef struct {
    uint32_t index;
} rbl_constraint_id;

/// Points and the axis are in world space, as the parts stand now. What is measured along the axis is that of
/// `a` against `b`, from here: for a hinge in right-handed radians and newton metres, and for a slider in
/// metres and newtons. A field that the type has no use for must keep its default.
typedef struct {
    rbl_constraint_type type;
    rbl_part_id a, b;  ///< A null `b` is the world.
    rbl_vec3 position; ///< Of the anchor. For a rope or a spring, of its end on `a`.

    // A hinge or a slider
    rbl_vec3 axis;     ///< Of any length above 0.
    float low, high;   ///< Its limits, if `has_limits`.
    float friction;    ///< The load that it takes to move it. Default 0.
    float motor_speed; ///< Radians or metres a second.
    float motor_force; ///< The most that its motor can give. 0, the default, is no motor.

    // A rope or a spring
    rbl_vec3 to;     ///< Its end on `b`. It must be given, with `has_to`.
    float length;    ///< Metres, if `has_length`. Else the distance between its ends.
    float stiffness; ///< N/m, above 0 for a spring.
    float damping;   ///< N s/m of a spring. Default 0.

    float break_force, break_torque; ///< Newtons and newton metres. 0, the default, is no limit.
    bool has_limits, has_to, has_length;
} rbl_constraint_def;

rbl_constraint_def rbl_constraint_def_default(void);

/// Whether rbl_world_add_constraint would take these values, whatever the parts.
bool rbl_constraint_def_check(const rbl_constraint_def *def, rbl_error *error);

/// Ties two parts, in place of any bond between them. They still collide. If one has gone, the constraint is
/// broken from the start. It counts as built while the object of either takes parts. `id` may be NULL.
bool rbl_world_add_constraint(rbl_world *world, const rbl_constraint_def *def, rbl_constraint_id *id,
                              rbl_error *error);

/// Of a constraint that is broken, only `id` and `broken` are filled in.
typedef struct {
    rbl_constraint_id id;
    bool broken;
    rbl_constraint_type type;
    rbl_part_id a, b;  ///< The parts, or the pieces of them, that hold its ends now.
    rbl_vec3 ends[2];  ///< In world space.
    rbl_vec3 grips[2]; ///< The point of each part that is nearest to its end.
    rbl_vec3 axis;     ///< Of a hinge or a slider: a unit vector.
    rbl_vec3 force;    ///< Newtons on `a`, as the last step ended. A sleeper's stay as they were.
    rbl_vec3 torque;   ///< Newton metres on `a`, about its anchor.
    float value;       ///< A hinge's angle, a slider's travel, or the distance between the ends of any other.
    float length;      ///< Metres, of a rope or a spring.
} rbl_constraint_info;

/// An id that no constraint has had gives a broken one.
rbl_constraint_info rbl_world_constraint(const rbl_world *world, rbl_constraint_id id);

/// For drawing: lists the constraints in order, from index 0 to below the count. Some may be broken.
uint32_t rbl_world_constraint_count(const rbl_world *world);
rbl_constraint_info rbl_world_constraint_at(const rbl_world *world, uint32_t index);

#ifdef __cplusplus
}
#endif
