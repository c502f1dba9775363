/// The list of changes. The random scenes also hold it to the world on every step.
#include "tests/support/mirror.h"
#include "tests/support/saves.h"
#include "tests/support/worlds.h"

static rbl_changes take(rbl_world *world) {
    rbl_changes changes;
    assert_true(rbl_world_take_changes(world, &changes, NULL));
    return changes;
}

static uint32_t total(rbl_changes c) {
    return c.parts.went.count + c.parts.appeared.count + c.parts.moved.count + c.parts.changed.count +
           c.chunks.went.count + c.chunks.appeared.count + c.chunks.moved.count + c.chunks.changed.count;
}

static void only_what_falls_is_listed_and_nothing_once_it_rests(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_object_id object = new_object(world, "yard");
    grounded_box(world, object, "stone", rbl_vec(1, 1, 1), rbl_vec(5, 0.5f, 0));
    rbl_part_id crate = loose_box(world, object, "wood", rbl_vec(1, 1, 1), rbl_vec(0, 0.7f, 0));
    rbl_changes first = take(world);
    assert_true(first.parts.appeared.count == 2 && total(first) == 2);

    world_run(world, 0.1);
    rbl_changes falling = take(world);
    assert_true(total(falling) == 1 && falling.parts.moved.count == 1);
    assert_int_equal(falling.parts.moved.items[0].index, crate.index);

    world_run(world, 3);
    take(world);
    world_run(world, 1);
    assert_int_equal(total(take(world)), 0);
    rbl_world_destroy(world);
}

static void a_part_that_came_and_went_is_in_no_list(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    take(world);
    rbl_object_id object = new_object(world, "shell");
    loose_box(world, object, "steel", rbl_vec(1, 1, 1), rbl_vec(0, 5, 0));
    assert_true(rbl_world_remove(world, object, NULL));
    assert_int_equal(total(take(world)), 0);
    rbl_world_destroy(world);
}

static void a_copy_follows_a_blast_however_seldom_it_asks(void **state) {
    (void)state;
    static const char *const presets[] = {"off", "low", "medium", "high"};
    for (uint32_t i = 0; i < RBL_COUNT_OF(presets); i++) {
        rbl_world *world = world_with(presets[i]), *unwatched = world_with(presets[i]);
        mirror copy = {0};
        for (int twin = 0; twin < 2; twin++) {
            world_set(twin ? unwatched : world, "debris_life", "0.7");
            build_hut(twin ? unwatched : world);
            if (!twin) assert_null(mirror_follow(&copy, world));
            world_blast(twin ? unwatched : world, rbl_vec(0, 1, 1), 2.5f, 12);
        }
        for (uint32_t step = 0; step < 330; step++) {
            assert_true(rbl_world_step(world, NULL) && rbl_world_step(unwatched, NULL));
            const char *fault = step % (1 + i * i) ? NULL : mirror_follow(&copy, world);
            if (fault) fail_msg("under %s, at step %u, %s", presets[i], step, fault);
        }
        assert_true(i == 0 || copy.chunks.count > 10);
        assert_int_equal(rbl_world_hashes(world).state, rbl_world_hashes(unwatched).state);
        mirror_free(&copy);
        rbl_world_destroy(world);
        rbl_world_destroy(unwatched);
    }
}

static void all_of_a_loaded_world_appears(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    build_hut(world);
    world_blast(world, rbl_vec(0, 1, 1), 2.5f, 12);
    world_drain(world);
    take(world);
    rbl_world *loaded = copy_world(world);
    rbl_changes changes = take(loaded);
    assert_int_equal(changes.parts.appeared.count, rbl_world_stats(world).parts);
    assert_int_equal(changes.chunks.appeared.count, rbl_world_stats(world).debris);
    assert_int_equal(changes.chunks.appeared.items[0].serial, rbl_world_chunk(world, 0).id.serial);
    rbl_world_destroy(world);
    rbl_world_destroy(loaded);
}

static void a_bar_that_takes_up_the_heat_of_its_wall_is_listed(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_part_def wall = box_def(new_object(world, "wall"), rbl_vec(1, 1, 0.2f), rbl_vec(0, 0.5f, 0));
    wall.material = rbl_world_find_material(world, "ice", NULL);
    wall.grounded = wall.layers.rebar.present = true;
    rbl_part_id part = world_add(world, wall);
    rbl_heat_def heat = {{0, 0.5f, 0}, 1, 1500, .duration = 10};
    assert_true(rbl_world_heat(world, &heat, NULL));
    world_run(world, 5);
    assert_true(rbl_world_part_heat(world, part).melted > 0);
    assert_true(rbl_world_swing(world, &(rbl_swing_def){part, RBL_BLOW_BLUNT, 2000, 0.08f, .mass = 2}, NULL));
    mirror copy = {0};
    for (int i = 0; i < 30; i++) {
        assert_null(mirror_follow(&copy, world));
        assert_true(i % 2 ? rbl_world_step(world, NULL) : rbl_world_heat(world, &heat, NULL));
    }
    mirror_free(&copy);
    rbl_world_destroy(world);
}

static void parts_that_new_rules_warm_are_listed(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    build_hut(world);
    mirror copy = {0};
    assert_null(mirror_follow(&copy, world));
    rbl_rules rules = rbl_rules_default();
    rules.ambient = 40;
    assert_true(rbl_world_set_rules(world, &rules, NULL));
    assert_null(mirror_follow(&copy, world));
    mirror_free(&copy);
    rbl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_falls_is_listed_and_nothing_once_it_rests),
        cmocka_unit_test(a_part_that_came_and_went_is_in_no_list),
        cmocka_unit_test(a_copy_follows_a_blast_however_seldom_it_asks),
        cmocka_unit_test(all_of_a_loaded_world_appears),
        cmocka_unit_test(parts_that_new_rules_warm_are_listed),
        cmocka_unit_test(a_bar_that_takes_up_the_heat_of_its_wall_is_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
