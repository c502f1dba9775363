/// What the tests of heat share.
#pragma once

#include "tests/support/worlds.h"

/// With no show.
rbl_world *oven_world(float rate, float speed);

/// Runs for so many seconds of heat's own time.
void oven_run(rbl_world *world, double seconds);

/// A source that lasts for so many seconds of heat's own time.
void oven_heat(rbl_world *world, rbl_vec3 position, float radius, float temperature, float seconds,
               bool flame);

rbl_material material_like(const rbl_world *world, const char *base, const char *name);
void material_add(rbl_world *world, rbl_material material);

/// A grounded box that is an object of its own.
rbl_part_id lone_box(rbl_world *world, const char *material, rbl_vec3 size, rbl_vec3 position);

float temperature_of(const rbl_world *world, rbl_part_id part);
bool is_burning(const rbl_world *world, rbl_part_id part);
