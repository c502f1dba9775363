/// Bringing each pair's contact up to date, with as little work as its motion allows.
///
/// A pair that is apart is left alone until its motion has used up the known gap. One that touches keeps its
/// points while it has barely shifted (Erin Catto's contact recycling).
#pragma once

#include <stddef.h>

#include "core/dynamics/kernels.h"
#include "core/dynamics/kernels/manifolds.h"

enum {
    PREFETCH_PROBES = 2,
    PREFETCHED_SHAPE_BYTES = 1280, ///< Most of a typical chunk.
    PROBE_NS = 30,
    AXIS_TEST_NS = 120,
};

/// How far two pieces may shift before their points are found afresh: metres, and as a share of their size.
/// Those that do not touch yet may also shift by a share of their gap.
static const float MOST_SHIFT = 0.004f;
static const float SHIFT_PER_RADIUS = 0.02f;
static const float SHIFT_PER_GAP = 0.5f;

/// A body this many times as heavy as another is more than the contact solver copes with unaided.
static const float LOPSIDED_RATIO = 4;

/// The gap now along a probe's axis, which is first guessed if it has none.
static float measure_axis(const course *c, rbl_probe *probe) {
    const rbl_piece *a = c->pieces[0], *b = c->pieces[1];
    rbl_vec3 between = rbl_point_sub(a->center, b->center);
    if (rbl_dot(probe->axis, probe->axis) == 0) probe->axis = rbl_normalize(between);
    return rbl_dot(probe->axis, between) +
           lowest_along(a->collider, rbl_basis_unapply(&a->basis, probe->axis)) +
           lowest_along(b->collider, rbl_basis_unapply(&b->basis, rbl_negate(probe->axis)));
}

/// Looks at a pair in earnest, and returns whether it has a contact.
static bool examine_probe(rbl_physics *physics, rbl_probe *probe, const course *c, uint64_t *work_ns) {
    bool is_ground = probe->b == RBL_GROUND;
    if (!is_ground && !probe->manifold) {
        *work_ns += AXIS_TEST_NS;
        probe->slack = measure_axis(c, probe);
        if (probe->slack > reach_along(c, probe->axis)) return false;
        course along = *c;
        along.swing = rbl_min(c->swing, swing_rate(c, probe->axis));
        if (probe->slack > reach_along(&along, probe->axis)) return false;
    }
    finding found;
    const rbl_manifold *old = &physics->manifolds.items[probe->manifold];
    found.feature_kind = old->feature_kind;
    found.features = old->features;
    found.work_ns = 0;
    moment when;
    when.t = 0;
    if (is_ground && physics->def.ground->heights)
        find_landing(physics, c, &when, &found);
    else
        find_meeting(c, rbl_manifold_force(old) > 0, is_ground ? rbl_vec(0, 1, 0) : probe->axis, &when,
                     &found);
    *work_ns += found.work_ns;
    probe->axis = found.axis;
    probe->slack = when.t == 0 ? found.gap : -RBL_FAR;
    if (!found.count || found.gap > reach_along(c, found.axis)) return false;

    renew_manifolds(physics, probe, c, &when, &found);
    float radius = c->pieces[0]->collider->radius;
    if (!is_ground) radius = rbl_min(radius, c->pieces[1]->collider->radius);
    probe->slack =
        when.t == 0 ? rbl_min(MOST_SHIFT, SHIFT_PER_RADIUS * radius) + SHIFT_PER_GAP * rbl_max(found.gap, 0)
                    : -RBL_FAR;
    return true;
}

/// Whether the heavier side is awake and heavy enough for its speed, and the two may touch in this step.
static bool may_squeeze(const rbl_physics *physics, const rbl_manifold *m, const rbl_sweep *a,
                        const rbl_sweep *b) {
    const rbl_sweep *heavy = a->mass > b->mass ? a : b, *light = a->mass > b->mass ? b : a;
    float speed = (rbl_length(heavy->travel) + heavy->swing) / physics->seconds;
    if (!heavy->slot || !rbl_is_worth_bracing(rbl_bracing_mass(heavy->mass, speed), light->mass))
        return false;
    float closing = rbl_max(rbl_dot(m->normal, rbl_sub(b->travel, a->travel)), 0) + a->swing + b->swing;
    return rbl_manifold_gap(m) < closing + physics->sag + RBL_TOUCHING;
}

