/// Short ways to build and run worlds in tests. Each fails the test if the world refuses.
#pragma once

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "rubble/rubble.h"

#define assert_close(actual, expected, tolerance) \
    check_close(actual, expected, tolerance, #actual, __FILE__, __LINE__)
void check_close(double actual, double expected, double tolerance, const char *text, const char *file,
                 int line);

/// Fails unless the error has this status and its message holds `words`.
void assert_refusal(const rbl_error *error, rbl_status status, const char *words);

rbl_world *world_with(const char *preset);
rbl_world *world_keeping(const char *preset, uint32_t max_events);
void world_set(rbl_world *world, const char *key, const char *value);
void world_run(rbl_world *world, double seconds);

/// Steps until the break queue is empty, and returns how many steps that took.
uint32_t world_drain(rbl_world *world);

rbl_object_id new_object(rbl_world *world, const char *name);

/// A box of concrete, for world_add.
rbl_part_def box_def(rbl_object_id object, rbl_vec3 size, rbl_vec3 position);
rbl_part_id world_add(rbl_world *world, rbl_part_def def);

rbl_part_id loose_box(rbl_world *world, rbl_object_id object, const char *material, rbl_vec3 size,
                      rbl_vec3 position);
rbl_part_id grounded_box(rbl_world *world, rbl_object_id object, const char *material, rbl_vec3 size,
                         rbl_vec3 position);

void world_hit(rbl_world *world, rbl_part_id part, float damage, rbl_vec3 from);
void world_blast(rbl_world *world, rbl_vec3 position, float radius, float damage);
void world_break(rbl_world *world, rbl_part_id part);

/// Counts the events of a type in the last step and the actions around it, and gives the last of them.
uint32_t recent_events(const rbl_world *world, rbl_event_type type, rbl_event *last);

/// A hut of brick, wood and glass with a bush beside it, all in reach of a blast at (0, 1, 1).
void build_hut(rbl_world *world);
