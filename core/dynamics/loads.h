/// What the rest of this folder needs of loads.c, beyond physics.h.
#pragma once

#include "core/dynamics/kernels/kernels.h"

/// Turns the notes of rbl_note_load into the report of the call that is ending.
void rbl_report_loads(rbl_physics *physics);
