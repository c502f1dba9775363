#include <stdio.h>

#include "tests/support/worlds.h"

static const rbl_object_id HUT = {1}, BUSH = {2};

static void restore(rbl_world *world, rbl_object_id object) {
    assert_true(rbl_world_restore(world, object, NULL));
}

static void carve(rbl_world *world, rbl_vec3 position, float radius) {
    rbl_carve_def cut = rbl_carve_def_default();
    cut.pose.position = position;
    cut.radius = radius;
    assert_true(rbl_world_carve(world, &cut, NULL));
}

static void turn_on_stress(rbl_world *world) {
    rbl_rules rules = rbl_rules_default();
    rules.stress = true;
    assert_true(rbl_world_set_rules(world, &rules, NULL));
}

static void assert_ledger_holds(const rbl_world *world) {
    rbl_stats stats = rbl_world_stats(world);
    assert_close((stats.mass_present + stats.mass_lost) / stats.mass_built, 1, 1e-6);
}

/// Against a twin that nothing has befallen.
static void assert_as_built(const rbl_world *world, const rbl_world *twin) {
    for (rbl_part_id a = {1}; a.index <= rbl_world_part_count(twin); a.index++) {
        rbl_part_info part = rbl_world_part(world, a), built = rbl_world_part(twin, a);
        assert_string_equal(part.path, built.path);
        assert_int_equal(part.state, built.state);
        assert_true(part.health == built.health && part.grounded == built.grounded);
        assert_memory_equal(&part.pose, &built.pose, sizeof part.pose);
        for (rbl_part_id b = {1}; b.index < a.index; b.index++) {
            rbl_bond_info bond = {0}, built_bond = {0};
            assert_int_equal(rbl_world_bond(world, a, b, &bond), rbl_world_bond(twin, a, b, &built_bond));
            assert_true(bond.area == built_bond.area && bond.kind == built_bond.kind);
        }
    }
    rbl_stats stats = rbl_world_stats(world), built = rbl_world_stats(twin);
    assert_int_equal(stats.parts, built.parts);
    assert_int_equal(stats.bonds, built.bonds);
    assert_int_equal(stats.bodies, built.bodies);
    assert_int_equal(stats.debris + stats.queued, 0);
    assert_true(stats.mass_built == built.mass_built);
    assert_close(stats.mass_present, built.mass_present, 1e-7);
    assert_close(stats.mass_lost, 0, 1e-7);
}

static rbl_world *precut_hut(bool is_stressed) {
    rbl_world *world = world_with("high");
    if (is_stressed) turn_on_stress(world);
    build_hut(world);
    rbl_part_range cells;
    assert_true(rbl_world_precut(world, &(rbl_precut_def){{2}, .count = 6}, &cells, NULL));
    return world;
}

static void harm_at_random(rbl_world *world, rbl_random *random) {
    rbl_vec3 point = rbl_random_point(random, (rbl_bounds){{-1.2f, 0, -0.6f}, {1.2f, 3, 2}});
    rbl_part_id part = {1 + (uint32_t)(rbl_random_bits(random) % rbl_world_part_count(world))};
    rbl_object_id object = rbl_random_bits(random) % 2 ? HUT : BUSH;
    rbl_move_def move = {object, {point, rbl_quat_from_degrees(rbl_vec(0, 30, 5))}, true, true};
    rbl_part_range cells;
    switch (rbl_random_bits(random) % 12) {
    case 0: world_blast(world, point, 1, 12); break;
    case 1: world_hit(world, part, 2, point); break;
    case 2: assert_true(rbl_world_release(world, &(rbl_release_def){.target = object}, NULL)); break;
    case 3: assert_true(rbl_world_move(world, &move, NULL)); break;
    case 4: assert_true(rbl_world_remove(world, object, NULL)); break;
    case 5: restore(world, object); break;
    case 6: rbl_world_precut(world, &(rbl_precut_def){part, .count = 4}, &cells, NULL); break;
    case 7:
    case 8: carve(world, point, 0.35f); break;
    default: world_run(world, 0.05);
    }
}

