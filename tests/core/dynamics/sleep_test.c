// What may sleep, and what wakes it.
#include "tests/core/dynamics/rig.h"

static const rbl_vec3 STILL = {0, 0, 0};

static void stack_crates(rig *r, int count, float base) {
    for (int i = 0; i < count; i++) add_body(r, box(r, 1, 0.5f, 1), at(0, base + 0.25f + 0.5f * (float)i, 0));
    run(r, 2);
    assert_int_equal(rbl_physics_awake_count(r->physics), 0);
}

static void a_whole_stack_falls_at_once_when_its_support_goes(void **state) {
    rig *r = *state;
    for (int loose = 0; loose < 2; loose++, rig_reset(r)) {
        if (loose)
            add_body(r, box(r, 1, 2, 1), at(0, 1, 0));
        else
            add_obstacle(r, box(r, 1, 2, 1), at(0, 1, 0));
        stack_crates(r, 8, 2);
        if (loose)
            rbl_physics_remove_piece(r->physics, r->pieces.items[0].id);
        else
            remove_obstacle(r, 0);
        run(r, 0.5f);
        assert_near(state_of(r, 8 + loose).motion.velocity.y, -GRAVITY / 2, 0.15);
    }
}

static void a_sleeper_falls_when_what_it_rests_on_is_split_off(void **state) {
    rig *r = *state;
    rbl_piece_def table[] = {make_piece(r, box(r, 4, 2, 4), at(3, 1, 0)),
                             make_piece(r, box(r, 1.98f, 0.2f, 2), at(0, 1.9f, 0))};
    add_compound(r, table, 2, at(0, 0, 0));
    stack_crates(r, 1, 2);
    rbl_physics_split(r->physics, &r->pieces.items[1].id, 1);
    run(r, 2);
    assert_near(state_of(r, 2).center.y, 0.45, 0.01);
}

static void a_sleeper_rides_on_an_obstacle_that_starts_to_move(void **state) {
    rig *r = *state;
    uint32_t key = add_obstacle(r, box(r, 3, 0.2f, 3), at(0, 2.9f, 0));
    stack_crates(r, 2, 3);
    r->obstacles.items[key].velocity = rbl_vec(0.005f, -0.005f, 0);
    run(r, 4);
    assert_near(state_of(r, 2).center.x, 0.02, 0.002);
    assert_near(state_of(r, 2).center.y, 3.73, 0.003);
    r->obstacles.items[key].velocity = STILL;
    run(r, 1.5f);
    assert_int_equal(rbl_physics_awake_count(r->physics), 0);
}

static void a_knock_passes_its_momentum_down_a_row_of_sleepers(void **state) {
    rig *r = *state;
    r->material.friction = 0;
    for (int i = 0; i < 4; i++) add_body(r, box(r, 1, 1, 1), at((float)i, 0.5f, 0));
    run(r, 1);
    assert_int_equal(rbl_physics_awake_count(r->physics), 0);
    throw_body(r, box(r, 1, 1, 1), at(-2, 0.5f, 0), rbl_vec(5, 0, 0), STILL);
    run(r, 1);
    float sum = 0;
    for (rbl_body_id body = 1; body <= 5; body++) sum += state_of(r, body).motion.velocity.x;
    assert_near(sum, 5, 0.01);
}

static void a_weight_laid_gently_on_a_sleeping_seesaw_tips_it(void **state) {
    rig *r = *state;
    add_obstacle(r, box(r, 0.1f, 0.5f, 1), at(0, 0.25f, 0));
    rbl_body_id plank = add_body(r, box(r, 4, 0.1f, 1), at(0, 0.55f, 0));
    run(r, 1);
    assert_true(state_of(r, plank).asleep);
    add_body(r, box(r, 0.25f, 0.25f, 0.25f), at(1.5f, 0.725f, 0));
    run(r, 4);
    assert_near(lowest_corner(r, plank), 0, 0.005);
}

static void a_body_sleeps_while_another_on_the_same_slab_is_still_new(void **state) {
    rig *r = *state;
    rbl_body_id slab = add_body(r, box(r, 6, 0.5f, 6), at(0, 0.25f, 0));
    rbl_body_id old = add_body(r, box(r, 0.3f, 0.3f, 0.3f), at(-2, 0.65f, 0));
    run(r, 1);
    rbl_body_id fresh = add_body(r, box(r, 0.1f, 0.1f, 0.1f), at(2, 0.55f, 0));
    run(r, 0.1f);
    assert_true(state_of(r, slab).asleep && state_of(r, old).asleep && !state_of(r, fresh).asleep);
}

