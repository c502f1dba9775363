/// A link of length L under a pull T is turned back into line with a stiffness of T L, as a taut string is.
/// If the link is light, it would swing to and fro faster than the substeps can follow, and fly off. That
/// stops once its inertia is about T L h^2 for a substep h: see Andrews, Teichmann and Kry, "Geometric
/// stiffness for real-time constrained multibody dynamics" (2017).
///
/// So a body that has less is geared to a weightless flywheel, which makes up the difference. That changes no
/// force at rest, and is slight beside the mass that causes the pull. Most bodies need none.
#pragma once

#include "core/dynamics/constraints/system.h"

/// The share of its spin that a flywheel keeps from one substep to the next. It quiets a taut chain's
/// ringing.
static const float SPIN_KEPT = 0.95f;

/// Sizes a flywheel about one axis of a body, and returns what its spin must be scaled by so that growing
/// gives it no energy. Its inertia is 1 / share - 1 times the body's.
INLINE lanes resize_wheel(lanes *share, lanes needed_ratio) {
    lanes before = *share, after = *share = 1 / greater(needed_ratio, splat(1));
    mask grows = after < before;
    if (!bits(grows)) return splat(1);
    return pick(grows, root((1 - before) * after / pick(grows, (1 - after) * before, splat(1))), splat(1));
}

static void resize_flywheel(member *m) {
    m->wheel.x *= resize_wheel(&m->share.x, m->needed_inertia * dot3(m->unscale[0], m->unscale[0]));
    m->wheel.y *= resize_wheel(&m->share.y, m->needed_inertia * dot3(m->unscale[1], m->unscale[1]));
    m->wheel.z *= resize_wheel(&m->share.z, m->needed_inertia * dot3(m->unscale[2], m->unscale[2]));
}

/// Has the flywheel begin the next substep with the body's spin.
INLINE void spin_flywheel(member *m, lanes3 spin) { m->wheel = scale3(spin, splat(SPIN_KEPT)); }

/// Brings a body and its flywheel to the same spin.
INLINE void engage_flywheel(member *m) {
    lanes3 slip = sub3(m->wheel, m->velocity.angular);
    lanes3 pull = sub3(slip, times3(add3(slip, m->from_wheel), m->share));
    m->velocity.angular = add3(m->velocity.angular, pull);
    m->applied.angular = add3(m->applied.angular, pull);
    m->from_wheel = add3(m->from_wheel, pull);
}

/// What is left of a body's `kick` once its flywheel has had its share.
INLINE motion_lanes geared_kick(const member *m) {
    return (motion_lanes){m->kick.linear, times3(m->kick.angular, m->share)};
}
