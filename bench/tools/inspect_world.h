/// Describing and drawing the parts of a world that has just been built.
#pragma once

#include "reports/run/inspection.h"
#include "rubble/rubble.h"

/// Sets `mass`, `size`, `parts`, `bonds` and `unconnected`.
void inspect_parts(pool *memory, const rbl_world *world, inspection *found);

/// Saves shaded.png, support.png, and parts.png, which has each convex part bare and in a colour of its own.
bool inspect_draw(pool *memory, const rbl_world *world, rbl_shot shot, const char *folder, rbl_error *error);
