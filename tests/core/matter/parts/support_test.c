#include <string.h>

#include "tests/support/worlds.h"

static const rbl_vec3 UNIT = {1, 1, 1};

static rbl_part_state state_of(const rbl_world *world, rbl_part_id part) {
    return rbl_world_part(world, part).state;
}

enum { SIDE = 6, CELLS = SIDE * SIDE * SIDE };

/// Unit cubes on a grid, with a naive model of them that knows nothing of bonds or searches.
typedef struct {
    rbl_world *world;
    rbl_part_id parts[CELLS];
    bool present[CELLS], grounded[CELLS], structural[CELLS], attached[CELLS];
} grid;

static rbl_vec3 cell_position(int cell) {
    int x = cell % SIDE, y = cell / SIDE % SIDE, z = cell / SIDE / SIDE;
    return rbl_vec((float)x, (float)y + 0.5f, (float)z);
}

static bool adjacent(int a, int b) { return rbl_distance(cell_position(a), cell_position(b)) == 1; }

static void flood_attached(grid *model, int cell) {
    model->attached[cell] = true;
    for (int other = 0; other < CELLS && model->structural[cell]; other++)
        if (model->present[other] && !model->attached[other] && adjacent(cell, other))
            flood_attached(model, other);
}

/// A bond lasts as long as its two parts have always been in the same state, and here that is for good:
/// two that fell at different times were cut apart when the first one fell.
static void flood_body(const grid *model, const int *fell_at, int cell, bool *seen) {
    seen[cell] = true;
    for (int other = 0; other < CELLS; other++)
        if (model->present[other] && !seen[other] && fell_at[other] == fell_at[cell] && adjacent(cell, other))
            flood_body(model, fell_at, other, seen);
}

static void compare_with_flood(grid *model, int *fell_at, int round) {
    memset(model->attached, 0, sizeof model->attached);
    for (int cell = 0; cell < CELLS; cell++)
        model->present[cell] =
            model->present[cell] && state_of(model->world, model->parts[cell]) != RBL_PART_BROKEN;
    for (int cell = 0; cell < CELLS; cell++)
        if (model->present[cell] && model->grounded[cell] && !model->attached[cell])
            flood_attached(model, cell);

    bool seen[CELLS] = {0};
    uint32_t bodies = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        if (!model->present[cell]) continue;
        assert_int_equal(state_of(model->world, model->parts[cell]),
                         model->attached[cell] ? RBL_PART_ATTACHED : RBL_PART_LOOSE);
        if (!model->attached[cell] && !fell_at[cell]) fell_at[cell] = round;
    }
    for (int cell = 0; cell < CELLS; cell++) {
        if (!model->present[cell] || !fell_at[cell] || seen[cell]) continue;
        flood_body(model, fell_at, cell, seen);
        bodies++;
    }
    assert_int_equal(rbl_world_stats(model->world).bodies, bodies);
}

static void build_grid(grid *model, rbl_random *random) {
    *model = (grid){.world = world_with("off")};
    rbl_rules rules = rbl_rules_default();
    rules.gravity = 0;
    assert_true(rbl_world_set_rules(model->world, &rules, NULL));
    rbl_object_id object = new_object(model->world, "grid");
    float fill = rbl_random_range(random, 0.35f, 0.9f), anchors = rbl_random_range(random, 0, 0.05f);
    for (int i = 0; i < CELLS; i++) {
        int cell = i * 125 % CELLS; // Out of order, so that parts are often built before what holds them.
        if (rbl_random_range(random, 0, 1) > fill) continue;
        rbl_part_def def = box_def(object, UNIT, cell_position(cell));
        def.grounded = model->grounded[cell] = rbl_random_range(random, 0, 1) < anchors;
        def.structural = model->structural[cell] = rbl_random_range(random, 0, 1) < 0.9f;
        def.durability = 1;
        model->parts[cell] = world_add(model->world, def);
        model->present[cell] = true;
    }
}

static void support_equals_a_flood_fill_on_random_structures(void **state) {
    (void)state;
    uint32_t fallen = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        rbl_random random = rbl_random_stream(seed, "support");
        grid model;
        int fell_at[CELLS] = {0};
        build_grid(&model, &random);
        compare_with_flood(&model, fell_at, 1);
        world_run(model.world, 1.0 / 60);
        for (int round = 2; round < 40; round++) {
            int cell = (int)(rbl_random_bits(&random) % CELLS);
            if (round % 5 == 0)
                world_blast(model.world, cell_position(cell), rbl_random_range(&random, 0.6f, 1.6f), 1);
            else if (model.present[cell])
                world_break(model.world, model.parts[cell]);
            compare_with_flood(&model, fell_at, round);
        }
        fallen += recent_events(model.world, RBL_EVENT_DETACH, NULL);
        rbl_world_destroy(model.world);
    }
    assert_true(fallen > 200);
}

