/// What the rest of a world asks of blasts, fuses and containers.
#pragma once

#include "core/world/world.h"

/// Takes a valid def. `source` is the part that explodes, or 0; `now` is the exact time, for the fuses it
/// lights.
void rbl_world_set_off(rbl_world *world, const rbl_blast_def *def, uint32_t source, double now);

/// Lights the fuses, opens the holes and spills the containers that new events call for.
void rbl_world_follow_blows(rbl_world *world, double now);

/// Lights the fuses of hot parts, and sets off those that are due.
void rbl_world_step_fuses(void *self);

/// Check, and then carry out, the `hollow` and `explosive` of a part that is being built.
bool rbl_world_check_filling(rbl_world *world, const rbl_part_def *def, const rbl_polytope *shape,
                             rbl_error *error);
void rbl_world_fill_part(rbl_world *world, const rbl_part_def *def, uint32_t part);
