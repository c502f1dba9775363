/// Changing the settings between steps, and the ids of chunks.
#include <stdio.h>

#include "core/world/save.h"
#include "tests/support/bustle.h"
#include "tests/support/saves.h"

static void assert_valid(const rbl_world *world) {
    rbl_error error;
    if (!rbl_world_validate(world, &error)) fail_msg("step %u: %s", rbl_world_steps(world), error.message);
}

/// Often the least that it may be, and else mostly small, so that the caps bite.
static void roll_setting(rbl_settings *settings, const rbl_setting *setting, rbl_random *random) {
    uint64_t bits = rbl_random_bits(random);
    double above_least = bits % 5 ? (double)(bits >> 8 & ((1u << (bits >> 4) % 10) - 1)) : 0;
    if (setting->type == RBL_SETTING_NUMBER) above_least /= bits >> 32 & 1 ? 16 : 512;
    char text[32];
    snprintf(text, sizeof text, "%g", fmin(setting->min + above_least, setting->max));
    const char *value = text;
    if (setting->type == RBL_SETTING_SWITCH) value = bits % 2 ? "on" : "off";
    if (setting->choices) value = setting->choices[bits % rbl_count_names(setting->choices)];
    assert_true(rbl_settings_set(settings, setting->name, value, NULL));
}

static void change_at_random(rbl_world *world, rbl_random *random) {
    rbl_settings settings = *rbl_world_settings(world);
    if (rbl_random_bits(random) % 4 == 0)
        assert_true(rbl_settings_preset(
            &settings, rbl_preset_names[rbl_random_bits(random) % rbl_count_names(rbl_preset_names)], NULL));
    for (const rbl_setting *setting = rbl_setting_table; setting->name; setting++)
        if (rbl_random_bits(random) % 4 == 0) roll_setting(&settings, setting, random);
    assert_true(rbl_world_set_settings(world, &settings, NULL));
}

static void assert_caps_hold(const rbl_world *world) {
    const rbl_settings *settings = rbl_world_settings(world);
    rbl_stats stats = rbl_world_stats(world);
    assert_true(stats.debris <= (settings->debris == RBL_DEBRIS_OFF ? 0 : settings->max_debris));
    assert_true(stats.particles <= (settings->particles == RBL_PARTICLES_OFF ? 0 : settings->max_particles));
    assert_true(stats.marks <= settings->max_marks && rbl_world_stain_count(world) <= settings->max_stains);
    rbl_part_view view;
    for (rbl_part_id part = {1}; part.index <= rbl_world_part_count(world); part.index++)
        if (rbl_world_part_view(world, part, &view))
            assert_true(view.solid.marks.count <= settings->max_marks_per_part);
    assert_valid(world);
}

static uint64_t outcome_of(const rbl_world *world) {
    return rbl_world_hash_tier(world, RBL_TIER_OUTCOME, rbl_world_hashes(world).outcome);
}

static void random_settings_at_random_steps_keep_the_outcome_and_the_caps(void **state) {
    (void)state;
    uint64_t outcomes[BUSTLE_STEPS];
    rbl_world *plain = world_with("off");
    bustle_build(plain);
    for (uint32_t step = 0; step < BUSTLE_STEPS; step++) {
        bustle_run(plain, step + 1);
        outcomes[step] = outcome_of(plain);
    }
    rbl_world_destroy(plain);

    uint32_t in_mid_break = 0, with_chunks_lost = 0;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        rbl_random random = rbl_random_stream(seed, "settings");
        rbl_world *world = world_with("medium");
        world_set(world, "break_budget_ms", "0.1");
        bustle_build(world);
        for (uint32_t step = 0; step < BUSTLE_STEPS; step++) {
            bustle_act(world);
            bool changes = rbl_random_bits(&random) % (world->queue.is_cutting ? 2 : 2 * seed) == 0;
            uint32_t chunks = rbl_world_stats(world).debris;
            in_mid_break += changes && world->queue.is_cutting;
            if (changes) change_at_random(world, &random);
            with_chunks_lost += rbl_world_stats(world).debris < chunks;
            assert_caps_hold(world);
            if (changes && step % 3 == 0)
                assert_copies_keep_step(world, 1, 1);
            else
                assert_true(rbl_world_step(world, NULL));
            assert_caps_hold(world);
            assert_int_equal(outcome_of(world), outcomes[step]);
        }
        rbl_world_destroy(world);
    }
    assert_true(in_mid_break >= 10 && with_chunks_lost >= 10);
}

