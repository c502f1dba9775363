/// Springs, thrusts, pins and blasts against closed formulas.
#include <stdlib.h>
#include <string.h>

#include "rubble/maths.h"
#include "tests/core/matter/lattices/frames.h"

static frame built;

/// A point of 2 kg, linked to a pin 1 m away.
static void tether(float stiffness, float damping, rbl_vec3 direction) {
    frame_begin(&built, stiffness, damping);
    frame_link(&built, frame_point(&built, rbl_vec(0, 0, 0), 2), 2);
    frame_point(&built, direction, 2);
    built.points[0].pinned = true;
}

static void a_damped_spring_follows_the_textbook(void **state) {
    (void)state;
    const double dampings[] = {0, 2, 20};
    for (int i = 0; i < 3; i++) {
        rbl_world *world = outer_space();
        tether(200, (float)dampings[i], rbl_vec(1, 0, 0));
        built.def.velocity.x = 1;
        built.def.substep_rate = 2400;
        rbl_lattice_id id = frame_add(&built, world);
        double decay = dampings[i] / 4, swing = sqrt(100 - decay * decay);
        for (int step = 0; step < 120; step++) {
            world_run(world, 1 / 60.0);
            double time = rbl_world_time(world);
            assert_close(position_of(world, id, 2).x - 1,
                         rbl_exp(-decay * time) * rbl_sin(swing * time) / swing, 2e-4);
        }
        rbl_world_destroy(world);
    }
}

static void a_pendulum_keeps_its_period_and_its_energy(void **state) {
    (void)state;
    rbl_world *world = outer_space();
    set_rules(world, (rbl_rules){.rate = 60, .gravity = 9.81f});
    const double angle = 0.2, period = 2 * RBL_PI * sqrt(1 / 9.81) * (1 + angle * angle / 16);
    tether(1e5f, 0, rbl_vec((float)rbl_sin(angle), (float)-rbl_cos(angle), 0));
    rbl_lattice_id id = frame_add(&built, world);
    double start = rbl_world_lattice_totals(world, id).energy;
    world_run(world, 10);
    assert_close(position_of(world, id, 2).x, rbl_sin(angle * rbl_cos(2 * RBL_PI * 10 / period)), 0.002);
    assert_close(rbl_world_lattice_totals(world, id).energy, start, 0.01 * 2 * 9.81 * (1 - rbl_cos(angle)));
    rbl_world_destroy(world);
}

static void a_hanging_chain_stretches_by_hookes_law_and_then_costs_nothing(void **state) {
    (void)state;
    rbl_world *world = outer_space();
    set_rules(world, (rbl_rules){.rate = 60, .gravity = 10});
    frame_begin(&built, 1000, 100);
    frame_block(&built, 1, 5, 1);
    built.points[4].pinned = true;
    rbl_lattice_id id = frame_add(&built, world);
    world_run(world, 3);
    for (uint32_t link = 1; link <= 4; link++)
        assert_close(rbl_world_lattice_link(world, id, link).tension, 10 * link, 0.01);
    assert_close(position_of(world, id, 1).y, -0.1, 1e-4);
    assert_true(rbl_world_lattice(world, id).asleep);
    rbl_world_take_profile(world);
    world_run(world, 10);
    assert_true(rbl_world_take_profile(world).phase_work[RBL_PHASE_LATTICES] <= 1);

    assert_true(rbl_world_pin(world, &(rbl_pin_def){id, 5, false}, NULL));
    world_run(world, 1);
    assert_close(rbl_world_lattice_totals(world, id).momentum.y, -50, 0.01);
    assert_true(rbl_world_take_profile(world).phase_work[RBL_PHASE_LATTICES] > 10);
    rbl_world_destroy(world);
}

static void thrust_gives_its_exact_impulse_at_any_rate(void **state) {
    (void)state;
    for (int rate = 10; rate < 1000; rate *= 3) {
        rbl_world *world = outer_space();
        frame_begin(&built, 5000, 5);
        frame_block(&built, 3, 2, 2);
        rbl_lattice_id id = frame_add(&built, world);
        set_rules(world, (rbl_rules){.rate = (float)rate});
        thrust(world, id, 1, rbl_vec(30, 0, 0), 0.123);
        thrust(world, id, 7, rbl_vec(0, 500, 0), 0.001);
        world_run(world, 1);
        rbl_lattice_totals totals = rbl_world_lattice_totals(world, id);
        assert_close(totals.momentum.x, 30 * 0.123, 1e-6);
        assert_close(totals.momentum.y, 0.5, 1e-6);
        assert_true(totals.energy <= totals.work && totals.energy > 0.5 * totals.work);
        rbl_world_destroy(world);
    }
}

