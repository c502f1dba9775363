// An iterative solver passes a load through a body at a rate that depends on that body's mass, so a light
// body under a heavy one sinks and shakes. While it is squeezed, the solver is told that it is heavier. Its
// weight stays true, and so do the forces at rest. Only a body that is nearly still, or moves with what
// presses on it, has its mass scaled, so the added mass brings next to no energy with it.
#include "core/dynamics/broadphase/broadphase.h"
#include "core/dynamics/solver/solver.h"

/// The most load that a body is left to carry, in weights of its scaled mass.
static const float LOAD_RATIO = 2;

/// A contact is stiffer for a greater mass, so a scaled mass that followed every swing of its load would pump
/// a stack as a child pumps a swing. It holds while what the load calls for is between these multiples of it.
/// Outside them it goes this share of the way in a step.
static const float LEAST_HELD = 0.3f, MOST_HELD = 1.5f;
static const float GAIN_SHARE = 0.25f, LOSS_SHARE = 0.02f;

/// The most that a load may scale a mass by. It bounds the forces on a body that is wedged where it cannot
/// fit.
static const float MOST_MASS_SCALE = 100;

/// A load that is still this many weights of a greatly scaled mass has grown with it. The body is wedged, and
/// does without for a while.
static const float WEDGED_RATIO = 24;
static const float WEDGED_SECONDS = 3;

/// The kinetic energy of mass that is added for a load is at most the load's work over this distance. Metres.
static const float WORK_DISTANCE = 0.0005f;

/// Mass that is added to a body slower than this comes at rest, and so brings a swaying stack no momentum.
/// m/s.
static const float SWAYING_SPEED = 0.3f;

/// Added mass would slow the fall of bodies that squeeze each other in the air. m/s.
static const float DROPPING_SPEED = 0.05f;

/// The scaled mass of a body that braces another may have this share of that one's kinetic energy.
static const float BRACE_ENERGY_SHARE = 1 / 16.0f;

/// Two contacts squeeze a body if their normals are at least this opposed.
static const float OPPOSED_COSINE = -0.6f;

enum {
    LONGEST_BRACE = 12,
    MOST_BRACES = 2, ///< Of one body in a step. Every press in a heap could otherwise search all of it.
    PRESS_NS = 100,
    BRACE_NS = 300,
};

static float speed_squared(const rbl_body *body) {
    rbl_motion m = body->motion;
    return rbl_dot(m.velocity, m.velocity) + 0.25f * rbl_dot(m.spin, m.spin) * body->radius * body->radius;
}

/// What a body's load calls for, before any limit. It may be less than its own mass.
static float wanted_mass(const rbl_physics *physics, const rbl_body *body) {
    return body->load / (LOAD_RATIO * rbl_max(physics->def.gravity, 1));
}

float rbl_mass_for_steady_load(const rbl_physics *physics, const rbl_body *body) {
    return rbl_clamp(wanted_mass(physics, body), body->mass, MOST_MASS_SCALE * body->mass);
}

float rbl_mass_for_load(const rbl_physics *physics, rbl_body *body) {
    float gravity = rbl_max(physics->def.gravity, 1);
    if (body->scaled_mass > 0.5f * MOST_MASS_SCALE * body->mass &&
        body->load > WEDGED_RATIO * gravity * body->scaled_mass)
        body->wedged_until = physics->step + (uint32_t)(WEDGED_SECONDS / physics->seconds);
    if (body->wedged_until > physics->step || (body->falling && body->motion.velocity.y < -DROPPING_SPEED))
        return body->mass;
    float wanted = wanted_mass(physics, body), scaled = body->scaled_mass;
    if (wanted <= body->mass && scaled == body->mass) return body->mass;
    float share = wanted > MOST_HELD * scaled ? GAIN_SHARE : wanted < LEAST_HELD * scaled ? LOSS_SHARE : 0;
    wanted = rbl_min(wanted, MOST_MASS_SCALE * body->mass);
    float load = rbl_max(body->load, (scaled - body->mass) * LOAD_RATIO * gravity);
    float affordable = body->mass + 2 * load * WORK_DISTANCE / (speed_squared(body) + 1e-6f);
    return rbl_max(rbl_min(scaled + share * (wanted - scaled), affordable), body->mass);
}