INLINE uint16_t describe_contact(const rbl_physics *physics, const rbl_probe *probe) {
    const rbl_manifold *m = &physics->manifolds.items[probe->manifold];
    const rbl_sweep *a = &physics->sweeps.items[probe->a], *b = &physics->sweeps.items[probe->b];
    bool is_body = b->mass > 0;
    bool lopsided = is_body && rbl_max(a->mass, b->mass) > LOPSIDED_RATIO * rbl_min(a->mass, b->mass) &&
                    may_squeeze(physics, m, a, b);
    return (uint16_t)(m->count | (m->next != 0) * RBL_SEEN_CHAIN |
                      (!is_body & (probe->b != RBL_GROUND)) * RBL_SEEN_OBSTACLE |
                      (is_body & (!a->slot | !b->slot)) * RBL_SEEN_SLEEPER | lopsided * RBL_SEEN_LOPSIDED);
}

INLINE float rough_length(rbl_vec3 v) { return fabsf(v.x) + fabsf(v.y) + fabsf(v.z); }

INLINE course course_of(const rbl_physics *physics, const rbl_probe *probe) {
    const rbl_sweep *a = &physics->sweeps.items[probe->a], *b = &physics->sweeps.items[probe->b];
    course c = {{&physics->pieces.items[probe->a], &physics->pieces.items[probe->b]},
                {a, b},
                rbl_sub(a->travel, b->travel),
                a->swing + b->swing,
                .least_margin = RBL_LEAST_MARGIN + physics->sag};
    float haste = rough_length(a->travel) + rough_length(b->travel) + c.swing;
    c.margin = rbl_min(RBL_LEAST_MARGIN + haste, RBL_MOST_MARGIN) + physics->sag;
    return c;
}

/// Takes the last step's motion off a probe's slack, and returns whether what is left will not do for this
/// one. Which way it goes cannot be predicted, so it has no branch.
INLINE bool use_up_slack(rbl_probe *probe, const course *c) {
    const rbl_sweep *a = c->sweeps[0], *b = c->sweeps[1];
    rbl_vec3 moved = rbl_sub(a->moved, b->moved);
    const float used[2] = {-rbl_dot(probe->axis, moved), rbl_length(moved)};
    const float needed[2] = {reach_along(c, probe->axis), rbl_length(c->travel) + c->swing};
    probe->slack = probe->slack - (a->swung + b->swung) - used[probe->manifold != 0];
    return !(probe->slack > needed[probe->manifold != 0]);
}

/// Waiting for memory would take as long as the tests themselves, so it is sent for a few probes ahead.
INLINE void prefetch_shapes(const rbl_physics *physics, const rbl_probe *probe) {
    const rbl_collider *a = physics->pieces.items[probe->a].collider,
                       *b = physics->pieces.items[probe->b].collider;
    if (!b) b = a;
    rbl_prefetch(a, PREFETCHED_SHAPE_BYTES);
    rbl_prefetch(b, PREFETCHED_SHAPE_BYTES);
    rbl_prefetch(&physics->manifolds.items[probe->manifold], sizeof(rbl_manifold));
}

static void collide_probes(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const rbl_pass *pass = context;
    rbl_physics *physics = pass->physics;
    rbl_probe *probes = physics->probes.items + pass->first;
    uint16_t *seen = physics->seen.items + pass->first;
    uint32_t stale[RBL_PROBES_PER_JOB], stale_count = 0, live[RBL_PROBES_PER_JOB], live_count = 0;
    for (uint32_t i = begin; i < end; i++) {
        course c = course_of(physics, &probes[i]);
        bool near = rbl_boxes_meet(&c.sweeps[0]->box, &c.sweeps[1]->box),
             is_stale = use_up_slack(&probes[i], &c);
        seen[i] = near ? 0 : RBL_SEEN_GONE;
        stale[stale_count] = live[live_count] = i;
        stale_count += near & is_stale;
        live_count += near & !is_stale & (probes[i].manifold != 0);
    }
    for (uint32_t k = 0; k < stale_count; k++) {
        rbl_prefetch(&physics->pieces.items[probes[stale[k]].a], offsetof(rbl_piece, extent));
        rbl_prefetch(&physics->pieces.items[probes[stale[k]].b], offsetof(rbl_piece, extent));
    }

    uint64_t work_ns = (uint64_t)(end - begin) * PROBE_NS;
    for (uint32_t k = 0; k < stale_count; k++) {
        if (k + PREFETCH_PROBES < stale_count) prefetch_shapes(physics, &probes[stale[k + PREFETCH_PROBES]]);
        rbl_probe *probe = &probes[stale[k]];
        course c = course_of(physics, probe);
        if (examine_probe(physics, probe, &c, &work_ns))
            live[live_count++] = stale[k];
        else if (probe->manifold)
            seen[stale[k]] = RBL_SEEN_PARTED;
    }
    for (uint32_t k = 0; k < live_count; k++) seen[live[k]] = describe_contact(physics, &probes[live[k]]);
    physics->scratch[worker].work_ns += work_ns;
}
