/// Putting bodies to sleep, and waking them.
#pragma once

#include "core/dynamics/kernels/kernels.h"

/// Wakes a body, and all that rests on it.
void rbl_wake(rbl_physics *physics, rbl_body_id body);

/// Wakes all that a piece bears on or touches.
void rbl_wake_neighbours(rbl_physics *physics, uint32_t piece);

/// Wakes the sleeping side of a manifold if the other side moves against it.
void rbl_disturb(rbl_physics *physics, rbl_sleep_contact contact);

/// Takes a body off the list of those awake.
void rbl_leave_awake(rbl_physics *physics, rbl_body *body);

/// Watches a body that has just moved, and returns whether it may sleep. It changes only that body.
bool rbl_is_sleepy(const rbl_physics *physics, rbl_body *body);

/// Puts the sleepy bodies to sleep, and wakes the sleepers whose load has changed.
void rbl_update_sleep(rbl_physics *physics);