void rbl_rescale_mass(const rbl_physics *physics, rbl_body *body) {
    float before = body->scaled_mass;
    body->scaled_mass = rbl_mass_for_load(physics, body);
    if (body->scaled_mass <= before || speed_squared(body) > SWAYING_SPEED * SWAYING_SPEED) return;
    float share = before / body->scaled_mass;
    body->motion = (rbl_motion){rbl_scale(body->motion.velocity, share), rbl_scale(body->motion.spin, share)};
}

/// A heavy body pressing on lighter ones.
typedef struct {
    rbl_physics *physics;
    float mass;   ///< That they should have.
    float energy; ///< The most that the scaled mass of one may have, times 2.
    float reach;  ///< Metres that they may be pushed in this step.
    uint32_t visit;
} press;

/// Returns whether a body that is pushed in some direction is backed by something firm, and if so weighs it
/// down.
static bool brace(const press *p, rbl_body_id id, rbl_vec3 push, uint32_t depth) {
    rbl_physics *physics = p->physics;
    rbl_body *body = &physics->bodies.items[id];
    if (!body->slot || body->scaled_mass >= p->mass) return true;
    if (body->visit == p->visit || depth == LONGEST_BRACE) return false;
    if (body->braced_on != physics->step) body->braces = 0;
    body->braced_on = physics->step;
    if (body->braces++ >= MOST_BRACES) return body->scaled_mass > body->mass;
    body->visit = p->visit;
    physics->work_ns += BRACE_NS;

    bool backed = false;
    for (rbl_manifold_iterator each = rbl_manifolds_of_body(physics, id); rbl_next_manifold(&each);) {
        const rbl_manifold *m = each.manifold;
        rbl_vec3 onward = rbl_scale(m->normal, -each.side);
        if (-rbl_dot(onward, push) > OPPOSED_COSINE || rbl_manifold_gap(m) > p->reach) continue;
        backed |= brace(p, physics->pieces.items[each.other].body, onward, depth + 1);
    }
    if (backed)
        body->scaled_mass =
            rbl_max(body->scaled_mass, rbl_min(p->mass, p->energy / (speed_squared(body) + 1e-6f)));
    return backed;
}

void rbl_brace_bodies(rbl_physics *physics) {
    physics->work_ns += (uint64_t)physics->high_ratio.count * PRESS_NS;
    for (uint32_t i = 0; i < physics->high_ratio.count; i++) {
        const rbl_manifold *m = &physics->manifolds.items[physics->high_ratio.items[i]];
        const uint32_t *pieces = physics->pairs.items[m->pair].pieces;
        bool first_is_light = physics->sweeps.items[pieces[0]].mass < physics->sweeps.items[pieces[1]].mass;
        const rbl_body *heavy = rbl_body_of_piece(physics, pieces[first_is_light]);
        rbl_body_id light = physics->pieces.items[pieces[!first_is_light]].body;
        float speed = rbl_manifold_speed(physics, m);
        if (!heavy->slot || (speed == 0 && rbl_manifold_gap(m) > RBL_TOUCHING)) continue;

        float heavy_speed = rbl_min(speed, rbl_body_speed(heavy));
        press p = {
            physics,
            .mass = rbl_bracing_mass(heavy->mass, heavy_speed),
            .energy = BRACE_ENERGY_SHARE * heavy->mass * (speed_squared(heavy) + 0.25f),
            .reach = RBL_TOUCHING + speed * physics->seconds,
            .visit = ++physics->visit,
        };
        if (rbl_is_worth_bracing(p.mass, physics->bodies.items[light].scaled_mass))
            brace(&p, light, first_is_light ? m->normal : rbl_negate(m->normal), 0);
    }
}
