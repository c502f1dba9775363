// Bodies sleep one by one. To those still awake a sleeper is fixed, so it must wake for a knock, for a
// neighbour that moves, and for a change in the forces on it.
//
// Stillness is judged by how far a body gets in each of a series of short watches, and not by its speed,
// which a solver's noise inflates.
#include "core/dynamics/stages.h"

enum {
    LEAST_WATCHES = 3,   ///< Begun, so one fewer are complete.
    PATIENT_WATCHES = 8, ///< After this many, a body that creeps without gaining speed may sleep too.
    WAKE_NS = 600,
};

static const float STILL_SPEED = 0.01f;            // m/s of its fastest point, averaged over a watch.
static const float STILL_RADII_PER_SECOND = 0.25f; // The same for a small body.
static const float DEAD_STILL_SPEED = 0.0003f;     // m/s at which it need not be slowing down.
static const float WEIGHTLESS_STILL_SPEED = 1e-5f;

/// A body faster than this keeps itself and those that it touches awake. m/s.
static const float RESTLESS_SPEED = 0.05f;

/// A body may sleep at up to this speed once it has stayed for this long within this range, in metres and in
/// radii, and has moved enough to cross its range this many times.
static const float FIDGET_SPEED = 0.5f; // m/s
static const float FIDGET_SECONDS = 1;
static const float FIDGET_RANGE = 0.015f, FIDGET_RADII = 0.2f;
static const float FIDGET_CROSSINGS = 5;

/// A knock wakes as much mass as its momentum could bring to this speed. m/s.
static const float KNOCK_SPEED = 0.1f;

/// A sleeper wakes when the forces on it have changed by this share of its weight and load. One whose
/// supports spread over less than FIRM_FOOTING of its radius is easier to tip, and wakes for less.
static const float STRAIN_SHARE = 0.15f, LEAST_STRAIN_SHARE = 0.01f;
static const float FIRM_FOOTING = 0.2f;

/// Neighbours on narrow footings could wake each other in turn for ever. So after a sleep shorter than this,
/// a body's footing is not counted.
static const float NAP_SECONDS = 0.7f;

static void set_slot(rbl_physics *physics, rbl_body *body, uint32_t slot) {
    body->slot = slot;
    for (uint32_t i = body->first_piece; i; i = physics->pieces.items[i].next)
        physics->sweeps.items[i].slot = slot;
}

static void wake_one(rbl_physics *physics, rbl_body_id id) {
    rbl_body *body = &physics->bodies.items[id];
    set_slot(physics, body, physics->awake.count);
    rbl_push(physics->heap, &physics->awake, id);
    body->repose = (rbl_repose){0};
    body->haunt.range = RBL_FAR;
    body->napped = (float)(physics->step - body->slept_on) * physics->seconds < NAP_SECONDS && body->slept_on;
    for (uint32_t i = body->first_piece; i; i = physics->pieces.items[i].next) rbl_probe_pairs(physics, i);
    physics->work_ns += (uint64_t)body->piece_count * WAKE_NS;
}

void rbl_leave_awake(rbl_physics *physics, rbl_body *body) {
    rbl_body_id last = physics->awake.items[--physics->awake.count];
    physics->awake.items[body->slot] = last;
    set_slot(physics, &physics->bodies.items[last], body->slot);
    set_slot(physics, body, 0);
}

static bool is_sleeper(const rbl_physics *physics, uint32_t piece) {
    return physics->sweeps.items[piece].mass > 0 && !physics->sweeps.items[piece].slot;
}

static bool is_touching(const rbl_manifold *m) {
    return rbl_manifold_force(m) > 0 || rbl_manifold_gap(m) < RBL_TOUCHING;
}

/// Wakes a body, what rests on it, and then `mass` kg of what touches them, nearest first.
static void wake_outward(rbl_physics *physics, rbl_body_id id, float mass) {
    uint32_t slot = physics->awake.count;
    wake_one(physics, id);
    for (; slot < physics->awake.count; slot++) {
        mass -= physics->bodies.items[physics->awake.items[slot]].mass;
        for (rbl_walk walk = rbl_walk_body(physics, physics->awake.items[slot]); rbl_walk_on(&walk);) {
            if (!is_sleeper(physics, walk.other)) continue;
            const rbl_body *other = rbl_body_of_piece(physics, walk.other);
            float lift = -walk.side * rbl_manifold_force(walk.manifold) * walk.manifold->normal.y;
            if (mass > 0 || lift > 0.5f * other->mass * physics->def.gravity)
                wake_one(physics, physics->pieces.items[walk.other].body);
        }
    }
}

