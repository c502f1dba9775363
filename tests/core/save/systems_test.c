/// Saving the show, heat, fuses, fluids and tools.
#include <stdlib.h>

#include "core/world/save.h"
#include "tests/support/bustle.h"
#include "tests/support/saves.h"

#ifndef DAMAGE_TRIES
#define DAMAGE_TRIES 100
#endif

static rbl_world *bustle(const char *preset, uint32_t steps) {
    rbl_world *world = world_with(preset);
    world_set(world, "break_budget_ms", "0.2");
    world_set(world, "max_debris", "120");
    world_set(world, "max_particles", "300");
    world_set(world, "debris_life", "0.4");
    bustle_build(world);
    bustle_run(world, steps);
    return world;
}

/// A bit for each of the states that a save must be able to come in the midst of.
static uint32_t states_of(const rbl_world *world) {
    bool is_sinking = false, overflows = false, is_pool_alight = false;
    for (uint32_t i = 0; i < world->debris.live.count; i++) is_sinking |= rbl_world_chunk(world, i).sinking;
    for (uint32_t i = 0; i < world->fluids.pools.count; i++) {
        overflows |= world->fluids.pools.items[i].overflows;
        is_pool_alight |= world->fluids.pools.items[i].fire.alight;
    }
    const rbl_queue *queue = &world->queue;
    const bool states[] = {queue->is_cutting && queue->chunks.count && queue->fracturing.cell_count,
                           queue->is_cutting && queue->chunks.count && queue->slicing.lumps.count,
                           is_sinking,
                           world->marks.live.count,
                           world->stains.live.count,
                           world->thermal.burning.count,
                           world->thermal.appeared.count,
                           world->thermal.free_nodes.count,
                           world->fuses.burning.count,
                           world->tools.tasks.count,
                           world->fluids.jets.count,
                           overflows,
                           is_pool_alight};
    uint32_t bits = UINT32_MAX << RBL_COUNT_OF(states);
    for (uint32_t i = 0; i < RBL_COUNT_OF(states); i++) bits |= (uint32_t)states[i] << i;
    return bits;
}

static void copies_keep_step_in_the_midst_of_everything(void **state) {
    (void)state;
    for (const char *const *preset = (const char *const[]){"low", "ultra", NULL}; *preset; preset++) {
        rbl_world *world = bustle(*preset, 0);
        uint32_t seen = 0;
        while (rbl_world_steps(world) < BUSTLE_STEPS) {
            bustle_act(world);
            seen |= states_of(world);
            assert_copies_keep_step(world, 1, 1);
        }
        assert_int_equal(seen, UINT32_MAX);
        rbl_world_destroy(world);
    }
}

static void a_copy_takes_the_same_actions_to_the_same_end(void **state) {
    (void)state;
    rbl_world *world = bustle("high", BUSTLE_STEPS);
    for (uint32_t step = 5; step < BUSTLE_STEPS; step += 48) {
        rbl_world *early = bustle("high", step), *copy = copy_world(early), *copy_of_copy = copy_world(copy);
        bustle_run(copy_of_copy, BUSTLE_STEPS);
        saved_world expected = save_world(world), actual = save_world(copy_of_copy);
        assert_int_equal(actual.size, expected.size);
        assert_memory_equal(actual.bytes, expected.bytes, expected.size);
        free(expected.bytes);
        free(actual.bytes);
        rbl_world_destroy(early);
        rbl_world_destroy(copy);
        rbl_world_destroy(copy_of_copy);
    }
    rbl_world_destroy(world);
}

static double mass_charred(const rbl_world *world) {
    double mass = 0;
    for (rbl_part_id part = {1}; part.index <= rbl_world_part_count(world); part.index++)
        mass += rbl_world_part_heat(world, part).charred * rbl_world_part(world, part).mass;
    return mass;
}

static double liters_pooled(const rbl_world *world) {
    double liters = 0;
    for (uint32_t i = 0; i < rbl_world_pool_count(world); i++) liters += rbl_world_pool(world, i).liters;
    return liters;
}

static void without_caches_fires_burn_and_tanks_drain_as_they_would_have(void **state) {
    (void)state;
    rbl_world *world = bustle("high", 35);
    bustle_act(world);
    rbl_world *copy = copy_world_without_caches(world);
    assert_int_equal(rbl_world_hashes(copy).state, rbl_world_hashes(world).state);
    double charred_before = mass_charred(world);
    assert_true(rbl_world_step(world, NULL) && rbl_world_step(copy, NULL));
    bustle_run(world, 100);
    bustle_run(copy, 100);
    assert_true(rbl_world_validate(copy, NULL));
    assert_true(mass_charred(world) > 2 * charred_before);
    assert_close(mass_charred(copy), mass_charred(world), 0.1 * mass_charred(world));
    assert_close(liters_pooled(copy), liters_pooled(world), 0.01 * liters_pooled(world));
    assert_int_equal(copy->fuses.burning.count, 0);
    assert_int_not_equal(copy->queue.shown, 0);
    rbl_world_destroy(copy);
    rbl_world_destroy(world);
}

