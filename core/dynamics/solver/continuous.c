// Contacts are found for the path that a body is on as the step begins. A knock during the step can send it
// along another, toward things with which it has no contact. Continuous collision sees to it that the centre
// of a piece never passes into anything that way, and so the next step's contact pushes it back out on the
// right side.
#include "core/dynamics/broadphase/broadphase.h"
#include "core/dynamics/broadphase/compound.h"
#include "core/dynamics/ground.h"
#include "core/dynamics/solver/solver.h"

enum { CHECKS_PER_JOB = 16, CHECK_NS = 1200, MOST_GROUND_SAMPLES = 64 };

/// A body this many times as heavy as the one that it would pass through is not held back by it.
static const float UNSTOPPABLE_RATIO = 4;

/// The solver takes corners to move in straight lines, so a sharp turn can put one in the ground. Metres.
static const float MOST_PLUNGE = 0.008f;

/// Where a path first goes too far.
typedef struct {
    float t;         ///< As a share of the step. 1 if it never does.
    rbl_vec3 normal; ///< Toward the piece that is checked.
    uint32_t other;  ///< The piece met, if it is a moving body's.
} stop;

typedef struct {
    const rbl_physics *physics;
    uint32_t piece;
    bool with_awake; ///< Whether it looks at bodies that are awake, or at everything else.
    stop first;
} check;

/// A straight path in the space of a convex shape, clipped by each of its planes in turn.
typedef struct {
    rbl_vec3 start, path;
    float clearance; ///< Metres short of the surface at which to stop.
    float enter, leave, halt;
    rbl_vec3 normal;
} ray;

static ray ray_to(rbl_vec3 end, rbl_vec3 path, const rbl_piece *piece) {
    return (ray){rbl_sub(end, path), path, 0.8f * piece->collider->inner_radius, .enter = -1, .leave = 1};
}

static void clip_ray(ray *r, rbl_plane plane) {
    float height = rbl_plane_distance(plane, r->start), rate = rbl_dot(plane.normal, r->path);
    if (height > 0 && height + rate >= 0) r->leave = -2;
    if (height <= 0 && height + rate > 0) r->leave = rbl_min(r->leave, -height / rate);
    if (height > 0 && height + rate < 0 && -height / rate > r->enter) {
        r->enter = -height / rate;
        r->halt = rbl_max(height - r->clearance, 0) / -rate;
        r->normal = plane.normal;
    }
}

/// To a ray, a round shape is the plane that touches it where the ray enters.
static void clip_by_round(ray *r, rbl_round round) {
    rbl_chord chord;
    if (rbl_round_chord(round, r->start, rbl_normalize(r->path), &chord) && chord.enter > 0)
        clip_ray(
            r, (rbl_plane){chord.enter_normal, rbl_round_reach(round, rbl_vec(0, 1, 0), chord.enter_normal)});
}

static bool is_first_hit(const ray *r, const check *c) {
    return r->enter >= 0 && r->enter <= r->leave && r->halt < c->first.t;
}

/// Follows the centre of one piece through another, which is taken not to turn.
static ray cast_center(const rbl_piece *piece, const rbl_piece *target, rbl_vec3 path) {
    ray r = ray_to(rbl_basis_unapply(&target->basis, rbl_point_sub(piece->center, target->center)),
                   rbl_basis_unapply(&target->basis, path), piece);
    const rbl_collider *shape = target->collider;
    if (rbl_is_round(shape->round)) clip_by_round(&r, shape->round);
    for (uint32_t f = 0; f < shape->face_count && r.enter <= r.leave; f++) clip_ray(&r, shape->planes[f]);
    r.normal = rbl_mat3_apply(target->basis, r.normal);
    return r;
}

static void check_piece(void *context, uint32_t index) {
    check *c = context;
    const rbl_piece *piece = &c->physics->pieces.items[c->piece], *other = &c->physics->pieces.items[index];
    const rbl_sweep *sweeps = c->physics->sweeps.items;
    if (sweeps[index].slot == sweeps[c->piece].slot || (sweeps[index].slot != 0) != c->with_awake) return;
    // Holding back one link of a chain for another would tear the chain open.
    const rbl_solver_mass *masses = c->physics->solver.masses;
    if (masses[sweeps[index].slot].is_tied && masses[sweeps[c->piece].slot].is_tied) return;
    rbl_vec3 path = rbl_sub(sweeps[c->piece].moved, sweeps[index].moved);
    float least = rbl_min(piece->collider->inner_radius, other->collider->inner_radius);
    if (rbl_dot(path, path) < 0.25f * least * least) return;
    uint32_t met = c->with_awake ? index : 0;
    ray r = cast_center(piece, other, path);
    if (is_first_hit(&r, c)) c->first = (stop){r.halt, r.normal, met};
    r = cast_center(other, piece, rbl_negate(path));
    if (is_first_hit(&r, c)) c->first = (stop){r.halt, rbl_negate(r.normal), met};
}