void rbl_wake(rbl_physics *physics, rbl_body_id body) {
    if (!physics->bodies.items[body].slot) wake_outward(physics, body, 0);
}

void rbl_wake_neighbours(rbl_physics *physics, uint32_t piece) {
    for (rbl_walk walk = rbl_walk_piece(physics, piece); rbl_walk_on(&walk);)
        if (is_sleeper(physics, walk.other) && is_touching(walk.manifold))
            rbl_wake(physics, physics->pieces.items[walk.other].body);
}

void rbl_disturb(rbl_physics *physics, rbl_border border) {
    const rbl_manifold *m = &physics->manifolds.items[border.manifold];
    const uint32_t *pieces = border.pieces;
    bool first_sleeps = is_sleeper(physics, pieces[0]);
    if (!first_sleeps && !is_sleeper(physics, pieces[1])) return;
    const rbl_sweep *mover = &physics->sweeps.items[pieces[first_sleeps]];
    if (rbl_length(mover->travel) + mover->swing < RESTLESS_SPEED * physics->seconds) return;
    float speed = rbl_manifold_speed(physics, m);
    if (speed > RESTLESS_SPEED || rbl_manifold_force(m) > 0)
        wake_outward(physics, physics->pieces.items[pieces[!first_sleeps]].body,
                     mover->mass * speed / KNOCK_SPEED);
}

void rbl_feel_force(rbl_physics *physics, rbl_border border, rbl_vec3 force) {
    rbl_manifold *manifold = &physics->manifolds.items[border.manifold];
    const uint32_t *pieces = border.pieces;
    rbl_vec3 change = rbl_sub(force, manifold->felt);
    manifold->felt = force;
    for (uint32_t side = 0; side < 2 && rbl_dot(change, change) > 0; side++) {
        if (!is_sleeper(physics, pieces[side])) continue;
        rbl_repose *repose = &rbl_body_of_piece(physics, pieces[side])->repose;
        repose->strain = rbl_add_scaled(repose->strain, change, side ? -1 : 1);
        rbl_push(physics->heap, &physics->strained, physics->pieces.items[pieces[side]].body);
    }
}

/// The most that any point of a body has moved from a pose.
static float shift_from(const rbl_body *body, rbl_point center, rbl_quat rotation) {
    rbl_quat turn = rbl_quat_mul(body->rotation, rbl_quat_inverse(rotation));
    return rbl_length(rbl_point_sub(body->center, center)) +
           2 * rbl_length(rbl_vec(turn.x, turn.y, turn.z)) * body->radius;
}

/// A contact has too few points to stand for every low corner of a lumpy body. As they take turns, each that
/// is pushed back out can give it enough to go on rocking for ever.
static bool is_fidgeting(const rbl_body *body) {
    return body->haunt.seconds > FIDGET_SECONDS && body->haunt.path > FIDGET_CROSSINGS * body->haunt.range;
}

static void watch_haunt(const rbl_physics *physics, rbl_body *body) {
    rbl_haunt *haunt = &body->haunt;
    haunt->range = rbl_max(haunt->range, shift_from(body, haunt->center, haunt->rotation));
    haunt->seconds += physics->watch_seconds;
    if (haunt->range > rbl_min(FIDGET_RANGE, FIDGET_RADII * body->radius) ||
        haunt->seconds > 4 * FIDGET_SECONDS)
        *haunt = (rbl_haunt){body->center, body->rotation, 0, 0, 0};
}

bool rbl_is_drowsy(const rbl_physics *physics, rbl_body *body) {
    rbl_repose *repose = &body->repose;
    float speed = rbl_body_speed(body);
    body->haunt.path += speed * physics->seconds;
    if (speed > RESTLESS_SPEED) repose->watches = 0;
    if (!physics->watch_ends) return false;
    watch_haunt(physics, body);
    if (is_fidgeting(body) && speed < FIDGET_SPEED && !body->falling && physics->def.gravity > 0) return true;
    if (speed > RESTLESS_SPEED) return false;

    float pace = repose->watches ? shift_from(body, repose->center, repose->rotation) / physics->watch_seconds
                                 : 0,
          last = repose->last_pace;
    bool is_still = pace < rbl_min(STILL_SPEED, STILL_RADII_PER_SECOND * body->radius);
    *repose = (rbl_repose){body->center, body->rotation, pace, .watches = is_still ? repose->watches + 1 : 1};
    if (repose->watches < LEAST_WATCHES) return false;
    if (physics->def.gravity == 0) return rbl_max(pace, speed) < WEIGHTLESS_STILL_SPEED;
    // One that is gaining speed, however slowly, may be about to tip over.
    return !body->falling &&
           (pace < DEAD_STILL_SPEED || pace < (repose->watches < PATIENT_WATCHES ? 0.7f : 1) * last);
}

