/// The pool of marks: where they land, what they ride on, and when they go.
#include "core/geometry/skin.h"
#include "core/world/world.h"
#include "tests/support/events.h"
#include "tests/support/worlds.h"

static const rbl_vec3 FRONT = {0, 0, 1};

/// Its front is the plane z = 0.1.
static rbl_part_id add_wall(rbl_world *world, const char *material, float x) {
    return grounded_box(world, new_object(world, material), material, rbl_vec(2, 2, 0.2f), rbl_vec(x, 1, 0));
}

static void pierce(rbl_world *world, rbl_part_id wall, float x) {
    world_emit(world, hole_event(wall, rbl_vec(x, 1, 0.1f), FRONT));
}

static rbl_solid solid_of(const rbl_world *world, rbl_part_id part) {
    rbl_part_view view;
    assert_true(rbl_world_part_view(world, part, &view));
    return view.solid;
}

static rbl_vec3 place_of(rbl_solid solid, uint32_t index) {
    assert_true(index < solid.marks.count);
    return rbl_pose_apply(solid.pose, solid.marks.items[index].position);
}

static void a_hole_that_goes_through_marks_both_sides_at_once(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_part_id wall = add_wall(world, "concrete", 5);
    rbl_event hole = hole_event(wall, rbl_vec(5.5f, 1, 0.1f), FRONT);
    hole.through = 1;
    hole.exit = rbl_vec(5.6f, 1, -0.1f);
    hole.exit_normal = rbl_negate(FRONT);
    world_emit(world, hole);
    rbl_solid solid = solid_of(world, wall);
    assert_int_equal(rbl_world_stats(world).marks, 2);
    assert_int_equal(solid.marks.items[0].kind, RBL_MARK_ENTRY);
    assert_int_equal(solid.marks.items[1].kind, RBL_MARK_EXIT);
    assert_close(rbl_distance(place_of(solid, 0), hole.position), 0, 1e-5);
    assert_close(rbl_distance(place_of(solid, 1), hole.exit), 0, 1e-5);
    world_run(world, 0.1);
    assert_int_equal(rbl_world_stats(world).marks, 2);
    rbl_world_destroy(world);
}

static void a_mark_rides_on_a_tumbling_body(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_part_def def = box_def(new_object(world, "box"), rbl_vec(1, 1, 1), rbl_vec(0, 9, 0));
    def.pose.rotation = rbl_quat_from_degrees(rbl_vec(0, 90, 0));
    rbl_part_id box = world_add(world, def);
    world_emit(world, hole_event(box, rbl_vec(0.25f, 9, 0.5f), FRONT));
    assert_true(rbl_world_push(world, &(rbl_push_def){box, {0, 0, 900}, true, {0.5f, 9.5f, 0}}, NULL));
    world_run(world, 0.5);
    rbl_solid solid = solid_of(world, box);
    // A quarter turn about y takes the box's own -x to the world's +z.
    assert_close(rbl_distance(solid.marks.items[0].position, rbl_vec(-0.5f, 0, 0.25f)), 0, 1e-5);
    assert_close(solid.marks.items[0].normal.x, -1, 1e-5);
    assert_true(place_of(solid, 0).y < 8.5f);
    rbl_world_destroy(world);
}

static void the_oldest_marks_make_room_under_each_cap(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    world_set(world, "max_marks", "5");
    world_set(world, "max_marks_per_part", "3");
    rbl_part_id first = add_wall(world, "concrete", 0), second = add_wall(world, "concrete", 5);
    for (int i = 0; i < 4; i++) pierce(world, second, 5 + 0.1f * (float)i);
    assert_int_equal(rbl_world_stats(world).marks, 3);
    assert_close(place_of(solid_of(world, second), 0).x, 5.1, 1e-5);

    for (int i = 0; i < 3; i++) pierce(world, first, 0.1f * (float)i);
    assert_int_equal(rbl_world_stats(world).marks, 5);
    assert_int_equal(solid_of(world, first).marks.count, 3);
    assert_close(place_of(solid_of(world, second), 0).x, 5.2, 1e-5);
    rbl_world_destroy(world);
}