static void check_obstacle(void *context, uint32_t key) {
    check *c = context;
    const rbl_physics *physics = c->physics;
    const rbl_piece *piece = &physics->pieces.items[c->piece];
    rbl_obstacle obstacle = physics->def.surroundings.get(physics->def.surroundings.context, key);
    rbl_vec3 end = rbl_point_sub(piece->center, rbl_point_from(obstacle.pose.position));
    rbl_vec3 velocity = rbl_velocity_at((rbl_motion){obstacle.velocity, obstacle.spin}, end);
    // Holding a piece back would not keep it out of the way of something that moves.
    if (rbl_length(velocity) * physics->seconds > RBL_TOUCHING) return;
    ray r = ray_to(rbl_unrotate(obstacle.pose.rotation, end),
                   rbl_unrotate(obstacle.pose.rotation, physics->sweeps.items[c->piece].moved), piece);
    if (rbl_is_round(obstacle.shape->round))
        clip_by_round(&r, obstacle.shape->round);
    else
        for (uint32_t f = 0; f < obstacle.shape->face_count && r.enter <= r.leave; f++)
            clip_ray(&r, obstacle.shape->faces[f].plane);
    if (is_first_hit(&r, c)) c->first = (stop){r.halt, rbl_rotate(obstacle.pose.rotation, r.normal), 0};
}

static float height_over_ground(const rbl_ground_def *ground, rbl_point p) {
    if (!ground->heights) return (float)p.y;
    return (float)(p.y -
                   rbl_ground_triangle_at(ground, rbl_ground_column(ground, p.x), rbl_ground_row(ground, p.z))
                       .height);
}

static void check_ground(check *c) {
    const rbl_ground_def *ground = c->physics->def.ground;
    const rbl_piece *piece = &c->physics->pieces.items[c->piece];
    rbl_vec3 path = c->physics->sweeps.items[c->piece].moved;
    float cells = ground->heights ? 2 * rbl_length(path) / ground->cell : 0;
    uint32_t samples = 1 + (uint32_t)rbl_min(cells, MOST_GROUND_SAMPLES);
    float above = height_over_ground(ground, rbl_point_add(piece->center, rbl_negate(path)));
    for (uint32_t i = 1; i <= samples && above > 0; i++) {
        float t = (float)i / (float)samples;
        float height = height_over_ground(ground, rbl_point_add(piece->center, rbl_scale(path, t - 1)));
        if (height < 0) {
            float share = rbl_max(above - piece->collider->inner_radius, 0) / (above - height);
            t -= (1 - share) / (float)samples;
            if (t < c->first.t) c->first = (stop){rbl_max(t, 0), {0, 1, 0}, 0};
        }
        above = height;
    }
}

/// The box that a piece has passed through in this step.
static rbl_bounds path_bounds(const rbl_physics *physics, uint32_t piece) {
    return rbl_bounds_sweep(rbl_piece_bounds(physics, &physics->pieces.items[piece]),
                            rbl_negate(physics->sweeps.items[piece].moved));
}

static stop find_stop(const rbl_physics *physics, uint32_t piece, bool with_awake) {
    check c = {physics, piece, with_awake, {.t = 1}};
    const rbl_piece *p = &physics->pieces.items[piece];
    rbl_vec3 center = rbl_point_round(p->center), back = rbl_negate(physics->sweeps.items[piece].moved);
    if (physics->def.bodies_collide)
        physics->kernels->overlap(&physics->tree, path_bounds(physics, piece), check_piece, &c);
    if (with_awake) return c.first;
    const rbl_surroundings *surroundings = &physics->def.surroundings;
    surroundings->find(surroundings->context, rbl_bounds_sweep((rbl_bounds){center, center}, back),
                       check_obstacle, &c);
    if (physics->def.ground->present) check_ground(&c);
    return c.first;
}

static void shift_body(rbl_physics *physics, rbl_body *body, rbl_vec3 shift) {
    body->center = rbl_point_add(body->center, shift);
    for (uint32_t i = body->first_exposed; i; i = physics->pieces.items[i].next_exposed)
        physics->sweeps.items[i].moved = rbl_add(physics->sweeps.items[i].moved, shift);
    body->reshaped = true;
    rbl_predict_body(physics, body);
    physics->outcomes.items[body->slot] &= (uint8_t)~RBL_BODY_SLEEPY;
}

/// Takes a piece's body back along its path. It keeps its speed for the next step's contact to deal with,
/// unless that has already had its chance.
static void hold_back(rbl_physics *physics, uint32_t piece, stop where) {
    rbl_body *body = rbl_body_of_piece(physics, piece);
    if (!where.other && body->stopped_on + 1 == physics->step)
        body->motion.velocity = rbl_add_scaled(body->motion.velocity, where.normal,
                                               -rbl_min(rbl_dot(body->motion.velocity, where.normal), 0));
    body->stopped_on = physics->step;
    shift_body(physics, body, rbl_scale(physics->sweeps.items[piece].moved, where.t - 1));
}