static void a_tumbling_frame_far_away_keeps_its_angular_momentum_and_allocates_nothing(void **state) {
    (void)state;
    rbl_world *world = outer_space();
    frame_begin(&built, 5000, 5);
    frame_block(&built, 4, 3, 2);
    built.def.pose.position = rbl_vec(9000, -9000, 9000);
    built.def.spin = rbl_vec(1, 2, 3);
    rbl_lattice_id id = frame_add(&built, world);
    rbl_lattice_totals start = rbl_world_lattice_totals(world, id);
    assert_close(start.angular_momentum.z, 3 * 24 * (15 + 8) / 12.0, 1e-3);
    world_run(world, 0.1);
    uint64_t allocations = rbl_world_memory(world).allocations;
    world_run(world, 5);
    rbl_lattice_totals end = rbl_world_lattice_totals(world, id);
    assert_close(rbl_distance(end.angular_momentum, start.angular_momentum), 0, 1e-3);
    assert_close(end.energy, start.energy, 0.01 * start.energy);
    assert_int_equal(rbl_world_memory(world).allocations, allocations);
    rbl_world_destroy(world);
}

static void a_blast_wakes_and_throws_the_free_points_in_its_reach(void **state) {
    (void)state;
    rbl_world *world = outer_space();
    frame_begin(&built, 1, 0);
    for (int i = 0; i < 4; i++) frame_point(&built, rbl_vec(1 + 0.5f * (float)i, 0, 0), 1);
    built.points[1].pinned = true;
    rbl_lattice_id id = frame_add(&built, world);
    world_run(world, 1);
    assert_true(rbl_world_lattice(world, id).asleep);
    uint64_t hash = rbl_world_hashes(world).outcome;
    world_blast(world, rbl_vec(0, 0, 0), 2, 8);
    assert_int_not_equal(rbl_world_hashes(world).outcome, hash);
    world_run(world, 1);
    const double speed = 1.5 * 8 * (1 - 0.25), ends[] = {1 + speed, 1.5, 2, 2.5};
    for (uint32_t i = 0; i < 4; i++) assert_close(position_of(world, id, i + 1).x, ends[i], 1e-4);
    assert_close(rbl_world_lattice_totals(world, id).work, speed * speed / 2, 1e-3);
    rbl_world_destroy(world);
}

static void the_substep_follows_stiffness_over_mass(void **state) {
    (void)state;
    rbl_world *world = outer_space();
    tether(3600 * 25 * 25, 0, rbl_vec(1, 0, 0));
    assert_int_equal(rbl_world_lattice(world, frame_add(&built, world)).substeps, 50);
    built.points[1].mass /= 4;
    assert_int_equal(rbl_world_lattice(world, frame_add(&built, world)).substeps, 100);
    built.links[0].damping = 3000;
    assert_int_equal(rbl_world_lattice(world, frame_add(&built, world)).substeps, 400);
    rbl_world_destroy(world);
}

static void what_cannot_be_stable_is_refused_with_remedies_that_work(void **state) {
    (void)state;
    for (int damped = 0; damped < 2; damped++) {
        rbl_world *world = outer_space();
        tether(damped ? 1 : 1e12f, damped ? 1e7f : 0, rbl_vec(1, 0, 0));
        built.points[0].mass = 1e9f;
        rbl_error error;
        assert_int_equal(rbl_world_add_lattice(world, &built.def, &error).index, 0);
        assert_refusal(&error, RBL_OVER_LIMIT, damped ? "divide the damping of" : "divide the stiffness of");
        assert_int_equal(rbl_world_lattice_count(world), 0);
        built.points[1].mass = strtof(strstr(error.message, "mass to ") + strlen("mass to "), NULL);
        assert_in_range(rbl_world_lattice(world, frame_add(&built, world)).substeps, 4100,
                        RBL_MAX_SUBSTEP_RATE / 60 + 1);
        built.points[1].mass = 2;
        *(damped ? &built.links[0].damping : &built.links[0].stiffness) /=
            strtof(strrchr(error.message, ' '), NULL);
        frame_add(&built, world);
        rbl_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_damped_spring_follows_the_textbook),
        cmocka_unit_test(a_pendulum_keeps_its_period_and_its_energy),
        cmocka_unit_test(a_hanging_chain_stretches_by_hookes_law_and_then_costs_nothing),
        cmocka_unit_test(thrust_gives_its_exact_impulse_at_any_rate),
        cmocka_unit_test(a_tumbling_frame_far_away_keeps_its_angular_momentum_and_allocates_nothing),
        cmocka_unit_test(a_blast_wakes_and_throws_the_free_points_in_its_reach),
        cmocka_unit_test(the_substep_follows_stiffness_over_mass),
        cmocka_unit_test(what_cannot_be_stable_is_refused_with_remedies_that_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
