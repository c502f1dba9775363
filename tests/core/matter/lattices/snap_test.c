/// Energy at points, when links snap, and what their stubs do.
#include "rubble/maths.h"
#include "tests/core/matter/lattices/frames.h"

static frame built;

/// Three points in a row, pinned, whose links hold 2 J and 8 J: each end has half.
static uint32_t snaps_in_row(float sign, float break_strain, float break_energy, rbl_event *last) {
    rbl_world *world = outer_space();
    frame_begin(&built, 100, 0);
    built.link.break_strain = break_strain;
    frame_block(&built, 3, 1, 1);
    for (int i = 0; i < 3; i++) built.points[i].pinned = true;
    built.links[0].length = 1 - sign * 0.2f;
    built.links[1].length = 1 - sign * 0.4f;
    built.def.break_energy = break_energy;
    frame_add(&built, world);
    world_run(world, 1 / 60.0);
    uint32_t snaps = recent_events(world, RBL_EVENT_SNAP, last);
    rbl_world_destroy(world);
    return snaps;
}

static void a_link_snaps_only_with_strain_and_energy_at_both_ends(void **state) {
    (void)state;
    rbl_event last;
    for (int sign = -1; sign <= 1; sign += 2) {
        // The points have 1, 5 and 4 J.
        assert_int_equal(snaps_in_row((float)sign, 0.1f, 0.9f, &last), 2);
        assert_int_equal(snaps_in_row((float)sign, 0.1f, 4.1f, &last), 0);
        assert_int_equal(snaps_in_row((float)sign, 0.7f, 0, &last), 0);
        assert_int_equal(snaps_in_row((float)sign, 0.27f, 0, &last), 1);
        assert_int_equal(snaps_in_row((float)sign, 0.1f, 1.1f, &last), 1);
        assert_int_equal(last.link, 2);
        assert_close(last.position.x, 1.5, 1e-6);
        assert_close(last.strain, 0.4 * sign / (1 - 0.4 * sign), 1e-6);
        assert_close(last.energy, 8, 1e-5);
    }
}

static void energy_evens_out_along_links_and_nowhere_else(void **state) {
    (void)state;
    rbl_world *world = outer_space();
    frame_begin(&built, 100, 0);
    frame_block(&built, 5, 1, 1);
    frame_point(&built, rbl_vec(0, 0.1f, 0), 1);
    for (int i = 0; i < 6; i++) built.points[i].pinned = true;
    built.links[0].length = 0.8f;
    rbl_lattice_id id = frame_add(&built, world);
    world_run(world, 1 / 60.0);
    assert_close(rbl_world_lattice_point(world, id, 2).energy, 1, 1e-6);
    assert_close(rbl_world_lattice_point(world, id, 3).energy, 0, 0);
    world_run(world, 0.4);
    for (uint32_t i = 3; i <= 5; i++) {
        float level = rbl_world_lattice_point(world, id, i).energy;
        assert_true(level > 0.1f && level < rbl_world_lattice_point(world, id, i - 1).energy);
    }
    assert_close(rbl_world_lattice_point(world, id, 6).energy, 0, 0);
    rbl_world_destroy(world);
}

static void stubs_take_their_mass_from_their_parents_and_never_snap(void **state) {
    (void)state;
    rbl_world *world = outer_space();
    frame_begin(&built, 1000, 1);
    built.link.break_strain = 0.01f;
    frame_point(&built, rbl_vec(0, 0, 0), 1);
    frame_link(&built, 1, frame_point(&built, rbl_vec(1, 0, 0), 3));
    rbl_lattice_id id = frame_add(&built, world);
    thrust(world, id, 1, rbl_vec(-300, 0, 0), 0.5);
    world_run(world, 1);
    rbl_lattice_info info = rbl_world_lattice(world, id);
    assert_true(info.broken == 1 && info.points == 4 && info.links == 2);
    for (uint32_t end = 1; end <= 2; end++) {
        rbl_point_info tip = rbl_world_lattice_point(world, id, 2 + end);
        rbl_link_info stub = rbl_world_lattice_link(world, id, end);
        assert_true(tip.parent == end && tip.mass > 0 && stub.is_stub && stub.a == end && stub.b == 2 + end);
        assert_close(tip.mass + rbl_world_lattice_point(world, id, end).mass, built.points[end - 1].mass,
                     1e-6);
    }
    rbl_lattice_totals totals = rbl_world_lattice_totals(world, id);
    assert_close(totals.momentum.x, -150, 1e-4);
    assert_close(totals.center.x, 0.75 - 75 * 0.125 - 37.5 * 0.5, 1e-4);
    rbl_world_destroy(world);
}

