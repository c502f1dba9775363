/// What each module forgets when an object is removed or restored.
#include "core/world/wipe.h"

#include "core/world/blasts.h"

void rbl_world_wipe_part(rbl_world *world, uint32_t part) {
    rbl_world_forget_part(world, part);
    rbl_world_refill_part(world, part);
    rbl_marks_wipe(&world->marks, part);
}

void rbl_world_wipe_object(rbl_world *world, uint32_t object) {
    rbl_world_forget_object(world, object);
    rbl_tools_drop_object(&world->tools, object);
    rbl_queue_drop_object(&world->queue, object);
    rbl_debris_drop_object(&world->debris, object);
    rbl_stains_wipe(&world->stains, object);
}
