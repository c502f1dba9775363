/// What the programs that measure the core against its targets share. Each exits 1 if one is missed.
#pragma once

#include "rubble/rubble.h"

/// For the calls whose result goes to `require`.
extern rbl_error error;

/// Exits with `error` unless a call succeeded.
void require(bool succeeded);

/// "met" or "MISSED", which exit_status remembers.
const char *verdict(bool met);
int exit_status(void);

rbl_world *new_world(const char *preset);
rbl_world *new_world_from(rbl_world_def def, const char *preset);
void take_steps(rbl_world *world, int count);

/// One object of so many blocks along x, y and z, grounded along its bottom. Their ids run along x, then z,
/// then y, from the one returned.
rbl_part_id build_blocks(rbl_world *world, const char *material, rbl_vec3 block, rbl_vec3 corner,
                         const int counts[3]);
