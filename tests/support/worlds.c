#include "tests/support/worlds.h"

#include <string.h>

#include "core/world/world.h"

void check_close(double actual, double expected, double tolerance, const char *text, const char *file,
                 int line) {
    if (fabs(actual - expected) <= tolerance) return;
    print_error("%s is %.9g, not within %g of %.9g\n", text, actual, tolerance, expected);
    _fail(file, line);
}

void assert_refusal(const rbl_error *error, rbl_status status, const char *words) {
    if (!strstr(error->message, words)) fail_msg("'%s' does not hold '%s'", error->message, words);
    assert_int_equal(error->status, status);
}

static void require(bool succeeded, const rbl_error *error) {
    if (!succeeded) fail_msg("%s", error->message);
}

rbl_world *world_with(const char *preset) {
    return world_keeping(preset, rbl_world_def_default().max_events);
}

rbl_world *world_keeping(const char *preset, uint32_t max_events) {
    rbl_error error = {0};
    rbl_world_def def = rbl_world_def_default();
    def.max_events = max_events;
    rbl_world *world = rbl_world_create(&def, &error);
    rbl_settings settings;
    require(world && rbl_settings_preset(&settings, preset, &error) &&
                rbl_world_set_settings(world, &settings, &error),
            &error);
    return world;
}

void world_set(rbl_world *world, const char *key, const char *value) {
    rbl_error error = {0};
    rbl_settings settings = *rbl_world_settings(world);
    require(rbl_settings_set(&settings, key, value, &error) &&
                rbl_world_set_settings(world, &settings, &error),
            &error);
}

void world_run(rbl_world *world, double seconds) {
    rbl_error error = {0};
    for (long left = lround(seconds * rbl_world_rules(world)->rate); left > 0; left--)
        require(rbl_world_step(world, &error), &error);
}

uint32_t world_drain(rbl_world *world) {
    uint32_t steps = 0;
    for (; rbl_world_stats(world).queued; steps++) assert_true(rbl_world_step(world, NULL));
    return steps;
}

rbl_object_id new_object(rbl_world *world, const char *name) {
    rbl_error error = {0};
    rbl_object_def def = rbl_object_def_default();
    def.name = name;
    rbl_object_id object = rbl_world_add_object(world, &def, &error);
    require(object.index, &error);
    return object;
}

rbl_part_def box_def(rbl_object_id object, rbl_vec3 size, rbl_vec3 position) {
    rbl_part_def def = rbl_part_def_default();
    def.object = object;
    def.size = size;
    def.pose.position = position;
    return def;
}

rbl_part_id world_add(rbl_world *world, rbl_part_def def) {
    rbl_error error = {0};
    rbl_part_id part = rbl_world_add_part(world, &def, &error);
    require(part.index, &error);
    return part;
}

static rbl_part_id add_made_of(rbl_world *world, rbl_part_def def, const char *material, bool grounded) {
    def.material = rbl_world_find_material(world, material, NULL);
    def.grounded = grounded;
    assert_true(def.material.index);
    return world_add(world, def);
}

rbl_part_id loose_box(rbl_world *world, rbl_object_id object, const char *material, rbl_vec3 size,
                      rbl_vec3 position) {
    return add_made_of(world, box_def(object, size, position), material, false);
}

rbl_part_id grounded_box(rbl_world *world, rbl_object_id object, const char *material, rbl_vec3 size,
                         rbl_vec3 position) {
    return add_made_of(world, box_def(object, size, position), material, true);
}

void world_hit(rbl_world *world, rbl_part_id part, float damage, rbl_vec3 from) {
    rbl_error error = {0};
    require(rbl_world_hit(world, &(rbl_hit_def){part, damage, true, from}, &error), &error);
}

void world_blast(rbl_world *world, rbl_vec3 position, float radius, float damage) {
    rbl_error error = {0};
    require(rbl_world_blast(world, &(rbl_blast_def){position, radius, damage, .carve = false}, &error),
            &error);
}

void world_break(rbl_world *world, rbl_part_id part) {
    rbl_error error = {0};
    require(rbl_world_break(world, part, &error), &error);
}

uint32_t recent_events(const rbl_world *world, rbl_event_type type, rbl_event *last) {
    uint64_t seen = world->kept_events.step_ends[1];
    uint32_t count = 0;
    rbl_events events = rbl_world_events(world, &seen);
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.items[i].type != type) continue;
        if (last) *last = events.items[i];
        count++;
    }
    return count;
}

void build_hut(rbl_world *world) {
    rbl_object_id hut = new_object(world, "hut");
    for (int side = -1; side <= 1; side += 2) {
        for (int row = 0; row < 3; row++) {
            rbl_part_def block =
                box_def(hut, rbl_vec(0.3f, 0.8f, 1.2f), rbl_vec((float)side, 0.4f + 0.8f * (float)row, 0));
            add_made_of(world, block, "brick", row == 0);
        }
    }
    loose_box(world, hut, "glass", rbl_vec(1.7f, 0.8f, 0.01f), rbl_vec(0, 1.2f, 0));
    for (int plank = -2; plank <= 2; plank++)
        loose_box(world, hut, "wood", rbl_vec(0.5f, 0.1f, 1.4f), rbl_vec(0.5f * (float)plank, 2.45f, 0));
    loose_box(world, hut, "stone", rbl_vec(0.6f, 3, 0.6f), rbl_vec(0.5f, 4, -0.3f));
    grounded_box(world, new_object(world, "bush"), "foliage", rbl_vec(0.8f, 0.8f, 0.8f), rbl_vec(0, 0.4f, 2));
}
