/// What the files of this folder do for each other. step.c puts them in order.
#pragma once

#include "core/dynamics/kernels.h"

// bodies.c

/// A zeroed piece, with its sweep and range.
uint32_t rbl_add_piece_record(rbl_physics *physics);

/// Frees a piece's pairs, its collider and its record.
void rbl_drop_piece_record(rbl_physics *physics, uint32_t piece);

/// Wakes every body, and has all pairs found afresh in the next step.
void rbl_forget_contacts(rbl_physics *physics);

// obstacles.c

/// The piece that stands for an obstacle, which is made when it is first asked for.
uint32_t rbl_obstacle_piece(rbl_physics *physics, uint32_t key);

/// Drops what is known of the obstacles, which may have moved untold. There must be no bodies.
void rbl_forget_obstacles(rbl_physics *physics);

/// Catches up with the obstacles that were added or are moving.
void rbl_refresh_obstacles(rbl_physics *physics);

/// Lets their pairs trust what they know again, once they have all been looked at.
void rbl_release_obstacles(rbl_physics *physics);

// loads.c

/// Notes that the loads on a piece may have changed, if it stands for an obstacle.
void rbl_note_load(rbl_physics *physics, uint32_t piece);

/// Turns those notes into the report of the call that is ending.
void rbl_report_loads(rbl_physics *physics);

// pairs.c

void rbl_add_pair(rbl_physics *physics, uint32_t a, uint32_t b);

void rbl_drop_pairs(rbl_physics *physics, uint32_t piece);

/// Starts or stops probing a piece's pairs, as it wakes or sleeps.
void rbl_probe_pairs(rbl_physics *physics, uint32_t piece);
void rbl_rest_pairs(rbl_physics *physics, uint32_t piece);

/// Brings every contact up to date, wakes what is hit, and lists the contacts to be solved.
void rbl_collide(rbl_physics *physics);

/// A walk over the manifolds of a piece or of a whole body.
typedef struct {
    const rbl_physics *physics;
    uint32_t next_piece, link;
    const rbl_manifold *manifold;
    uint32_t other; ///< The piece on the far side.
    float side;     ///< Times the manifold's normal or force, gives that toward or on the near side.
} rbl_walk;

rbl_walk rbl_walk_piece(const rbl_physics *physics, uint32_t piece);
rbl_walk rbl_walk_body(const rbl_physics *physics, rbl_body_id body);

/// Moves on to the next manifold, or to the first, and returns whether there was one.
bool rbl_walk_on(rbl_walk *walk);

static inline uint32_t rbl_link_next(const rbl_physics *physics, uint32_t link) {
    return physics->pairs.items[link / 2].next[link % 2];
}

/// The piece at the far end of a link.
static inline uint32_t rbl_link_other(const rbl_physics *physics, uint32_t link) {
    return physics->pairs.items[link / 2].pieces[1 - link % 2];
}

/// Newtons on the first piece, friction included.
static inline rbl_vec3 rbl_manifold_push(const rbl_manifold *m) {
    return rbl_add_scaled(m->drag, m->normal, rbl_manifold_force(m));
}

/// Whether the features that a manifold remembers are ones that its pair's colliders have.
bool rbl_has_features(const rbl_physics *physics, const rbl_manifold *manifold);

/// The greatest speed of approach among the points that will meet in this step, or 0.
float rbl_manifold_speed(const rbl_physics *physics, const rbl_manifold *manifold);

// search.c

/// Tells the tree of a piece's new box, and has its pairs searched for in the next step.
void rbl_roam(rbl_physics *physics, uint32_t piece);

/// Makes the new pairs of the pieces that have roamed.
void rbl_find_pairs(rbl_physics *physics);

// motion.c

/// What a step did to a body.
enum {
    RBL_BODY_ROAMED = 1,    ///< A piece has a new box.
    RBL_BODY_SURPRISED = 2, ///< A piece ended far from where it was expected to.
    RBL_BODY_DROWSY = 4,
    RBL_BODY_ESCAPED = 8,
};

/// Where a piece is, given where its body is.
void rbl_place_piece(const rbl_body *body, rbl_piece *piece);

/// A box about a piece where it stands.
rbl_bounds rbl_piece_bounds(const rbl_physics *physics, const rbl_piece *piece);

/// Works out where a body's pieces are going, and gives new boxes to those that need them.
void rbl_foresee_body(rbl_physics *physics, rbl_body *body);

/// Does that for the bodies that were changed from outside.
void rbl_foresee_changed(rbl_physics *physics);

/// Fills in the solver's flows and responses.
void rbl_begin_motion(rbl_physics *physics);

/// Takes them back, moves the bodies, and fills in `outcomes`.
void rbl_end_motion(rbl_physics *physics);

// ballast.c

/// Weighs down the light bodies that are caught between heavy ones and something firm.
void rbl_brace_bodies(rbl_physics *physics);

/// The ballast that a body's load calls for in the next step.
float rbl_load_ballast(const rbl_physics *physics, rbl_body *body);

// solver.c

/// Sets `seconds`, and what follows from that and from gravity.
void rbl_set_step_length(rbl_physics *physics, float seconds);

void rbl_solve(rbl_physics *physics);

// impacts.c

/// Reports the impacts of the solve, before the bodies have taken their new motion.
void rbl_report_impacts(rbl_physics *physics);

// guard.c

/// Stops the bodies that a knock has sent through something.
void rbl_guard_bodies(rbl_physics *physics);

/// Whether a piece ended the step far enough from where it was expected to for the guard to look at it.
static inline bool rbl_is_surprise(const rbl_piece *piece, float metres) {
    return metres > rbl_max(0.5f * piece->collider->inner_radius, RBL_LEAST_MARGIN);
}

// sleep.c

/// Wakes a body, and all that rests on it.
void rbl_wake(rbl_physics *physics, rbl_body_id body);

/// Wakes all that a piece bears on or touches.
void rbl_wake_neighbours(rbl_physics *physics, uint32_t piece);

/// Wakes the sleeping side of a manifold if the other side moves against it.
void rbl_disturb(rbl_physics *physics, rbl_border border);

/// Tells the sleeping side of a manifold, if it has one, that this is now the force on the first piece.
void rbl_feel_force(rbl_physics *physics, rbl_border border, rbl_vec3 force);

/// Takes a body off the list of those awake.
void rbl_leave_awake(rbl_physics *physics, rbl_body *body);

/// Watches a body that has just moved, and returns whether it may sleep. It changes only that body.
bool rbl_is_drowsy(const rbl_physics *physics, rbl_body *body);

/// Puts the drowsy to sleep, and wakes the sleepers whose load has changed.
void rbl_settle(rbl_physics *physics);