static void settings_life_rules_and_sound_keys_are_saved_but_not_hashed(void **state) {
    (void)state;
    rbl_world *world = world_with("low");
    rbl_part_id box =
        grounded_box(world, new_object(world, "a"), "stone", rbl_vec(1, 1, 1), rbl_vec(0, 0.5f, 0));
    uint64_t before =
        rbl_world_hash_tier(world, RBL_TIER_SHOW, rbl_world_hash_tier(world, RBL_TIER_OUTCOME, 0));
    world_set(world, "debris_life", "0");
    world_set(world, "outlines", "off");
    assert_true(rbl_world_add_life_rule(world, &(rbl_life_rule){.max_size = 9, .seconds = 0.1f}, NULL));
    assert_true(rbl_world_set_sound(world, "snap", "crack", NULL) &&
                rbl_world_set_sound(world, "explode", NULL, NULL) &&
                rbl_world_set_sound(world, "snap", "twang", NULL));
    assert_int_equal(
        rbl_world_hash_tier(world, RBL_TIER_SHOW, rbl_world_hash_tier(world, RBL_TIER_OUTCOME, 0)), before);

    rbl_world *copy = copy_world(world);
    for (const rbl_setting *setting = rbl_setting_table; setting->name; setting++)
        assert_true(rbl_settings_get(rbl_world_settings(copy), setting) ==
                    rbl_settings_get(rbl_world_settings(world), setting));
    rbl_sounds sounds;
    rbl_world_event_sounds(copy, &(rbl_event){.type = RBL_EVENT_SNAP}, &sounds);
    assert_string_equal(sounds.keys[0], "twang");
    rbl_world_event_sounds(copy, &(rbl_event){.type = RBL_EVENT_EXPLODE}, &sounds);
    assert_int_equal(sounds.count, 0);
    world_break(copy, box);
    world_drain(copy);
    assert_true(rbl_world_stats(copy).debris > 0);
    world_run(copy, 3);
    assert_int_equal(rbl_world_stats(copy).debris, 0);
    rbl_world_destroy(copy);
    rbl_world_destroy(world);
}

static void the_progress_of_a_tool_is_outcome(void **state) {
    (void)state;
    rbl_world *world = bustle("off", 1);
    uint64_t before = rbl_world_hash_tier(world, RBL_TIER_OUTCOME, 0);
    rbl_tools_module.step(&world->tools);
    assert_int_not_equal(rbl_world_hash_tier(world, RBL_TIER_OUTCOME, 0), before);
    rbl_world_destroy(world);
}

static void damaged_saves_are_refused_or_survived(void **state) {
    (void)state;
    for (const char *const *preset = (const char *const[]){"off", "low", "ultra", NULL}; *preset; preset++) {
        rbl_world *world = bustle(*preset, 35);
        bustle_act(world);
        world_set(world, "max_debris", "6");
        world_set(world, "max_particles", "30");
        assert_in_range(assert_damage_is_survived(world, (uint8_t) * *preset, DAMAGE_TRIES), 1,
                        DAMAGE_TRIES - 1);
        rbl_world_destroy(world);
    }
}

/// Makes a change to a field, which the validator of a module must find, and takes it back.
#define assert_found(world, module, field, value)           \
    do {                                                    \
        __typeof__(field) kept = (field);                   \
        rbl_error error;                                    \
        (field) = (value);                                  \
        assert_false(rbl_world_validate(world, &error));    \
        assert_refusal(&error, RBL_BAD_INPUT, module ": "); \
        (field) = kept;                                     \
    } while (0)

static void each_validator_of_the_show_can_fail(void **state) {
    (void)state;
    rbl_world *world = bustle("high", 40);
    assert_true(rbl_world_set_sound(world, "snap", "twang", NULL));
    assert_found(world, "settings", world->settings.supersampling, 0);
    assert_found(world, "sound keys", world->sounds.replacements.items[0], "");
    assert_found(world, "waiting breaks", world->queue.head, world->queue.head + 1);
    assert_found(world, "chunks", world->settings.max_debris, 1);
    assert_found(world, "chunks", rbl_live_chunk(&world->debris, 1)->id,
                 rbl_live_chunk(&world->debris, 0)->id);
    assert_found(world, "chunks", world->debris.next_due, RBL_NONE);
    assert_found(world, "marks", world->marks.made, 1);
    assert_found(world, "stains", world->stains.live.items[0].radius, 7);
    assert_found(world, "plumes", world->plumes.fires.items[0].tongues_upto, -1);
    assert_found(world, "particles", world->particles.live.items[0].age, 99);
    assert_true(rbl_world_validate(world, NULL));
    rbl_world_destroy(world);
}

static void each_validator_of_the_systems_can_fail(void **state) {
    (void)state;
    rbl_world *world = bustle("off", 40);
    rbl_heat_node *fire =
        rbl_node_at(&world->thermal, rbl_node_of(&world->thermal, world->thermal.burning.items[0].index));
    assert_found(world, "heat", fire->on_whole.view, fire->on_whole.view + 0.01);
    assert_found(world, "heat", fire->due, fire->due + 1);
    assert_found(world, "heat", fire->burning_place, 0);
    assert_found(world, "heat", world->thermal.beat, 0);
    assert_found(world, "fuses", world->fuses.is_lit.items[world->fuses.burning.items[0].part], false);
    assert_found(world, "fluids", world->fluids.containers.items[0]->amount, 1e3);
    assert_found(world, "fluids", world->fluids.jets.count, 0);
    assert_found(world, "tools", world->tools.tasks.items[0].steps, 1);
    assert_true(rbl_world_validate(world, NULL));
    rbl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_keep_step_in_the_midst_of_everything),
        cmocka_unit_test(a_copy_takes_the_same_actions_to_the_same_end),
        cmocka_unit_test(without_caches_fires_burn_and_tanks_drain_as_they_would_have),
        cmocka_unit_test(settings_life_rules_and_sound_keys_are_saved_but_not_hashed),
        cmocka_unit_test(the_progress_of_a_tool_is_outcome),
        cmocka_unit_test(damaged_saves_are_refused_or_survived),
        cmocka_unit_test(each_validator_of_the_show_can_fail),
        cmocka_unit_test(each_validator_of_the_systems_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
