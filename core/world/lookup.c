/// The small questions that every other call asks of a world: its time, its ids and its limits.
#include "core/matter/parts/slots.h"
#include "core/world/world.h"

uint32_t rbl_world_steps(const rbl_world *world) { return world->context.step; }

double rbl_world_time(const rbl_world *world) {
    return world->context.step / (double)world->context.rules.rate;
}

uint32_t rbl_world_part_count(const rbl_world *world) { return world->structure.parts.count - 1; }

rbl_material_id rbl_world_find_material(const rbl_world *world, const char *name, rbl_error *error) {
    return rbl_library_find(&world->library, name, error);
}

const rbl_material *rbl_world_material(const rbl_world *world, rbl_material_id id) {
    return rbl_library_get(&world->library, id, NULL);
}

bool rbl_world_check_part(const rbl_world *world, rbl_part_id id, rbl_error *error) {
    return (id.index && id.index < world->structure.parts.count) ||
           rbl_fail(error, RBL_BAD_INPUT, "part %u is not one of this world's", id.index);
}

uint32_t rbl_world_check_object(const rbl_world *world, rbl_object_id id, rbl_error *error) {
    uint32_t index = rbl_slots_find_object(&world->structure, id);
    if (index) return index;
    if (id.index && id.index <= world->structure.slots.objects_made)
        return rbl_fail(error, RBL_BAD_INPUT,
                        "object %u has been forgotten, since %d others were removed after it; only "
                        "objects made before the first step are kept for good",
                        id.index, RBL_REMOVED_OBJECTS_KEPT);
    return rbl_fail(error, RBL_BAD_INPUT, "object %u is not one of this world's", id.index);
}

/// Objects have the same limit as parts, so that empty ones cannot grow without end.
bool rbl_world_check_room(const rbl_world *world, const char *what, double wanted, rbl_error *error) {
    return wanted <= world->max_parts ||
           rbl_fail(error, RBL_OVER_LIMIT, "this would make %.0f %s; the limit is %u", wanted, what,
                    world->max_parts);
}

/// The ids that discarded parts have given back do not count, so a world that was once full can go on.
bool rbl_world_check_room_for_parts(const rbl_world *world, double more, rbl_error *error) {
    const rbl_slots *slots = &world->structure.slots;
    double wanted = rbl_world_part_count(world) + more;
    for (uint32_t i = 0; wanted > world->max_parts && i < slots->vacant.count; i++)
        wanted -= slots->vacant.items[i].count;
    return rbl_world_check_room(world, "parts", wanted, error);
}

/// How many pieces a cut makes is not known beforehand, so the last one may pass the limit.
bool rbl_world_check_room_to_carve(const rbl_world *world, rbl_error *error) {
    return rbl_world_check_room_for_parts(world, 1, error);
}

uint32_t rbl_world_part_generation(const rbl_world *world, rbl_part_id id) {
    return rbl_world_check_part(world, id, NULL) ? rbl_part_at(&world->structure, id.index)->generation : 0;
}

rbl_part_id rbl_world_part_of_generation(const rbl_world *world, rbl_part_id id, uint32_t generation) {
    return rbl_world_part_generation(world, id) == generation
               ? id
               : (rbl_part_id){world->structure.slots.stand_in};
}
