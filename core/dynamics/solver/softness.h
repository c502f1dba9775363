/// How much contacts give.
#pragma once

/// A contact as a damped spring, in units of the substep.
typedef struct {
    float recovery; ///< The share of an overlap that one substep pushes out.
    float leak;     ///< The share of its impulse that one substep gives up. This is what damps a stack.
} rbl_softness;

/// A stack rings unless `recovery` is under about twice `leak`. Contacts with the ground and obstacles are
/// solved last and have only one side to give, so they can be stiffer.
static const rbl_softness RBL_BETWEEN_BODIES = {0.12f, 0.1f};
static const rbl_softness RBL_AGAINST_FIXED = {0.15f, 0.04f};

static const float RBL_MOST_PUSH_SPEED = 1.5f; // m/s at which an overlap parts.

/// Metres by which a point sinks under a steady force that, unopposed, would give it this acceleration. It is
/// the depth at which what a substep pushes out makes up for what it leaks.
static inline float rbl_resting_depth(rbl_softness soft, float acceleration, float substep_seconds) {
    return acceleration * substep_seconds * substep_seconds * soft.leak / ((1 - soft.leak) * soft.recovery);
}
