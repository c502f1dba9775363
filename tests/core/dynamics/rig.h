/// A solver with a few helpers for building scenes in it.
#pragma once

#include "core/dynamics/physics.h"
#include "core/geometry/round.h"
#include "core/geometry/shapes.h"
#include "rubble/maths.h"
#include "tests/support/polytope.h"

#define GRAVITY 9.81f
#define DENSITY 1000.0f

typedef struct {
    const rbl_polytope *shape;
    rbl_pose pose; ///< In its body.
    rbl_piece_id id;
} rig_piece;

typedef struct {
    rbl_heap heap;
    rbl_jobs *jobs;
    rbl_physics *physics;
    rbl_physics_def def;
    rbl_ground_def ground;
    rbl_random random;
    float rate;
    rbl_contact_material material;     ///< Of whatever is added next.
    float density;                     ///< Also of whatever is added next.
    RBL_ARRAY(rig_piece) pieces;       ///< By `user`.
    RBL_ARRAY(rbl_obstacle) obstacles; ///< By key. One that has been removed has no shape.
    RBL_ARRAY(rbl_impact) impacts;     ///< Of every step so far.
} rig;

/// Starts with flat ground, a friction of 0.5 and no restitution, at 60 Hz.
void rig_open(rig *r, uint32_t threads);
void rig_close(rig *r);

/// Starts again with nothing in it. The random stream carries on.
void rig_reset(rig *r);

/// Takes up changes to `def`, `ground` and `material`.
void rig_configure(rig *r);

/// No gravity and no ground.
void rig_space(rig *r);

/// Makes the ground a square height field.
void rig_field(rig *r, uint32_t samples, float cell, float (*height)(float x, float z));

int set_up_rig(void **state);
int tear_down_rig(void **state);
#define rig_test(function) cmocka_unit_test_setup_teardown(function, set_up_rig, tear_down_rig)

static inline rbl_pose at(float x, float y, float z) { return (rbl_pose){{x, y, z}, RBL_QUAT_IDENTITY}; }

static inline rbl_pose turned(rbl_pose pose, float x, float y, float z) {
    return (rbl_pose){pose.position, rbl_quat_from_degrees(rbl_vec(x, y, z))};
}

const rbl_polytope *box(rig *r, float x, float y, float z);

/// The hull of random points in a box of this size.
const rbl_polytope *rock(rig *r, rbl_vec3 size);

rbl_piece_def make_piece(rig *r, const rbl_polytope *shape, rbl_pose pose);
rbl_body_id add_compound(rig *r, const rbl_piece_def *pieces, uint32_t count, rbl_pose pose);
rbl_body_id add_body(rig *r, const rbl_polytope *shape, rbl_pose pose);
rbl_body_id throw_body(rig *r, const rbl_polytope *shape, rbl_pose pose, rbl_vec3 velocity, rbl_vec3 spin);

/// Returns its key.
uint32_t add_obstacle(rig *r, const rbl_polytope *shape, rbl_pose pose);
void remove_obstacle(rig *r, uint32_t key);

/// Fails the test unless the solver's invariants hold.
void assert_valid(const rig *r);

/// Obstacles that have a velocity move by it.
void step(rig *r);
void run(rig *r, float seconds);

static inline rbl_body_state state_of(const rig *r, rbl_body_id body) {
    return rbl_physics_body(r->physics, body);
}

static inline float speed_of(const rig *r, rbl_body_id body) {
    return rbl_length(state_of(r, body).motion.velocity);
}

/// Kinetic and potential, of bodies 1 to `count`.
double energy_of(const rig *r, uint32_t count);

/// A vertex, or for a round shape the nearest point to that of its true surface.
static inline rbl_vec3 surface_point(const rbl_polytope *shape, uint32_t vertex) {
    return rbl_is_round(shape->round) ? rbl_polytope_nearest(shape, shape->vertices[vertex])
                                      : shape->vertices[vertex];
}

/// The least height over the ground of any vertex of a body.
float lowest_corner(const rig *r, rbl_body_id body);

/// Fails the test unless `low <= value <= high`.
#define assert_between(value, low, high) assert_near(value, ((low) + (high)) / 2.0, ((high) - (low)) / 2.0)