static void whatever_befell_it_an_object_comes_back_as_built(void **state) {
    (void)state;
    for (int is_stressed = 0; is_stressed < 2; is_stressed++) {
        rbl_world *world = precut_hut(is_stressed), *twin = precut_hut(is_stressed);
        rbl_random random = {7};
        for (int round = 0; round < 25; round++) {
            world_run(world, 0.02);
            for (int i = 0; i < 16; i++) {
                harm_at_random(world, &random);
                assert_ledger_holds(world);
            }
            restore(world, HUT);
            restore(world, BUSH);
            assert_as_built(world, twin);
        }
        rbl_world_destroy(world);
        rbl_world_destroy(twin);
    }
}

static uint64_t work_of_a_step(rbl_world *world) {
    rbl_world_take_profile(world);
    assert_true(rbl_world_step(world, NULL));
    return rbl_world_take_profile(world).work;
}

static rbl_object_id build_wall(rbl_world *world, const char *name, float x) {
    rbl_object_id wall = new_object(world, name);
    grounded_box(world, wall, "concrete", rbl_vec(1, 1, 0.2f), rbl_vec(x, 0.5f, 0));
    loose_box(world, wall, "concrete", rbl_vec(0.3f, 0.4f, 0.2f), rbl_vec(x, 1.2f, 0));
    loose_box(world, wall, "wood", rbl_vec(0.4f, 0.2f, 0.2f), rbl_vec(x, 1.5f, 0));
    return wall;
}

static void wreck_wall(rbl_world *world, float x) {
    carve(world, rbl_vec(x + 0.4f, 0.5f, 0), 0.2f);
    world_blast(world, rbl_vec(x, 1.2f, 0.1f), 0.15f, 12);
}

/// Two walls take turns, so that the pieces of neither are ever the last ones made.
static void five_hundred_restores_cost_no_memory_and_no_work(void **state) {
    (void)state;
    enum { WARM = 10, ROUNDS = 500 };
    for (int is_stressed = 0; is_stressed < 2; is_stressed++) {
        rbl_world *world = world_keeping("high", 0);
        if (is_stressed) turn_on_stress(world);
        rbl_object_id walls[] = {build_wall(world, "west", 0), build_wall(world, "east", 20)};
        world_run(world, 0.05);
        uint64_t idle = work_of_a_step(world), work[ROUNDS + 1];
        size_t bytes[ROUNDS + 1];
        uint32_t ids[ROUNDS + 1];
        for (int round = 0; round <= ROUNDS; round++) {
            for (int i = 0; i < 2; i++) {
                wreck_wall(world, 20.0f * (float)i);
                world_run(world, 0.02);
                assert_true(rbl_world_stats(world).debris > 0 && rbl_world_stats(world).loose > 0);
                restore(world, walls[1 - i]);
            }
            work[round] = rbl_world_take_profile(world).work;
            bytes[round] = rbl_world_memory(world).bytes;
            ids[round] = rbl_world_part_count(world);
        }
        assert_int_equal(bytes[ROUNDS], bytes[WARM]);
        assert_int_equal(ids[ROUNDS], ids[WARM]);
        assert_int_equal(work[ROUNDS], work[WARM]);
        restore(world, walls[1]);
        world_run(world, 0.05);
        assert_int_equal(work_of_a_step(world), idle);
        assert_close(rbl_world_stats(world).mass_lost, 0, 1e-9);
        rbl_world_destroy(world);
    }
}