static bool may_fall_asleep(const rbl_physics *physics, rbl_body_id id) {
    for (rbl_walk walk = rbl_walk_body(physics, id); rbl_walk_on(&walk);) {
        const rbl_sweep *other = &physics->sweeps.items[walk.other];
        float travel = rbl_length(other->travel) + other->swing;
        float allowed = other->mass > 0 ? RESTLESS_SPEED * physics->seconds : 0;
        if (travel > allowed && rbl_manifold_force(walk.manifold) > 0 &&
            !is_fidgeting(rbl_body_of_piece(physics, walk.other)))
            return false;
    }
    // The pairs of a piece with a new box are still to be found.
    for (uint32_t i = physics->bodies.items[id].first_piece; i; i = physics->pieces.items[i].next)
        if (physics->ranges.items[i].roaming) return false;
    return true;
}

/// From 0 to 1: how wide its supports stand in their narrowest direction, for a body of its size.
static float footing(const rbl_physics *physics, rbl_body_id id) {
    float count = 0, x = 0, z = 0, xx = 0, xz = 0, zz = 0;
    for (rbl_walk walk = rbl_walk_body(physics, id); rbl_walk_on(&walk);) {
        const rbl_manifold *m = walk.manifold;
        for (const rbl_contact_point *point = m->points; point < m->points + m->count; point++) {
            if (m->forces[point - m->points] == 0 && point->gap > RBL_TOUCHING) continue;
            rbl_vec3 arm = walk.side > 0 ? point->arm : rbl_add(point->arm, m->offset);
            count++, x += arm.x, z += arm.z;
            xx += arm.x * arm.x, xz += arm.x * arm.z, zz += arm.z * arm.z;
        }
    }
    if (count == 0) return 0;
    xx -= x * x / count, xz -= x * z / count, zz -= z * z / count;
    float least_variance = (xx + zz - sqrtf((xx - zz) * (xx - zz) + 4 * xz * xz)) / (2 * count);
    return rbl_min(sqrtf(rbl_max(least_variance, 0)) / (FIRM_FOOTING * physics->bodies.items[id].radius), 1);
}

static void fall_asleep(rbl_physics *physics, rbl_body_id id) {
    rbl_body *body = &physics->bodies.items[id];
    for (rbl_walk walk = rbl_walk_body(physics, id); rbl_walk_on(&walk);)
        physics->manifolds.items[walk.manifold - physics->manifolds.items].felt =
            rbl_manifold_push(walk.manifold);
    float share =
        body->napped ? STRAIN_SHARE : rbl_max(STRAIN_SHARE * footing(physics, id), LEAST_STRAIN_SHARE);
    body->repose.most_strain = share * (body->mass * physics->def.gravity + body->load);
    body->slept_on = physics->step;
    rbl_leave_awake(physics, body);
    body->motion = (rbl_motion){0};
    for (uint32_t i = body->first_piece; i; i = physics->pieces.items[i].next) {
        rbl_sweep *sweep = &physics->sweeps.items[i];
        *sweep = (rbl_sweep){.box = sweep->box, .mass = sweep->mass};
        physics->pieces.items[i].turn = rbl_vec(0, 0, 0);
        rbl_rest_pairs(physics, i);
    }
    rbl_push(physics->heap, &physics->dozed, id);
    physics->work_ns += (uint64_t)body->piece_count * WAKE_NS;
}

void rbl_settle(rbl_physics *physics) {
    for (uint32_t i = 0; i < physics->frontier.count; i++) {
        rbl_border border = physics->frontier.items[i];
        rbl_feel_force(physics, border, rbl_manifold_push(&physics->manifolds.items[border.manifold]));
    }
    // From the back, so that the body which takes over a slot has already been seen.
    for (uint32_t slot = physics->awake.count - 1; slot > 0 && physics->watch_ends; slot--)
        if (physics->outcomes.items[slot] & RBL_BODY_DROWSY &&
            may_fall_asleep(physics, physics->awake.items[slot]))
            fall_asleep(physics, physics->awake.items[slot]);

    for (uint32_t i = 0; i < physics->strained.count; i++) {
        const rbl_body *body = &physics->bodies.items[physics->strained.items[i]];
        if (rbl_length(body->repose.strain) > body->repose.most_strain)
            rbl_wake(physics, physics->strained.items[i]);
    }
    physics->strained.count = 0;
}
