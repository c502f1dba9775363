#include "core/matter/parts/bonds.h"
#include "core/world/world.h"

uint32_t rbl_world_neighbours(const rbl_world *world, rbl_part_id id, rbl_part_id *found, uint32_t capacity) {
    if (!rbl_world_check_part(world, id, NULL)) return 0;
    const rbl_structure *structure = &world->structure;
    uint32_t count = 0;
    for (uint32_t link = rbl_part_at(structure, id.index)->first_bond; link;
         link = rbl_link_next(structure, link), count++)
        if (count < capacity) found[count] = (rbl_part_id){rbl_link_other(structure, link)};
    return count;
}
