#include "tests/support/worlds.h"

/// A slab with a block on one side, and a loose crate on the other.
static rbl_world *site(bool is_soft, bool is_stressed) {
    rbl_world *world = world_with("off");
    rbl_rules rules = rbl_rules_default();
    rules.ground.soft = is_soft;
    rules.stress = is_stressed;
    assert_true(rbl_world_set_rules(world, &rules, NULL));
    rbl_object_id base = new_object(world, "base");
    grounded_box(world, base, "concrete", rbl_vec(2, 0.2f, 1), rbl_vec(0, 0.1f, 0));
    loose_box(world, base, "steel", rbl_vec(0.6f, 2, 1), rbl_vec(0.4f, 1.2f, 0));
    loose_box(world, new_object(world, "crate"), "wood", rbl_vec(0.5f, 0.5f, 0.5f), rbl_vec(-0.6f, 0.45f, 0));
    return world;
}

static uint64_t work_of_a_second(rbl_world *world) {
    rbl_world_take_profile(world);
    world_run(world, 1);
    return rbl_world_take_profile(world).work;
}

static void once_it_has_settled_it_costs_what_firm_ground_does(void **state) {
    (void)state;
    rbl_world *soft = site(true, true), *firm = site(false, true);
    world_run(soft, 1);
    assert_true(work_of_a_second(soft) > 0);
    world_run(soft, 15);
    world_run(firm, 17);
    assert_true(rbl_world_settlement(soft, (rbl_object_id){1}).depth > 0.003f);
    assert_int_equal(work_of_a_second(soft), work_of_a_second(firm));
    assert_true(rbl_world_settlement(firm, (rbl_object_id){1}).depth == 0);
    assert_true(rbl_world_part(firm, (rbl_part_id){1}).position.y == 0.1f);
    rbl_world_destroy(soft);
    rbl_world_destroy(firm);
}

static void stress_follows_the_tilt(void **state) {
    (void)state;
    rbl_world *world = site(true, true);
    world_run(world, 15);
    rbl_bond_info bond;
    rbl_part_id slab = {1}, block = {2};
    assert_true(rbl_world_bond(world, block, slab, &bond) && bond.converged);
    double tilt = rbl_world_settlement(world, (rbl_object_id){1}).tilt * RBL_PI / 180;
    double weight = rbl_world_part(world, block).mass * 9.81;
    assert_true(tilt > 0.003);
    assert_close(-bond.moment.z / (weight * tilt), 1, 0.01); // Its middle is 1 m above the bond.
    rbl_world_destroy(world);
}

static void ground_with_no_subgrade_cannot_be_soft(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_rules rules = rbl_rules_default();
    rules.ground.soft = true;
    rules.ground.material = rbl_world_find_material(world, "stone", NULL);
    rbl_error error = {0};
    assert_false(rbl_world_set_rules(world, &rules, &error));
    assert_refusal(&error, RBL_BAD_INPUT, "'stone' cannot be soft ground");
    rbl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(once_it_has_settled_it_costs_what_firm_ground_does),
        cmocka_unit_test(stress_follows_the_tilt),
        cmocka_unit_test(ground_with_no_subgrade_cannot_be_soft),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