static void memory_stays_level_once_the_pool_is_full(void **state) {
    (void)state;
    rbl_world *world = world_keeping("low", 0);
    rbl_part_id walls[20];
    for (int i = 0; i < 20; i++) walls[i] = add_wall(world, "concrete", 3 * (float)i);
    size_t bytes = 0;
    for (int i = 0; i < 3000; i++) {
        pierce(world, walls[i % 20], 3 * (float)(i % 20));
        assert_true(rbl_world_step(world, NULL));
        if (i == 300) bytes = rbl_world_memory(world).bytes;
    }
    assert_int_equal(rbl_world_stats(world).marks, rbl_world_settings(world)->max_marks);
    assert_int_equal(rbl_world_memory(world).bytes, bytes);
    rbl_world_destroy(world);
}

static void a_spall_outlasts_the_holes_that_follow_it(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_part_id wall = add_wall(world, "brick", 0);
    world_emit(world, (rbl_event){RBL_EVENT_SPALL, .part = wall, .position = {0, 1, 0.1f}, .normal = FRONT,
                                  .radius = 0.1f});
    for (int i = 0; i < 90; i++) pierce(world, wall, 0.01f * (float)i);
    assert_int_equal(solid_of(world, wall).marks.count, 48);
    assert_int_equal(solid_of(world, wall).marks.items[0].kind, RBL_MARK_SPALL);
    rbl_world_destroy(world);
}

static rbl_hashes hashes_with_cap(const char *cap) {
    rbl_world *world = world_with("high");
    world_set(world, "max_marks", cap);
    rbl_part_id wall = add_wall(world, "concrete", 0);
    for (int i = 0; i < 3; i++) pierce(world, wall, 0.1f * (float)i);
    rbl_hashes hashes = rbl_world_hashes(world);
    rbl_world_destroy(world);
    return hashes;
}

static void marks_are_in_the_state_and_not_in_the_outcome(void **state) {
    (void)state;
    rbl_hashes none = hashes_with_cap("0"), some = hashes_with_cap("2"), all = hashes_with_cap("3");
    assert_true(none.outcome == some.outcome && some.outcome == all.outcome);
    assert_true(none.state != some.state && some.state != all.state);
    assert_true(all.state == hashes_with_cap("600").state);
}

static void carved_pieces_keep_the_marks_where_they_were(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_part_id wall = add_wall(world, "concrete", 5);
    pierce(world, wall, 5.8f);
    rbl_carve_def carve = rbl_carve_def_default();
    carve.pose.position = rbl_vec(5, 1, 0);
    carve.size = rbl_vec(0.5f, 0.5f, 1);
    assert_true(rbl_world_carve(world, &carve, NULL));
    world_run(world, 8);
    rbl_ray_hit hit;
    assert_true(
        rbl_world_raycast(world, &(rbl_ray){.from = {5.8f, 1, 1}, .direction = {0, 0, -1}}, &hit, NULL));
    assert_true(hit.part.index > wall.index);
    assert_close(rbl_distance(place_of(solid_of(world, hit.part), 0), hit.position), 0, 1e-5);
    rbl_world_destroy(world);
}

static void marks_stay_on_chunks_and_go_with_the_last(void **state) {
    (void)state;
    rbl_world *world = world_with("low");
    rbl_part_id wall = add_wall(world, "concrete", 0), other = add_wall(world, "concrete", 5);
    pierce(world, wall, 0.5f);
    pierce(world, other, 5);
    world_break(world, wall);
    world_drain(world);
    while (rbl_world_stats(world).debris) {
        assert_int_equal(rbl_world_chunk(world, 0).solid.marks.count, 1);
        assert_true(rbl_world_step(world, NULL));
    }
    assert_int_equal(rbl_world_stats(world).marks, 1);
    assert_close(place_of(solid_of(world, other), 0).x, 5, 1e-5);
    rbl_world_destroy(world);
}

static void only_clear_materials_get_stars(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_part_id ice = add_wall(world, "ice", 0), brick = add_wall(world, "brick", 5);
    world_hit(world, ice, 1, rbl_vec(0.5f, 1.5f, 3));
    world_hit(world, brick, 1, rbl_vec(5, 1, 3));
    rbl_solid solid = solid_of(world, ice);
    assert_int_equal(rbl_world_stats(world).marks, 1);
    assert_int_equal(solid.marks.items[0].kind, RBL_MARK_STAR);
    assert_close(rbl_distance(place_of(solid, 0), rbl_vec(0.5f, 1.5f, 0.1f)), 0, 1e-5);
    assert_close(solid.marks.items[0].normal.z, 1, 1e-5);
    rbl_world_destroy(world);
}