static uint64_t work_to_chip_a_block_of(int side, int height) {
    rbl_world *world = world_with("off");
    rbl_object_id object = new_object(world, "block");
    rbl_part_id target = {0};
    for (int i = 0; i < side * side * height; i++) {
        int x = i % side, z = i / side % side, y = i / side / side;
        rbl_part_def def = box_def(object, UNIT, rbl_vec((float)x, (float)y + 0.5f, (float)z));
        def.grounded = y == 0;
        rbl_part_id part = world_add(world, def);
        if (x == side / 2 && z == 0 && y == height - 3) target = part;
    }
    rbl_world_take_profile(world);
    world_break(world, target);
    assert_int_equal(rbl_world_stats(world).loose, 0);
    uint64_t work = rbl_world_take_profile(world).phase_work[RBL_PHASE_SUPPORT];
    rbl_world_destroy(world);
    return work;
}

static void a_small_hole_costs_the_same_work_in_a_tall_structure(void **state) {
    (void)state;
    assert_true(work_to_chip_a_block_of(5, 300) <= work_to_chip_a_block_of(5, 20));
}

static void a_pane_is_held_and_holds_nothing_up(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_object_id object = new_object(world, "window");
    rbl_part_id sill = grounded_box(world, object, "stone", UNIT, rbl_vec(0, 0.5f, 0));
    rbl_part_def glass = box_def(object, rbl_vec(1, 1, 0.01f), rbl_vec(0, 1.5f, 0));
    glass.structural = false;
    rbl_part_id pane = world_add(world, glass);
    rbl_part_id lintel = loose_box(world, object, "stone", UNIT, rbl_vec(0, 2.5f, 0));

    assert_int_equal(state_of(world, pane), RBL_PART_ATTACHED);
    assert_int_equal(state_of(world, lintel), RBL_PART_LOOSE);
    assert_false(rbl_world_bond(world, pane, lintel, &(rbl_bond_info){0}));
    assert_int_equal(rbl_world_stats(world).bonds, 1);
    world_run(world, 0.1);
    assert_int_equal(rbl_world_stats(world).bonds, 1);
    world_break(world, sill);
    assert_int_equal(state_of(world, pane), RBL_PART_LOOSE);
    rbl_world_destroy(world);
}

static void a_body_cut_in_two_keeps_the_motion_of_each_half(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_object_def def = rbl_object_def_default();
    def.pose.position.y = 100;
    def.spin.y = 2;
    rbl_object_id bar = rbl_world_add_object(world, &def, NULL);
    rbl_part_id parts[3];
    for (int i = 0; i < 3; i++) parts[i] = world_add(world, box_def(bar, UNIT, rbl_vec((float)i + 5, 0, 0)));
    assert_close(rbl_world_part(world, parts[0]).velocity.z, 2, 1e-4);
    world_run(world, 0.2);

    rbl_vec3 before[] = {rbl_world_part(world, parts[0]).velocity, rbl_world_part(world, parts[2]).velocity};
    world_break(world, parts[1]);
    assert_int_equal(rbl_world_stats(world).bodies, 2);
    assert_close(rbl_distance(rbl_world_part(world, parts[0]).velocity, before[0]), 0, 1e-3);
    assert_close(rbl_distance(rbl_world_part(world, parts[2]).velocity, before[1]), 0, 1e-3);
    rbl_world_destroy(world);
}

static void a_part_added_after_a_push_still_holds_the_body_up(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_object_id object = new_object(world, "tower");
    rbl_part_id top = loose_box(world, object, "stone", UNIT, rbl_vec(0, 1.5f, 0));
    assert_true(rbl_world_push(world, &(rbl_push_def){.target = top, .impulse = {2600, 0, 0}}, NULL));
    assert_close(rbl_world_part(world, top).velocity.x, 1, 1e-5);
    grounded_box(world, object, "stone", UNIT, rbl_vec(0, 0.5f, 0));
    world_run(world, 0.5);
    assert_int_equal(state_of(world, top), RBL_PART_ATTACHED);
    assert_int_equal(rbl_world_stats(world).bodies, 0);
    rbl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(support_equals_a_flood_fill_on_random_structures),
        cmocka_unit_test(a_small_hole_costs_the_same_work_in_a_tall_structure),
        cmocka_unit_test(a_pane_is_held_and_holds_nothing_up),
        cmocka_unit_test(a_body_cut_in_two_keeps_the_motion_of_each_half),
        cmocka_unit_test(a_part_added_after_a_push_still_holds_the_body_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
