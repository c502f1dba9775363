// Heaps of rocks, checked against every corner and face, and run in every way that must give the same bits.
#include "tests/core/dynamics/rig.h"

static float bowl(float x, float z) { return 0.08f * (x * x + z * z); }

/// Rocks of mixed sizes, and a sphere, a cylinder and a compound among them.
static void pour(rig *r, uint32_t count, float flatness) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t layer = i / 16, row = i / 4 % 4;
        rbl_pose pose = at(0.7f * (float)(i % 4) - 1, 1 + 0.7f * (float)layer, 0.7f * (float)row - 1);
        pose.rotation = random_rotation(&r->random);
        float size = rbl_random_range(&r->random, 0.1f, 0.7f);
        if (i == 5) {
            rbl_piece_def arms[] = {make_piece(r, box(r, 0.6f, 0.1f, 0.1f), at(0, 0, 0)),
                                    make_piece(r, box(r, 0.1f, 0.5f, 0.1f), at(0, 0, 0.1f))};
            add_compound(r, arms, 2, pose);
        } else if (flatness == 1 && i < 2) {
            add_body(r, i ? rbl_shape_sphere(&r->heap, 0.3f) : rbl_shape_cylinder(&r->heap, 0.2f, 0.4f),
                     pose);
        } else {
            add_body(r, rock(r, rbl_vec(size, flatness * size, 0.8f * size)), pose);
        }
    }
}

static rbl_pose pose_of_piece(const rig *r, const rig_piece *piece) {
    return rbl_pose_mul(state_of(r, rbl_physics_body_of(r->physics, piece->id)).pose, piece->pose);
}

/// How deep any corner of one piece is inside another.
static float intrusion(const rig *r, const rig_piece *piece, const rig_piece *other) {
    rbl_pose seen = rbl_pose_relative(pose_of_piece(r, other), pose_of_piece(r, piece));
    float deepest = 0;
    for (uint32_t v = 0; v < piece->shape->vertex_count && rbl_length(seen.position) < 1; v++) {
        rbl_vec3 corner = rbl_pose_apply(seen, surface_point(piece->shape, v));
        deepest = rbl_max(deepest, -rbl_plane_distance(rbl_polytope_facing(other->shape, corner), corner));
    }
    return deepest;
}

static void run_until_asleep(rig *r) {
    for (int s = 0; s < 600 && rbl_physics_awake_count(r->physics); s++) step(r);
    assert_int_equal(rbl_physics_awake_count(r->physics), 0);
}

static void a_heap_settles_with_nothing_sunk_and_nothing_frozen(void **state) {
    rig *r = *state;
    enum { ROCKS = 120 };
    rig_field(r, 21, 0.5f, bowl);
    pour(r, ROCKS, 1);
    double least = energy_of(r, ROCKS), first = least;
    for (int s = 0; s < 120; s++) {
        step(r);
        assert_between(energy_of(r, ROCKS), 0, least + 0.002 * first);
        least = fmin(least, energy_of(r, ROCKS));
    }
    run_until_asleep(r);
    for (rbl_body_id body = 1; body <= ROCKS; body++)
        assert_between(rbl_min(lowest_corner(r, body), 0), -0.005, 0);
    for (const rig_piece *a = r->pieces.items; a < r->pieces.items + r->pieces.count; a++)
        for (const rig_piece *b = r->pieces.items; b < r->pieces.items + r->pieces.count; b++)
            if (rbl_physics_body_of(r->physics, a->id) != rbl_physics_body_of(r->physics, b->id))
                assert_between(intrusion(r, a, b), 0, 0.008);

    double settled = energy_of(r, ROCKS);
    for (rbl_body_id body = 1; body <= ROCKS; body++)
        rbl_physics_set_motion(r->physics, body, (rbl_motion){0});
    run_until_asleep(r);
    assert_near(energy_of(r, ROCKS) / settled, 1, 0.01);
}

static void flat_rocks_do_not_rock_for_ever(void **state) {
    rig *r = *state;
    for (int i = 0; i < 12; i++, rig_reset(r)) {
        pour(r, 32, 0.2f);
        run_until_asleep(r);
    }
}

enum { MANY = 300 };

static void record_heap(uint32_t threads, bool portable, rbl_body_state states[MANY]) {
    rig r;
    rig_open(&r, threads);
    r.def.use_avx2 &= !portable;
    r.material.restitution = 0.3f;
    rig_field(&r, 21, 0.5f, bowl);
    add_obstacle(&r, box(&r, 1, 1, 1), turned(at(0, 0, 0), 20, 30, 0));
    pour(&r, MANY, 1);
    for (rbl_body_id body = 1; body <= MANY; body++)
        rbl_physics_set_motion(r.physics, body, (rbl_motion){{0, -10, 0}, {(float)(body % 7 * 15), 0, 1}});
    run(&r, 1.2f);
    for (rbl_body_id body = 1; body <= MANY; body++) states[body - 1] = state_of(&r, body);
    rig_close(&r);
}

static void threads_and_vector_width_change_no_bit(void **state) {
    (void)state;
    static rbl_body_state expected[MANY], actual[MANY];
    record_heap(1, true, expected);
    for (uint32_t threads = 1; threads <= 3; threads += 2) {
        record_heap(threads, false, actual);
        for (uint32_t i = 0; i < MANY; i++) {
            assert_memory_equal(&actual[i].pose, &expected[i].pose, sizeof(rbl_pose));
            assert_memory_equal(&actual[i].motion, &expected[i].motion, sizeof(rbl_motion));
        }
    }
}

static void a_steady_step_allocates_nothing(void **state) {
    rig *r = *state;
    enum { ROCKS = 48, SHAKES = 12 };
    r->def.impact_speed = 100; // The rig's own list of impacts would grow.
    rig_field(r, 21, 0.5f, bowl);
    pour(r, ROCKS, 0.7f);
    uint64_t allocations = 0;
    for (int shake = 0; shake < SHAKES; shake++) {
        if (shake == SHAKES - 3) allocations = r->heap.allocations;
        run(r, 1);
        // Harder at first, so that the later shakes need no more room than some earlier one.
        rbl_motion hop = {.velocity = {0, shake < SHAKES / 2 ? 1 : 0.3f, 0}};
        for (rbl_body_id body = 1; body <= ROCKS; body++) rbl_physics_set_motion(r->physics, body, hop);
    }
    assert_int_equal(r->heap.allocations, allocations);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_heap_settles_with_nothing_sunk_and_nothing_frozen),
        rig_test(flat_rocks_do_not_rock_for_ever),
        cmocka_unit_test(threads_and_vector_width_change_no_bit),
        rig_test(a_steady_step_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