static void a_patch_of_bare_core_swallows_those_inside_it(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_event spall = {RBL_EVENT_SPALL, .part = add_wall(world, "brick", 0), .position = {0, 1, 0.1f},
                       .normal = FRONT};
    const float radii[] = {0.05f, 0.4f, 0.1f};
    for (int i = 0; i < 3; i++) {
        spall.radius = radii[i];
        world_emit(world, spall);
    }
    assert_int_equal(rbl_world_stats(world).marks, 1);
    assert_close(solid_of(world, spall.part).marks.items[0].radius, 0.4, 1e-6);
    rbl_world_destroy(world);
}

static void restoring_an_object_wipes_its_marks_alone(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_part_id wall = add_wall(world, "concrete", 0), other = add_wall(world, "concrete", 5);
    pierce(world, wall, 0.5f);
    pierce(world, other, 5);
    assert_true(rbl_world_restore(world, rbl_world_part(world, wall).object, NULL));
    assert_int_equal(rbl_world_stats(world).marks, 1);
    assert_int_equal(solid_of(world, wall).marks.count, 0);
    rbl_world_destroy(world);
}

static void one_blast_takes_at_most_a_quarter_of_the_pool(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    world_set(world, "max_marks", "12");
    rbl_part_id walls[6];
    for (int i = 0; i < 6; i++) walls[i] = add_wall(world, "concrete", 3 * (float)i);
    rbl_marks_scorch(&world->marks, rbl_vec(0, 1, 0.1f), 100);
    assert_int_equal(rbl_world_stats(world).marks, 3);
    // The ball ends where the first wall that was left out begins.
    assert_close(solid_of(world, walls[2]).marks.items[0].radius, 8, 1e-5);
    rbl_world_destroy(world);
}

static void a_fire_smudges_only_what_cannot_burn(void **state) {
    (void)state;
    rbl_world *world = world_with("high");
    rbl_part_id brick = add_wall(world, "brick", -2), burnt = add_wall(world, "wood", 0);
    add_wall(world, "wood", 2);
    for (int i = 0; i < 2; i++) world_emit(world, (rbl_event){RBL_EVENT_BURNOUT, .part = burnt});
    assert_int_equal(rbl_world_stats(world).marks, 1);
    assert_int_equal(solid_of(world, brick).marks.items[0].kind, RBL_MARK_SMUDGE);
    rbl_world_destroy(world);
}

static void a_line_finds_the_nearest_triangle_that_faces_it(void **state) {
    (void)state;
    rbl_skin_vertex vertices[9] = {0};
    const float heights[] = {-3, -1, -0.5f};
    for (int i = 0; i < 9; i++)
        vertices[i].position = rbl_vec(i % 3 == 1 ? 1 : 0, i % 3 == 2 ? 1 : 0, heights[i / 3]);
    const rbl_skin skin = {vertices, (const uint32_t[]){0, 1, 2, 3, 4, 5, 8, 7, 6}, 9, 3, false};
    float distance = 0;
    rbl_vec3 normal = {0}, down = rbl_negate(FRONT);
    assert_false(rbl_skin_meets_line(&skin, rbl_vec(0.6f, 0.6f, 0), down, &distance, &normal));
    assert_true(rbl_skin_meets_line(&skin, rbl_vec(0.2f, 0.2f, 0), down, &distance, &normal));
    assert_close(distance, 1, 1e-6);
    assert_close(normal.z, 1, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hole_that_goes_through_marks_both_sides_at_once),
        cmocka_unit_test(a_mark_rides_on_a_tumbling_body),
        cmocka_unit_test(a_spall_outlasts_the_holes_that_follow_it),
        cmocka_unit_test(the_oldest_marks_make_room_under_each_cap),
        cmocka_unit_test(memory_stays_level_once_the_pool_is_full),
        cmocka_unit_test(marks_are_in_the_state_and_not_in_the_outcome),
        cmocka_unit_test(carved_pieces_keep_the_marks_where_they_were),
        cmocka_unit_test(marks_stay_on_chunks_and_go_with_the_last),
        cmocka_unit_test(only_clear_materials_get_stars),
        cmocka_unit_test(a_patch_of_bare_core_swallows_those_inside_it),
        cmocka_unit_test(restoring_an_object_wipes_its_marks_alone),
        cmocka_unit_test(one_blast_takes_at_most_a_quarter_of_the_pool),
        cmocka_unit_test(a_fire_smudges_only_what_cannot_burn),
        cmocka_unit_test(a_line_finds_the_nearest_triangle_that_faces_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
