/// Configuring the solver between steps.
#include "tests/core/dynamics/rig.h"

static void a_stack_merges_when_bodies_stop_colliding_and_parts_when_they_start_again(void **state) {
    rig *r = *state;
    rbl_body_id low = add_body(r, box(r, 1, 1, 1), at(0, 0.5f, 0));
    rbl_body_id high = add_body(r, box(r, 1, 1, 1), at(0.3f, 1.5f, 0));
    run(r, 1);
    assert_true(state_of(r, high).asleep);

    r->def.bodies_collide = false;
    rig_configure(r);
    assert_valid(r);
    run(r, 2);
    assert_near(state_of(r, high).center.y, 0.5, 0.005);
    assert_near(state_of(r, high).center.x - state_of(r, low).center.x, 0.3, 0.005);

    r->def.bodies_collide = true;
    rig_configure(r);
    run(r, 3);
    assert_valid(r);
    assert_between(rbl_distance(state_of(r, high).center, state_of(r, low).center), 0.99, 1.1);
}

static void keep_force(void *context, const rbl_load *load) { *(float *)context -= load->force.y; }

static void a_sleeper_presses_with_its_new_weight_when_gravity_changes(void **state) {
    rig *r = *state;
    uint32_t table = add_obstacle(r, box(r, 2, 1, 2), at(0, 0.5f, 0));
    rbl_body_id cube = add_body(r, box(r, 1, 1, 1), at(0, 1.5f, 0));
    run(r, 1);
    assert_true(state_of(r, cube).asleep);
    r->def.gravity = 3;
    rig_configure(r);
    run(r, 1);
    float newtons = 0;
    rbl_physics_visit_loads(r->physics, table, keep_force, &newtons);
    assert_near(newtons, 3 * DENSITY, 0.03 * DENSITY);
}

static void a_change_of_instruction_set_wakes_nothing(void **state) {
    rig *r = *state;
    rbl_body_id cube = add_body(r, box(r, 1, 1, 1), at(0, 0.5f, 0));
    run(r, 1);
    r->def.use_avx2 = false;
    rig_configure(r);
    assert_true(state_of(r, cube).asleep);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_stack_merges_when_bodies_stop_colliding_and_parts_when_they_start_again),
        rig_test(a_sleeper_presses_with_its_new_weight_when_gravity_changes),
        rig_test(a_change_of_instruction_set_wakes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