static void nothing_sleeps_at_the_top_of_a_throw_in_feeble_gravity(void **state) {
    rig *r = *state;
    r->def.gravity = 0.002f;
    rig_configure(r);
    for (int i = 0; i < 2; i++)
        throw_body(r, box(r, 1, 1, 1), at(0, 5 + (float)i, 0), rbl_vec(0, 0.004f, 0), STILL);
    for (int i = 0; i < 300; i++) {
        step(r);
        assert_int_equal(rbl_physics_awake_count(r->physics), 2);
    }
}

static void with_no_gravity_only_what_is_still_sleeps(void **state) {
    rig *r = *state;
    rig_space(r);
    rbl_body_id still = add_body(r, box(r, 1, 1, 1), at(0, 0, 0));
    rbl_body_id drifting = throw_body(r, box(r, 1, 1, 1), at(5, 0, 0), rbl_vec(0.001f, 0, 0), STILL);
    run(r, 10);
    assert_true(state_of(r, still).asleep);
    assert_near(state_of(r, drifting).center.x, 5.01, 1e-5);
}

static void a_pillar_just_past_its_balance_falls_however_slowly_it_starts(void **state) {
    rig *r = *state;
    const float heights[] = {0.2f, 2, 20};
    for (size_t i = 0; i < RBL_COUNT_OF(heights); i++, rig_reset(r)) {
        float height = heights[i], width = height / 5;
        rbl_pose edge = turned(at(0, 0, 0), 0, 0, (float)(rbl_atan2(1, 5) * 180 / RBL_PI) + 0.02f);
        rbl_body_id pillar =
            add_body(r, box(r, width, height, width), rbl_pose_mul(edge, at(width / 2, height / 2, 0)));
        run(r, 16);
        assert_near(state_of(r, pillar).center.y, width / 2, 0.002);
    }
}

static void a_stack_that_is_woken_carries_on_with_the_forces_it_had(void **state) {
    rig *r = *state;
    stack_crates(r, 10, 0);
    float height = state_of(r, 10).center.y;
    rbl_physics_set_motion(r->physics, 1, (rbl_motion){0});
    assert_int_equal(rbl_physics_awake_count(r->physics), 10);
    for (int i = 0; i < 10; i++) {
        step(r);
        assert_near(state_of(r, 10).center.y, height, 3e-4);
    }
}

static void count_visit(void *context, uint32_t user) { ((int *)context)[user]++; }

static void only_what_moved_is_visited_and_sleep_costs_no_work(void **state) {
    rig *r = *state;
    stack_crates(r, 1, 0);
    assert_int_equal(rbl_physics_last_step(r->physics).work_ns, 0);
    rbl_body_id body = add_body(r, box(r, 1, 1, 1), at(5, 0.6f, 0));
    for (bool was_asleep = false; !was_asleep;) {
        was_asleep = state_of(r, body).asleep;
        step(r);
        int visits[2] = {0};
        rbl_physics_visit_moved(r->physics, count_visit, visits);
        assert_int_equal(visits[0], 0);
        assert_int_equal(visits[1], !was_asleep);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_whole_stack_falls_at_once_when_its_support_goes),
        rig_test(a_sleeper_falls_when_what_it_rests_on_is_split_off),
        rig_test(a_sleeper_rides_on_an_obstacle_that_starts_to_move),
        rig_test(a_knock_passes_its_momentum_down_a_row_of_sleepers),
        rig_test(a_weight_laid_gently_on_a_sleeping_seesaw_tips_it),
        rig_test(a_body_sleeps_while_another_on_the_same_slab_is_still_new),
        rig_test(nothing_sleeps_at_the_top_of_a_throw_in_feeble_gravity),
        rig_test(with_no_gravity_only_what_is_still_sleeps),
        rig_test(a_pillar_just_past_its_balance_falls_however_slowly_it_starts),
        rig_test(a_stack_that_is_woken_carries_on_with_the_forces_it_had),
        rig_test(only_what_moved_is_visited_and_sleep_costs_no_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
