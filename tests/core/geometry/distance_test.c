#include "core/geometry/distance.h"

#include "core/geometry/measure.h"
#include "core/geometry/shapes.h"
#include "tests/support/polytope.h"

static const rbl_vec3 ORIGIN = {0, 0, 0};
static const rbl_bounds CUBE = {{-1, -1, -1}, {1, 1, 1}};

static rbl_rounded_hull ball_at(rbl_vec3 center, float radius) {
    return (rbl_rounded_hull){&ORIGIN, 1, {center, RBL_QUAT_IDENTITY}, .radius = radius};
}

static rbl_polytope *random_hull(geometry_fixture *fixture) {
    rbl_vec3 points[12];
    for (int i = 0; i < 12; i++) points[i] = rbl_random_point(&fixture->random, CUBE);
    return rbl_shape_hull(&fixture->heap, points, 12, NULL);
}

static void a_ball_is_as_far_as_the_nearest_point_and_a_point_sweeps_as_a_ray(void **state) {
    geometry_fixture *fixture = *state;
    for (int i = 0; i < 300; i++) {
        rbl_polytope *shape = random_hull(fixture);
        rbl_pose pose = {{30, -20, 10}, random_rotation(&fixture->random)};
        rbl_rounded_hull hull = rbl_rounded_hull_of(shape, pose);
        rbl_vec3 own = rbl_scale(rbl_random_point(&fixture->random, CUBE), 2);
        rbl_rounded_hull ball = ball_at(rbl_pose_apply(pose, own), 0.25f);
        assert_near(rbl_separation_of(&ball, &hull).distance,
                    rbl_distance(own, rbl_polytope_nearest(shape, own)) - 0.25, 2e-5);

        rbl_vec3 way = rbl_random_direction(&fixture->random), normal;
        rbl_separation met;
        float distance;
        ball.radius = 0;
        bool is_met = rbl_polytope_raycast_at(shape, pose, ball.pose.position, way, &distance, &normal);
        assert_int_equal(rbl_sweep_hull(&ball, way, 10, &hull, &met), is_met);
        if (!is_met) continue;
        assert_near(met.distance, distance, 1e-3);
        assert_near(rbl_distance(met.normal, normal), 0, 1e-3);
    }
}

static void the_gap_between_hulls_is_that_along_its_normal(void **state) {
    geometry_fixture *fixture = *state;
    for (int i = 0; i < 300; i++) {
        rbl_rounded_hull pair[2];
        for (int side = 0; side < 2; side++) {
            rbl_pose pose = {{4.5f * (float)side, 0, 0}, random_rotation(&fixture->random)};
            pair[side] = rbl_rounded_hull_of(random_hull(fixture), pose);
        }
        pair[0].disc_radius = i % 2 ? 0.5f : 0;
        rbl_separation gap = rbl_separation_of(&pair[0], &pair[1]);
        rbl_vec3 across = rbl_sub(rbl_rounded_hull_farthest(&pair[0], rbl_negate(gap.normal)),
                                  rbl_rounded_hull_farthest(&pair[1], gap.normal));
        assert_near(rbl_dot(across, gap.normal), gap.distance, 1e-5);
    }
}

static void a_ball_meets_the_rim_of_a_cylinder_where_the_formula_says(void **state) {
    (void)state;
    const rbl_vec3 ends[] = {{0, -1, 0}, {0, 1, 0}};
    rbl_rounded_hull drum = {ends, 2, RBL_POSE_IDENTITY, .disc_radius = 1};
    rbl_rounded_hull ball = ball_at(rbl_vec(0.6f * 1.3f, 5, 0.8f * 1.3f), 0.5f);
    rbl_separation met;
    assert_true(rbl_sweep_hull(&ball, rbl_vec(0, -1, 0), 10, &drum, &met));
    assert_near(met.distance, 4 - 0.4, 1e-5);
    assert_near(rbl_distance(met.point, rbl_vec(0.6f, 1, 0.8f)), 0, 1e-3);
    assert_false(rbl_sweep_hull(&ball, rbl_vec(0, -1, 0), 3.5f, &drum, &met));
}

static void a_ball_slides_over_what_it_only_grazes(void **state) {
    (void)state;
    rbl_vec3 corners[8];
    rbl_rounded_hull tile = rbl_rounded_box(CUBE, RBL_POSE_IDENTITY, corners);
    rbl_rounded_hull resting = ball_at(rbl_vec(0, 1.5f, 0), 0.5f),
                     coming = ball_at(rbl_vec(-3, 1.5f, 0), 0.5f);
    rbl_separation met;
    assert_false(rbl_sweep_hull(&resting, rbl_vec(1, 0, 0), 10, &tile, &met));
    assert_false(rbl_sweep_hull(&coming, rbl_vec(1, 0, 0), 10, &tile, &met));
    assert_true(rbl_sweep_hull(&resting, rbl_vec(0.6f, -0.8f, 0), 10, &tile, &met));
    assert_near(met.distance, 0, 0);
    assert_near(met.normal.y, 1, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        geometry_test(a_ball_is_as_far_as_the_nearest_point_and_a_point_sweeps_as_a_ray),
        geometry_test(the_gap_between_hulls_is_that_along_its_normal),
        geometry_test(a_ball_meets_the_rim_of_a_cylinder_where_the_formula_says),
        geometry_test(a_ball_slides_over_what_it_only_grazes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
