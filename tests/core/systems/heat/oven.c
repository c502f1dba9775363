#include "tests/core/systems/heat/oven.h"

rbl_world *oven_world(float rate, float speed) {
    rbl_world *world = world_keeping("off", 0);
    rbl_rules rules = rbl_rules_default();
    rules.rate = rate;
    rules.heat_speed = speed;
    assert_true(rbl_world_set_rules(world, &rules, NULL));
    return world;
}

void oven_run(rbl_world *world, double seconds) {
    world_run(world, seconds / rbl_world_rules(world)->heat_speed);
}

void oven_heat(rbl_world *world, rbl_vec3 position, float radius, float temperature, float seconds,
               bool flame) {
    rbl_heat_def def = {position, radius, temperature, seconds / rbl_world_rules(world)->heat_speed,
                        .flame = flame};
    assert_true(rbl_world_heat(world, &def, NULL));
}

rbl_material material_like(const rbl_world *world, const char *base, const char *name) {
    rbl_material material = *rbl_world_material(world, rbl_world_find_material(world, base, NULL));
    material.name = name;
    return material;
}

void material_add(rbl_world *world, rbl_material material) {
    assert_true(rbl_world_add_material(world, &material, NULL).index);
}

rbl_part_id lone_box(rbl_world *world, const char *material, rbl_vec3 size, rbl_vec3 position) {
    return grounded_box(world, new_object(world, "sample"), material, size, position);
}

float temperature_of(const rbl_world *world, rbl_part_id part) {
    return rbl_world_part_heat(world, part).temperature;
}

bool is_burning(const rbl_world *world, rbl_part_id part) {
    return rbl_world_part_heat(world, part).burning > 0;
}
