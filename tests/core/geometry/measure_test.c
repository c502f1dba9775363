#include "core/geometry/measure.h"

#include "core/geometry/shapes.h"
#include "tests/support/polytope.h"

static void assert_vectors_near(rbl_vec3 a, rbl_vec3 b, double tolerance) {
    assert_near(rbl_distance(a, b), 0, tolerance);
}

static void assert_matrices_near(rbl_mat3 a, rbl_mat3 b, double tolerance) {
    assert_vectors_near(a.x, b.x, tolerance);
    assert_vectors_near(a.y, b.y, tolerance);
    assert_vectors_near(a.z, b.z, tolerance);
}

static void a_turned_box_far_away_has_the_textbook_inertia(void **state) {
    geometry_fixture *fixture = *state;
    rbl_polytope *box = rbl_shape_box(&fixture->heap, rbl_vec(1, 2, 3));
    rbl_mat3 turn = rbl_mat3_from_quat(random_rotation(&fixture->random));
    rbl_polytope_transform(box, turn, rbl_vec(100, -200, 50));
    rbl_mass mass = rbl_polytope_mass(box);
    const rbl_mat3 upright = {{6.5f, 0, 0}, {0, 5, 0}, {0, 0, 2.5f}};
    assert_near(mass.volume, 6, 1e-4);
    assert_vectors_near(mass.center, rbl_vec(100, -200, 50), 1e-4);
    assert_matrices_near(mass.inertia, rbl_mat3_mul(rbl_mat3_mul(turn, upright), rbl_mat3_transpose(turn)),
                         3e-4);
}

static void a_corner_tetrahedron_has_the_textbook_inertia(void **state) {
    geometry_fixture *fixture = *state;
    const rbl_vec3 points[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    rbl_mass mass = rbl_polytope_mass(rbl_shape_hull(&fixture->heap, points, 4, NULL));
    assert_near(mass.volume, 1. / 6, 1e-7);
    assert_vectors_near(mass.center, rbl_vec(0.25f, 0.25f, 0.25f), 1e-7);
    assert_matrices_near(mass.inertia, rbl_mat3_scale((rbl_mat3){{6, 1, 1}, {1, 6, 1}, {1, 1, 6}}, 1.f / 480),
                         1e-8);
}

static void a_box_has_its_areas_span_and_bounds(void **state) {
    geometry_fixture *fixture = *state;
    rbl_polytope *box = rbl_shape_box(&fixture->heap, rbl_vec(1, 2, 3));
    for (const rbl_face *face = box->faces; face < box->faces + 6; face++)
        assert_near(rbl_face_area(box, face), 3 / face->plane.offset, 1e-6);
    assert_vectors_near(rbl_vec_abs(rbl_polytope_span(box)), rbl_vec(1, 2, 3), 0);
    rbl_bounds bounds =
        rbl_polytope_bounds(box, (rbl_pose){{10, 0, 0}, rbl_quat_from_degrees(rbl_vec(0, 0, 90))});
    assert_vectors_near(bounds.min, rbl_vec(9, -0.5f, -1.5f), 1e-6);
    assert_vectors_near(bounds.max, rbl_vec(11, 0.5f, 1.5f), 1e-6);
}

static void no_vertex_lies_past_the_nearest_point(void **state) {
    geometry_fixture *fixture = *state;
    for (uint32_t i = 0; i < 20; i++) {
        rbl_polytope *shape = sample_shape(&fixture->heap, &fixture->random, i);
        shape->round = (rbl_round){0}; // Its facets are measured here, and the true surface in round_test.c.
        for (int trial = 0; trial < 300; trial++) {
            rbl_vec3 point = rbl_random_point(&fixture->random, (rbl_bounds){{-2, -2, -2}, {2, 2, 2}});
            rbl_vec3 nearest = rbl_polytope_nearest(shape, point), away = rbl_sub(point, nearest);
            assert_int_equal(rbl_polytope_contains(shape, point), rbl_length(away) == 0);
            for (uint32_t f = 0; f < shape->face_count; f++)
                assert_true(rbl_plane_distance(shape->faces[f].plane, nearest) < 1e-5f);
            for (uint32_t v = 0; v < shape->vertex_count; v++)
                assert_true(rbl_dot(away, rbl_sub(shape->vertices[v], nearest)) < 1e-4f);
        }
    }
}

static void rays_enter_where_they_first_meet_the_solid(void **state) {
    geometry_fixture *fixture = *state;
    rbl_polytope *box = rbl_shape_box(&fixture->heap, rbl_vec(2, 2, 2));
    float distance;
    rbl_vec3 normal;
    assert_true(rbl_polytope_raycast(box, rbl_vec(-3, 5, 0), rbl_vec(0.6f, -0.8f, 0), &distance, &normal));
    assert_near(distance, 5, 1e-6);
    assert_vectors_near(normal, rbl_vec(0, 1, 0), 0);
    assert_true(rbl_polytope_raycast(box, rbl_vec(0.5f, 0, 0), rbl_vec(0, 0, 1), &distance, &normal));
    assert_near(distance, 0, 0);
    assert_vectors_near(normal, rbl_vec(0, 0, -1), 0);
    assert_false(rbl_polytope_raycast(box, rbl_vec(3, 0, 0), rbl_vec(1, 0, 0), &distance, &normal));
    assert_false(rbl_polytope_raycast(box, rbl_vec(-3, 1.1f, 0), rbl_vec(1, 0, 0), &distance, &normal));
    assert_false(rbl_polytope_raycast(box, rbl_vec(-3, 5, 0), rbl_vec(0.8f, -0.6f, 0), &distance, &normal));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        geometry_test(a_turned_box_far_away_has_the_textbook_inertia),
        geometry_test(a_corner_tetrahedron_has_the_textbook_inertia),
        geometry_test(a_box_has_its_areas_span_and_bounds),
        geometry_test(no_vertex_lies_past_the_nearest_point),
        geometry_test(rays_enter_where_they_first_meet_the_solid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
