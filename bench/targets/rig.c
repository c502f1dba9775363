#include "bench/targets/rig.h"

#include <stdio.h>
#include <stdlib.h>

rbl_error error;
static bool all_met = true;

void require(bool succeeded) {
    if (succeeded) return;
    fprintf(stderr, "%s\n", error.message);
    exit(3);
}

const char *verdict(bool met) {
    all_met &= met;
    return met ? "met" : "MISSED";
}

int exit_status(void) { return all_met ? 0 : 1; }

rbl_world *new_world(const char *preset) { return new_world_from(rbl_world_def_default(), preset); }

rbl_world *new_world_from(rbl_world_def def, const char *preset) {
    rbl_world *world = rbl_world_create(&def, &error);
    rbl_settings settings;
    require(world && rbl_settings_preset(&settings, preset, &error) &&
            rbl_world_set_settings(world, &settings, &error));
    return world;
}

void take_steps(rbl_world *world, int count) {
    for (int i = 0; i < count; i++) require(rbl_world_step(world, &error));
}

rbl_part_id build_blocks(rbl_world *world, const char *material, rbl_vec3 block, rbl_vec3 corner,
                         const int counts[3]) {
    rbl_object_def object = rbl_object_def_default();
    object.pose.position = corner;
    rbl_part_def part = rbl_part_def_default();
    part.object = rbl_world_add_object(world, &object, &error);
    part.material = rbl_world_find_material(world, material, &error);
    part.size = block;
    rbl_part_id first = {rbl_world_part_count(world) + 1};
    for (int i = 0; i < counts[0] * counts[1] * counts[2]; i++) {
        int x = i % counts[0], z = i / counts[0] % counts[2], y = i / counts[0] / counts[2];
        part.pose.position = rbl_mul(block, rbl_vec((float)x, (float)y + 0.5f, (float)z));
        part.grounded = y == 0;
        require(rbl_world_add_part(world, &part, &error).index);
    }
    return first;
}
