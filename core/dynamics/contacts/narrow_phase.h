/// The narrow phase: where the pieces of each pair touch.
#pragma once

#include "core/dynamics/kernels/kernels.h"

/// Brings every contact up to date, wakes what is hit, and lists the contacts to be solved.
void rbl_collide(rbl_physics *physics);