static void a_discarded_piece_outlasts_the_events_that_name_it(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_object_id wall = build_wall(world, "wall", 0);
    carve(world, rbl_vec(0.4f, 0.5f, 0), 0.2f);
    rbl_event broke;
    assert_true(recent_events(world, RBL_EVENT_FRACTURE, &broke));
    rbl_part_info piece = rbl_world_part(world, broke.part);
    char path[64];
    snprintf(path, sizeof path, "%s", piece.path);
    restore(world, wall);
    while (recent_events(world, RBL_EVENT_FRACTURE, NULL)) {
        assert_string_equal(rbl_world_part(world, broke.part).path, path);
        assert_true(rbl_world_part(world, broke.part).discarded);
        assert_int_equal(rbl_world_part_of_generation(world, broke.part, 0).index, broke.part.index);
        assert_true(rbl_world_step(world, NULL));
    }
    assert_int_equal(rbl_world_part_generation(world, broke.part), 1);

    carve(world, rbl_vec(0.4f, 0.5f, 0), 0.2f);
    assert_string_equal(rbl_world_part(world, broke.part).path, path);
    assert_true(rbl_world_part(world, broke.part).mass == piece.mass);
    rbl_part_id stale = rbl_world_part_of_generation(world, broke.part, 0);
    assert_int_not_equal(stale.index, broke.part.index);
    assert_int_equal(rbl_world_part(world, stale).state, RBL_PART_REMOVED);
    rbl_world_destroy(world);
}

static void restoring_one_object_leaves_the_breaks_of_another_queued(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    world_set(world, "break_budget_ms", "0.05");
    rbl_object_id first = new_object(world, "first"), second = new_object(world, "second");
    rbl_part_id parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = grounded_box(world, i % 2 ? second : first, "stone", rbl_vec(2, 2, 2),
                                rbl_vec(9 * (float)i, 1, 0));
    for (int i = 0; i < 4; i++) world_break(world, parts[i]);
    world_run(world, 0.05);
    assert_int_equal(rbl_world_stats(world).queued, 4); // The first is half cut.

    assert_true(rbl_world_remove(world, first, NULL));
    assert_int_equal(rbl_world_stats(world).queued, 2);
    rbl_part_view view;
    for (int i = 0; i < 4; i++) assert_int_equal(rbl_world_part_view(world, parts[i], &view), i % 2);
    while (rbl_world_stats(world).queued == 2) assert_true(rbl_world_step(world, NULL));
    assert_false(rbl_world_part_view(world, parts[1], &view));
    assert_true(rbl_world_part_view(world, parts[3], &view));
    world_drain(world);

    uint32_t chunks = rbl_world_stats(world).debris;
    restore(world, first);
    assert_int_equal(rbl_world_stats(world).debris, chunks);
    for (uint32_t i = 0; i < chunks; i++)
        assert_int_equal(rbl_world_part(world, rbl_world_chunk(world, i).part).object.index, second.index);
    restore(world, second);
    assert_int_equal(rbl_world_stats(world).debris, 0);
    rbl_world_destroy(world);
}

static void a_part_built_beside_a_broken_one_is_bonded_to_it_by_a_restore(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_object_id post = new_object(world, "post");
    rbl_part_id foot = grounded_box(world, post, "stone", rbl_vec(1, 1, 1), rbl_vec(0, 0.5f, 0));
    world_break(world, foot);
    rbl_part_id head = loose_box(world, post, "stone", rbl_vec(1, 1, 1), rbl_vec(0, 1.5f, 0));
    for (int round = 0; round < 2; round++) {
        restore(world, post);
        assert_int_equal(rbl_world_part(world, head).state, RBL_PART_ATTACHED);
        assert_int_equal(rbl_world_stats(world).bonds, 1);
    }
    rbl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whatever_befell_it_an_object_comes_back_as_built),
        cmocka_unit_test(five_hundred_restores_cost_no_memory_and_no_work),
        cmocka_unit_test(a_discarded_piece_outlasts_the_events_that_name_it),
        cmocka_unit_test(restoring_one_object_leaves_the_breaks_of_another_queued),
        cmocka_unit_test(a_part_built_beside_a_broken_one_is_bonded_to_it_by_a_restore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
