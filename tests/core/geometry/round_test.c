// Round shapes as they truly are, against sums over thin slices and against marching along a ray.
#include "core/geometry/round.h"

#include "core/geometry/shapes.h"
#include "core/geometry/voronoi.h"
#include "rubble/maths.h"
#include "tests/support/polytope.h"

static const float RADIUS = 0.4f, HEIGHT = 1.5f;

static const rbl_polytope *round_shape(rbl_heap *heap, int index) {
    return index % 3 == 0   ? rbl_shape_sphere(heap, RADIUS)
           : index % 3 == 1 ? rbl_shape_capsule(heap, RADIUS, HEIGHT)
                            : rbl_shape_cylinder(heap, RADIUS, HEIGHT);
}

/// The square of the radius of the slice at a height, or less than 0 past the ends.
static double slice(int index, double y) {
    double past = fabs(y) - (index % 3 == 0 ? 0 : index % 3 == 1 ? HEIGHT / 2 - RADIUS : HEIGHT / 2);
    return past <= 0 ? RADIUS * RADIUS : index % 3 == 2 ? -1 : RADIUS * RADIUS - past * past;
}

static bool is_inside(int index, rbl_vec3 p) { return p.x * p.x + p.z * p.z <= slice(index, p.y); }

static void mass_is_the_sum_of_the_slices(void **state) {
    geometry_fixture *fixture = *state;
    for (int i = 0; i < 3; i++) {
        double volume = 0, along = 0, across = 0, thickness = 0.001;
        for (int k = -1000; k < 1000; k++) {
            double y = (k + 0.5) * thickness, square = fmax(slice(i, y), 0),
                   disc = RBL_PI * square * thickness;
            volume += disc, along += disc * square / 2, across += disc * (square / 4 + y * y);
        }
        rbl_mass mass = rbl_polytope_mass(round_shape(&fixture->heap, i));
        assert_near(mass.volume / volume, 1, 1e-5);
        assert_near(mass.inertia.y.y / along, 1, 1e-5);
        assert_near(mass.inertia.x.x / across, 1, 1e-5);
        assert_near(mass.inertia.z.z / across, 1, 1e-5);
    }
}

static void a_chord_is_where_the_line_is_inside(void **state) {
    geometry_fixture *fixture = *state;
    int hits = 0;
    for (int i = 0; i < 600; i++) {
        const rbl_polytope *shape = round_shape(&fixture->heap, i);
        rbl_vec3 from = rbl_random_point(&fixture->random, rbl_bounds_around(rbl_vec(0, 0, 0), 0.8f));
        rbl_vec3 way = rbl_random_direction(&fixture->random);
        if (i % 10 < 2) way = i % 10 ? rbl_vec(0, -1, 0) : rbl_vec(1, 0, 0);
        rbl_chord chord;
        bool is_met = rbl_polytope_chord(shape, from, way, &chord);
        for (int k = 0; k < 300; k++) {
            float t = 0.01f * (float)k;
            if (is_met && rbl_min(fabsf(t - chord.enter), fabsf(t - chord.leave)) < 1e-4f) continue;
            rbl_vec3 point = rbl_add_scaled(from, way, t);
            assert_int_equal(is_met && t > chord.enter && t < chord.leave, is_inside(i, point));
            assert_int_equal(rbl_polytope_contains(shape, point), is_inside(i, point));
        }
        if (!is_met || chord.enter == 0) continue;
        hits++;
        rbl_vec3 entry = rbl_add_scaled(from, way, chord.enter);
        assert_near(rbl_distance(rbl_polytope_nearest(shape, rbl_add(entry, chord.enter_normal)), entry), 0,
                    1e-5);
    }
    assert_true(hits > 40);
}

static void the_cells_of_a_round_shape_weigh_what_it_did(void **state) {
    geometry_fixture *fixture = *state;
    for (int i = 0; i < 3; i++) {
        const rbl_polytope *shape = round_shape(&fixture->heap, i);
        assert_solid(shape, 1e-6f);
        rbl_vec3 sites[20];
        for (size_t k = 0; k < 20; k++)
            sites[k] = rbl_random_point(&fixture->random, rbl_bounds_around(rbl_vec(0, 0, 0), RADIUS / 2));
        rbl_voronoi *voronoi = rbl_voronoi_create(&fixture->heap, shape, sites, 20);
        double volume = 0;
        for (uint32_t k = 0; k < 20; k++) {
            const rbl_polytope *cell = rbl_voronoi_cell(voronoi, fixture->clipper, k);
            assert_false(rbl_is_round(cell->round));
            volume += rbl_polytope_mass(cell).volume;
        }
        assert_near(volume / rbl_polytope_mass(shape).volume, 1, 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        geometry_test(mass_is_the_sum_of_the_slices),
        geometry_test(a_chord_is_where_the_line_is_inside),
        geometry_test(the_cells_of_a_round_shape_weigh_what_it_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