static rbl_world *broken_block(const char *preset, const char *budget_ms, float height) {
    rbl_world *world = world_keeping(preset, 0);
    world_set(world, "break_budget_ms", budget_ms);
    world_set(world, "debris_life", "0");
    world_break(
        world, grounded_box(world, new_object(world, "a"), "stone", rbl_vec(1, 1, 1), rbl_vec(0, height, 0)));
    assert_true(rbl_world_step(world, NULL));
    return world;
}

static void setting_what_is_set_already_changes_nothing(void **state) {
    (void)state;
    rbl_world *world = broken_block("ultra", "100", 0.5f), *twin = copy_world(world);
    for (int i = 0; i < 20; i++) {
        assert_true(rbl_world_set_settings(world, rbl_world_settings(world), NULL));
        assert_true(rbl_world_step(world, NULL) && rbl_world_step(twin, NULL));
    }
    assert_int_equal(rbl_world_hashes(world).state, rbl_world_hashes(twin).state);
    rbl_world_destroy(world);
    rbl_world_destroy(twin);
}

static void a_break_is_shown_though_the_mode_changes_on_every_step(void **state) {
    (void)state;
    rbl_world *world = broken_block("high", "0", 0.5f), *steady = copy_world(world);
    uint32_t steps = world_drain(steady);
    for (uint32_t i = 0; i < steps; i++) {
        world_set(world, "debris", i % 2 ? "collide" : "fall");
        assert_true(rbl_world_step(world, NULL));
    }
    assert_true(steps > 10);
    assert_int_equal(rbl_world_stats(world).debris, rbl_world_stats(steady).debris);
    rbl_world_destroy(world);
    rbl_world_destroy(steady);
}

static void changes_in_mid_break_and_in_flight_leak_nothing(void **state) {
    (void)state;
    rbl_world *world = broken_block("high", "0.1", 0.5f);
    size_t bytes[12];
    for (size_t round = 0; round < RBL_COUNT_OF(bytes); round++) {
        for (const char *const *mode = (const char *const[]){"off", "fall", "collide", NULL}; *mode; mode++) {
            world_set(world, "debris", "physics");
            assert_true(rbl_world_restore(world, (rbl_object_id){1}, NULL));
            world_break(world, (rbl_part_id){1});
            while (!world->queue.is_cutting || !world->queue.chunks.count)
                assert_true(rbl_world_step(world, NULL));
            world_set(world, "debris", *mode);
            world_drain(world);
            world_set(world, "debris", "fall");
            world_set(world, "debris", "off");
        }
        bytes[round] = rbl_world_memory(world).bytes;
    }
    // A list may still grow once, but one shape lost in each round would come to more than this.
    assert_in_range(bytes[11], 0, bytes[3] + 1000);
    rbl_world_destroy(world);
}

static void chunks_take_up_a_new_mode_gravity_and_life(void **state) {
    (void)state;
    rbl_world *world = broken_block("high", "100", 20);
    uint32_t count = rbl_world_stats(world).debris;
    rbl_chunk_view flying = rbl_world_chunk(world, 0);
    assert_true(flying.velocity.x != 0);

    world_set(world, "debris", "fall");
    world_run(world, 0.5);
    rbl_chunk_view dropping = rbl_world_chunk(world, 0);
    assert_close(dropping.position.x, flying.position.x, 1e-5);
    assert_close(dropping.velocity.y, fmin(flying.velocity.y, 0) - 0.5 * 14, 1e-3);

    world_set(world, "debris", "physics");
    world_set(world, "debris_gravity", "30");
    world_run(world, 0.2);
    assert_close(rbl_world_chunk(world, 0).velocity.y, dropping.velocity.y - 0.2 * 30, 0.1);
    world_run(world, 5);
    assert_int_equal(rbl_world_stats(world).debris, count);
    assert_true(rbl_world_chunk(world, 0).asleep && rbl_world_chunk(world, 0).position.y > 0);

    world_set(world, "debris_life", "1");
    world_run(world, 0.1);
    assert_true(rbl_world_chunk(world, 0).sinking);
    world_run(world, 2.1);
    assert_int_equal(rbl_world_stats(world).debris, 0);
    rbl_world_destroy(world);
}

