// Random changes between steps, after which all that is left must be at rest on something that is still
// there.
#include "tests/core/dynamics/rig.h"

static const rbl_bounds YARD = {{-1.5f, 0.5f, -1.5f}, {1.5f, 2.5f, 1.5f}};

static void count_piece(void *context, uint32_t user) {
    (void)user;
    ++*(uint32_t *)context;
}

/// Clear of the other bodies, since two that interlock may never come to rest.
static rbl_pose clear_place(rig *r) {
    rbl_vec3 position = rbl_random_point(&r->random, YARD);
    for (;; position.y += 0.5f) {
        uint32_t near = 0;
        rbl_physics_overlap(r->physics, rbl_bounds_around(position, 1.1f), count_piece, &near);
        if (!near) return (rbl_pose){position, random_rotation(&r->random)};
    }
}

static void add_chain(rig *r) {
    rbl_piece_def links[4];
    uint32_t count = 1 + random_below(&r->random, RBL_COUNT_OF(links));
    for (uint32_t i = 0; i < count; i++)
        links[i] = make_piece(r, box(r, 0.3f, 0.2f, 0.25f), at(0.3f * (float)i, 0, 0));
    add_compound(r, links, count, clear_place(r));
}

static void change_piece(rig *r, rig_piece *piece) {
    if (!piece->id) return;
    rbl_body_id body = rbl_physics_body_of(r->physics, piece->id);
    uint32_t count = 0, choice = random_below(&r->random, 3);
    rbl_physics_visit_body(r->physics, body, count_piece, &count);
    if (choice == 0 && count > 1) {
        rbl_physics_split(r->physics, &piece->id, 1);
    } else if (choice == 1) {
        rbl_physics_push(r->physics, body, rbl_vec(0, 40, 10), state_of(r, body).center);
    } else {
        rbl_physics_remove_piece(r->physics, piece->id);
        piece->id = 0;
    }
}

static void change_something(rig *r) {
    uint32_t choice = random_below(&r->random, 12);
    if (choice < 2 || r->pieces.count == 0) {
        add_chain(r);
    } else if (choice == 2 || r->obstacles.count == 0) {
        rbl_vec3 position = rbl_random_point(&r->random, YARD);
        add_obstacle(r, box(r, 1, 0.1f, 1), (rbl_pose){position, RBL_QUAT_IDENTITY});
    } else if (choice < 5) {
        remove_obstacle(r, random_below(&r->random, r->obstacles.count));
    } else {
        change_piece(r, &r->pieces.items[random_below(&r->random, r->pieces.count)]);
    }
}

static void nothing_is_left_asleep_in_the_air(void **state) {
    rig *r = *state;
    for (int round = 0; round < 12; round++, rig_reset(r)) {
        for (int i = 0; i < 120; i++) {
            change_something(r);
            uint32_t wait = random_below(&r->random, 20);
            run(r, wait == 0 ? 2 : wait < 10 ? 0 : 0.05f);
        }
        for (uint32_t key = 0; key < r->obstacles.count; key++) remove_obstacle(r, key);
        run(r, 8);
        assert_int_equal(rbl_physics_awake_count(r->physics), 0);

        // Waking them all, with no push, must find them all held up.
        rbl_vec3 *places = rbl_alloc(&r->heap, r->pieces.count * sizeof *places);
        for (int pass = 0; pass < 2; pass++, run(r, 0.25f)) {
            for (uint32_t i = 0; i < r->pieces.count; i++) {
                if (!r->pieces.items[i].id) continue;
                rbl_body_id body = rbl_physics_body_of(r->physics, r->pieces.items[i].id);
                if (pass == 1) assert_near(state_of(r, body).center.y, places[i].y, 0.01);
                assert_between(rbl_min(lowest_corner(r, body), 0), -0.005, 0);
                places[i] = state_of(r, body).center;
                rbl_physics_set_motion(r->physics, body, (rbl_motion){0});
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {rig_test(nothing_is_left_asleep_in_the_air)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
