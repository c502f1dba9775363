// Bodies on their own: mass, free fall, spin, and changes of pieces.
#include "tests/core/dynamics/rig.h"

static const rbl_vec3 STILL = {0, 0, 0};

static void free_fall_follows_the_parabola_at_any_rate(void **state) {
    rig *r = *state;
    const float rates[] = {10, 30, 60, 144, 1000, 10000};
    for (size_t i = 0; i < RBL_COUNT_OF(rates); i++, rig_reset(r)) {
        r->rate = rates[i];
        rbl_body_id body = throw_body(r, box(r, 1, 1, 1), at(0, 20, 0), rbl_vec(3, 2, 0), STILL);
        run(r, 1);
        assert_near(state_of(r, body).center.x, 3, 1e-3);
        assert_near(state_of(r, body).center.y, 22 - GRAVITY / 2, 3e-3);
        assert_near(state_of(r, body).motion.velocity.y, 2 - GRAVITY, 5e-3);
    }
}

/// A 1 x 2 x 3 m box of 6000 kg.
static rbl_vec3 brick_momentum(const rig *r, rbl_body_id body) {
    rbl_body_state s = state_of(r, body);
    return rbl_rotate(s.pose.rotation,
                      rbl_mul(rbl_unrotate(s.pose.rotation, s.motion.spin), rbl_vec(6500, 5000, 2500)));
}

static void tumbling_keeps_momentum_and_never_gains_energy(void **state) {
    rig *r = *state;
    rig_space(r);
    rbl_body_id body = throw_body(r, box(r, 1, 2, 3), at(0, 0, 0), STILL, rbl_vec(0.05f, 6, 0.05f));
    rbl_vec3 momentum = brick_momentum(r, body);
    double first = energy_of(r, 1), last = first;
    float lowest_top = 1;
    for (int i = 0; i < 600; i++) {
        step(r);
        assert_true(energy_of(r, 1) <= last * (1 + 1e-5));
        last = energy_of(r, 1);
        lowest_top = rbl_min(lowest_top, rbl_rotate(state_of(r, body).pose.rotation, rbl_vec(0, 1, 0)).y);
    }
    assert_near(last / first, 1, 0.005);
    assert_near(rbl_distance(brick_momentum(r, body), momentum) / rbl_length(momentum), 0, 0.005);
    assert_true(lowest_top < -0.9f); // Spin about the middle axis is unstable, so it has flipped.
}

static void a_needle_spinning_fast_keeps_its_energy(void **state) {
    rig *r = *state;
    rig_space(r);
    throw_body(r, box(r, 0.02f, 0.02f, 2), turned(at(0, 0, 0), 10, 20, 30), STILL, rbl_vec(80, 30, 50));
    double before = energy_of(r, 1);
    run(r, 5);
    assert_between(energy_of(r, 1) / before, 0.99, 1.001);
}

static void a_compound_responds_like_the_solid_that_it_fills(void **state) {
    rig *r = *state;
    rig_space(r);
    rbl_pose skew = turned(at(5, -3, 2), 20, 30, 40);
    rbl_piece_def halves[] = {
        make_piece(r, box(r, 1, 2, 1), rbl_pose_mul(skew, at(0, 0, -1))),
        make_piece(r, box(r, 2, 2, 1), rbl_pose_mul(skew, turned(at(0, 0, 0.5f), 0, 90, 0)))};
    rbl_body_id body = add_compound(r, halves, 2, at(0, 0, 0));
    assert_near(state_of(r, body).mass, 6000, 0.01);
    assert_near(rbl_distance(state_of(r, body).center, skew.position), 0, 1e-5);

    rbl_physics_push(r->physics, body, rbl_rotate(skew.rotation, rbl_vec(600, 0, 0)),
                     rbl_pose_apply(skew, rbl_vec(0, 1, 1)));
    rbl_vec3 spin = rbl_unrotate(skew.rotation, state_of(r, body).motion.spin);
    assert_near(speed_of(r, body), 0.1, 1e-6);
    assert_near(rbl_distance(spin, rbl_vec(0, 600 / 5000.0f, -600 / 2500.0f)), 0, 1e-5);
}

static rbl_vec3 velocity_at(const rig *r, rbl_body_id body, rbl_vec3 point) {
    rbl_body_state s = state_of(r, body);
    return rbl_add(s.motion.velocity, rbl_cross(s.motion.spin, rbl_sub(point, s.center)));
}