static double degrees_between(const rbl_world *world, rbl_lattice_id id, uint32_t corner, uint32_t a,
                              uint32_t b) {
    rbl_vec3 from = position_of(world, id, corner);
    rbl_vec3 u = rbl_sub(position_of(world, id, a), from), v = rbl_sub(position_of(world, id, b), from);
    return rbl_atan2(rbl_length(rbl_cross(u, v)), rbl_dot(u, v)) * 180 / RBL_PI;
}

/// The far point, as built, of the link that a link or stub at `corner` was.
static rbl_vec3 built_arm(uint32_t corner, uint32_t link) {
    const rbl_link_def *was = &built.links[link - 1];
    uint32_t far = was->a == corner ? was->b : was->a;
    return rbl_normalize(rbl_sub(built.points[far - 1].position, built.points[corner - 1].position));
}

/// Tears the first point off a block, sets both pieces tumbling, and compares every angle at every point
/// with that as built.
static void check_angles_after_tearing(uint32_t depth) {
    rbl_world *world = outer_space();
    frame_begin(&built, 20000, 30);
    frame_block(&built, 3, 3, depth);
    uint32_t torn = 0;
    for (uint32_t i = 0; i < built.def.link_count; i++)
        if (built.links[i].a == 1) built.links[i].break_strain = 0.05f, torn++;
    rbl_lattice_id id = frame_add(&built, world);
    thrust(world, id, 1, rbl_vec(-3000, -2000, depth > 1 ? -1000 : 0), 0.05);
    world_run(world, 0.2);
    thrust(world, id, 3, rbl_vec(0, 40, 0), 0.5);
    thrust(world, id, built.def.point_count + 1, rbl_vec(0.1f, -0.2f, 0), 0.5);
    uint32_t link_of_tip[FRAME_MOST_POINTS] = {0};
    for (uint32_t link = 1; link <= built.def.link_count; link++) {
        rbl_link_info stub = rbl_world_lattice_link(world, id, link);
        if (stub.is_stub) link_of_tip[stub.b] = link_of_tip[stub.b + 1] = link;
    }
    world_run(world, 3);
    rbl_lattice_info info = rbl_world_lattice(world, id);
    assert_int_equal(info.broken, torn);
    assert_true(rbl_length(rbl_world_lattice_totals(world, id).angular_momentum) > 5);
    for (uint32_t tip = built.def.point_count + 1; tip <= info.points; tip++) {
        uint32_t corner = rbl_world_lattice_point(world, id, tip).parent;
        for (uint32_t link = 1; link <= info.links; link++) {
            rbl_link_info other = rbl_world_lattice_link(world, id, link);
            uint32_t far = other.a == corner ? other.b : other.a;
            if ((other.a != corner && other.b != corner) || far == tip) continue;
            float cosine = rbl_dot(built_arm(corner, link_of_tip[tip]),
                                   built_arm(corner, other.is_stub ? link_of_tip[far] : link));
            assert_close(degrees_between(world, id, corner, tip, far),
                         rbl_acos(rbl_clamp(cosine, -1, 1)) * 180 / RBL_PI, 3);
        }
    }
    rbl_world_destroy(world);
}

static void stubs_keep_their_angles_in_a_flat_frame(void **state) {
    (void)state;
    check_angles_after_tearing(1);
}

static void stubs_keep_their_angles_in_a_solid_frame(void **state) {
    (void)state;
    check_angles_after_tearing(3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_snaps_only_with_strain_and_energy_at_both_ends),
        cmocka_unit_test(energy_evens_out_along_links_and_nowhere_else),
        cmocka_unit_test(stubs_take_their_mass_from_their_parents_and_never_snap),
        cmocka_unit_test(stubs_keep_their_angles_in_a_flat_frame),
        cmocka_unit_test(stubs_keep_their_angles_in_a_solid_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