static void raised_caps_are_used(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    bustle_build(world);
    bustle_run(world, 5);
    rbl_settings settings;
    assert_true(rbl_settings_preset(&settings, "high", NULL) &&
                rbl_world_set_settings(world, &settings, NULL));
    bustle_run(world, 70);
    rbl_stats stats = rbl_world_stats(world);
    assert_true(stats.debris > 100 && stats.particles > 100 && stats.marks > 0 &&
                world->stains.live.count > 0);
    rbl_world_destroy(world);
}

static void a_lower_cap_keeps_the_newest_marks(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_object_id plates = new_object(world, "plates");
    for (int i = 0; i < 2; i++)
        grounded_box(world, plates, "steel", rbl_vec(1, 1, 1), rbl_vec(2 * (float)i, 0.5f, 0));
    for (uint32_t i = 0; i < 8; i++)
        rbl_marks_add(&world->marks, 1 + i / 5, (rbl_mark){RBL_MARK_DENT, .radius = 1, .seed = i});
    world_set(world, "max_marks_per_part", "3");
    assert_int_equal(rbl_world_stats(world).marks, 6);
    assert_int_equal(rbl_marks_of(&world->marks, 1).items[0].seed, 2);
    world_set(world, "max_marks", "4");
    assert_int_equal(rbl_marks_of(&world->marks, 1).count, 1);
    assert_int_equal(rbl_marks_of(&world->marks, 1).items[0].seed, 4);
    rbl_world_destroy(world);
}

static void a_chunk_keeps_its_id_and_no_other_ever_has_it(void **state) {
    (void)state;
    rbl_world *world = broken_block("high", "100", 0.5f);
    uint32_t count = rbl_world_stats(world).debris;
    rbl_chunk_view oldest = rbl_world_chunk(world, 0), newest = rbl_world_chunk(world, count - 1), found;
    assert_int_equal(oldest.id.serial, 1);
    assert_false(rbl_world_find_chunk(world, (rbl_chunk_id){0}, &found));
    world_set(world, "max_debris", "5");
    assert_false(rbl_world_find_chunk(world, oldest.id, &found));

    rbl_world *copy = copy_world(world);
    assert_true(rbl_world_find_chunk(copy, newest.id, &found) && found.volume == newest.volume);
    assert_true(rbl_world_restore(copy, (rbl_object_id){1}, NULL));
    world_break(copy, (rbl_part_id){1});
    world_drain(copy);
    assert_false(rbl_world_find_chunk(copy, newest.id, &found));
    for (uint32_t i = 0; i < 5; i++) {
        assert_true(rbl_world_find_chunk(copy, (rbl_chunk_id){count + 1 + i}, &found));
        assert_ptr_equal(found.solid.shape, rbl_world_chunk(copy, i).solid.shape);
    }
    rbl_world_destroy(copy);
    rbl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_settings_at_random_steps_keep_the_outcome_and_the_caps),
        cmocka_unit_test(setting_what_is_set_already_changes_nothing),
        cmocka_unit_test(a_break_is_shown_though_the_mode_changes_on_every_step),
        cmocka_unit_test(changes_in_mid_break_and_in_flight_leak_nothing),
        cmocka_unit_test(chunks_take_up_a_new_mode_gravity_and_life),
        cmocka_unit_test(raised_caps_are_used),
        cmocka_unit_test(a_lower_cap_keeps_the_newest_marks),
        cmocka_unit_test(a_chunk_keeps_its_id_and_no_other_ever_has_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