static void stop_at_fixed(rbl_physics *physics, uint32_t piece) {
    stop where = find_stop(physics, piece, false);
    if (where.t < 1) hold_back(physics, piece, where);
}

static void stop_at_awake(rbl_physics *physics, uint32_t piece) {
    stop where = find_stop(physics, piece, true);
    if (where.t == 1) return;
    const rbl_sweep *sweeps = physics->sweeps.items;
    bool is_lighter = sweeps[piece].mass < sweeps[where.other].mass;
    uint32_t light = is_lighter ? piece : where.other, heavy = is_lighter ? where.other : piece;
    if (sweeps[heavy].mass > UNSTOPPABLE_RATIO * sweeps[light].mass) {
        shift_body(physics, rbl_body_of_piece(physics, light),
                   rbl_scale(rbl_sub(sweeps[heavy].moved, sweeps[light].moved), 1 - where.t));
    } else {
        hold_back(physics, heavy, where);
        hold_back(physics, light, where);
    }
    stop_at_fixed(physics, where.other);
}

/// Metres by which a piece's lowest corner is in the ground, past what it may have been before the step.
static float plunge(const rbl_physics *physics, uint32_t index) {
    const rbl_piece *piece = &physics->pieces.items[index];
    const rbl_sweep *sweep = &physics->sweeps.items[index];
    if (!physics->def.ground->present || piece->center.y - piece->collider->radius > physics->ground_top)
        return 0;
    float depth = 0;
    if (rbl_is_round(piece->collider->round)) {
        rbl_vec3 lowest = rbl_round_lowest(piece->collider->round, piece->basis.y);
        depth = rbl_max(-height_over_ground(physics->def.ground, rbl_point_add(piece->center, lowest)), 0);
    }
    for (uint32_t i = 0; i < piece->collider->vertex_count; i++) {
        rbl_vec3 corner = rbl_mat3_apply(piece->basis, piece->collider->vertices[i]);
        depth =
            rbl_max(depth, -height_over_ground(physics->def.ground, rbl_point_add(piece->center, corner)));
    }
    return rbl_min(depth, sweep->angular_moved - sweep->moved.y) - MOST_PLUNGE;
}

/// Lifts a body whose pieces, which come together among the suspects, have swung into the ground. Returns
/// where the next body's begin.
static uint32_t lift_body(rbl_physics *physics, const rbl_indices *suspects, uint32_t first) {
    rbl_body *body = rbl_body_of_piece(physics, suspects->items[first]);
    float lift = 0;
    for (; first < suspects->count && rbl_body_of_piece(physics, suspects->items[first]) == body; first++)
        lift = rbl_max(lift, plunge(physics, suspects->items[first]));
    if (lift > 0) shift_body(physics, body, rbl_vec(0, lift, 0));
    return first;
}

/// Clears the suspects that passed through nothing, as nearly all have.
static void clear_suspects(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const rbl_physics *physics = context;
    for (uint32_t *suspect = physics->queue.items + begin; suspect < physics->queue.items + end; suspect++)
        if (find_stop(physics, *suspect, true).t == 1 && find_stop(physics, *suspect, false).t == 1)
            *suspect = 0;
}

void rbl_solve_continuous(rbl_physics *physics) {
    rbl_indices *suspects = &physics->queue;
    suspects->count = 0;
    for (uint32_t slot = 1; slot < physics->awake.count; slot++) {
        if (!(physics->outcomes.items[slot] & RBL_BODY_DEFLECTED)) continue;
        for (uint32_t i = physics->bodies.items[physics->awake.items[slot]].first_exposed; i;
             i = physics->pieces.items[i].next_exposed)
            if (physics->pieces.items[i].deflected) rbl_push(physics->heap, suspects, i);
    }
    for (uint32_t i = 0; physics->compounds.item_count && physics->def.bodies_collide && i < suspects->count;
         i++)
        rbl_expose_near(physics, path_bounds(physics, suspects->items[i]),
                        physics->pieces.items[suspects->items[i]].body);
    for (uint32_t i = 0; i < suspects->count;) i = lift_body(physics, suspects, i);
    rbl_jobs_run(physics->jobs, suspects->count, CHECKS_PER_JOB, clear_suspects, physics);
    for (uint32_t i = 0; i < suspects->count; i++) {
        if (!suspects->items[i]) continue;
        stop_at_awake(physics, suspects->items[i]);
        stop_at_fixed(physics, suspects->items[i]);
    }
    physics->work_ns += (uint64_t)suspects->count * CHECK_NS;
}