static void changing_pieces_keeps_the_frame_and_the_motion_of_each_point(void **state) {
    rig *r = *state;
    rig_space(r);
    rbl_piece_def row[4];
    for (int i = 0; i < 4; i++) row[i] = make_piece(r, box(r, 1, 1, 1), at((float)i, 0, 0));
    rbl_pose pose = turned(at(1, 2, 3), 10, 50, 0);
    rbl_body_id body = add_compound(r, row, 3, pose);
    rbl_physics_set_motion(r->physics, body, (rbl_motion){{1, 0, 0}, {0, 2, 1}});
    rbl_vec3 point = {4, 5, 6}, velocity = velocity_at(r, body, point);

    rbl_piece_id added;
    rbl_physics_add_pieces(r->physics, body, &row[3], 1, &added);
    rbl_physics_remove_piece(r->physics, r->pieces.items[1].id);
    rbl_body_id parts[] = {body, rbl_physics_split(r->physics, &added, 1)};
    assert_int_equal(rbl_physics_body_of(r->physics, added), parts[1]);
    for (int i = 0; i < 2; i++) {
        rbl_body_state s = state_of(r, parts[i]);
        assert_near(s.mass, i ? 1000 : 2000, 0.01);
        assert_near(rbl_distance(s.center, rbl_pose_apply(pose, rbl_vec(i ? 3 : 1, 0, 0))), 0, 1e-5);
        assert_near(rbl_distance(s.pose.position, pose.position), 0, 1e-5);
        assert_near(rbl_distance(velocity_at(r, parts[i], point), velocity), 0, 1e-4);
    }
    rbl_physics_remove_piece(r->physics, added);
    assert_int_equal(rbl_physics_body_count(r->physics), 1);
}

static void a_chip_left_of_a_huge_body_has_its_own_inertia(void **state) {
    rig *r = *state;
    rig_space(r);
    rbl_piece_def pieces[] = {make_piece(r, box(r, 50, 50, 50), at(0, 0, 0)),
                              make_piece(r, box(r, 0.02f, 0.02f, 0.02f), at(25.01f, 0, 0))};
    rbl_body_id body = add_compound(r, pieces, 2, at(0, 0, 0));
    rbl_physics_remove_piece(r->physics, r->pieces.items[0].id);
    rbl_physics_set_motion(r->physics, body, (rbl_motion){STILL, {0, 100, 0}});
    assert_near(energy_of(r, 1) / (0.5 * 0.008 * 0.0004 / 6 * 1e4), 1, 1e-4);
}

static void a_body_past_the_edge_of_the_world_is_reported(void **state) {
    rig *r = *state;
    rig_space(r);
    add_body(r, box(r, 1, 1, 1), at(0, 0, 0));
    rbl_body_id body =
        throw_body(r, box(r, 1, 1, 1), at(0, 0, 1.5f - RBL_WORLD_REACH), rbl_vec(0, 0, -60), STILL);
    step(r);
    assert_int_equal(rbl_physics_last_step(r->physics).escaped_count, 0);
    step(r);
    assert_int_equal(rbl_physics_last_step(r->physics).escaped_count, 1);
    assert_int_equal(rbl_physics_last_step(r->physics).escaped[0], body);
}

static void an_absurd_push_leaves_everything_finite(void **state) {
    rig *r = *state;
    rbl_body_id below = add_body(r, box(r, 1, 1, 1), at(0, 0.5f, 0)),
                above = add_body(r, box(r, 0.02f, 0.02f, 0.02f), at(0, 1.01f, 0));
    rbl_physics_push(r->physics, above, rbl_vec(1e30f, -3e38f, 0), rbl_vec(9000, 0, 5));
    run(r, 1);
    assert_true(isfinite(energy_of(r, 2)));
    assert_true(state_of(r, below).center.y > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(free_fall_follows_the_parabola_at_any_rate),
        rig_test(tumbling_keeps_momentum_and_never_gains_energy),
        rig_test(a_needle_spinning_fast_keeps_its_energy),
        rig_test(a_compound_responds_like_the_solid_that_it_fills),
        rig_test(changing_pieces_keeps_the_frame_and_the_motion_of_each_point),
        rig_test(a_chip_left_of_a_huge_body_has_its_own_inertia),
        rig_test(a_body_past_the_edge_of_the_world_is_reported),
        rig_test(an_absurd_push_leaves_everything_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
