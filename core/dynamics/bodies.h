/// What the rest of this folder needs of bodies.c, beyond physics.h.
#pragma once

#include "core/dynamics/kernels/kernels.h"

/// Wakes every body, and has all pairs found afresh in the next step.
void rbl_forget_contacts(rbl_physics *physics);
