/// What each module forgets when an object is removed or restored.
#include "core/world/wipe.h"

#include "core/world/blasts.h"

void rbl_world_wipe_part(rbl_world *world, uint32_t part) { rbl_world_forget_part(world, part); }

void rbl_world_wipe_object(rbl_world *world, uint32_t object) { rbl_world_forget_object(world, object); }
