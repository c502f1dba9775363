/// Catching fire, spreading, burning out and being put out.
#include "tests/core/systems/heat/oven.h"

static const rbl_vec3 HERE = {0, 2, 0}, TILE = {0.2f, 0.2f, 0.02f};

static rbl_part_state state_of(const rbl_world *world, rbl_part_id part) {
    return rbl_world_part(world, part).state;
}

/// Seconds of heat's time until a part is alight, or INFINITY if that is more than `most`.
static double wait_for_fire(rbl_world *world, rbl_part_id part, double most) {
    double speed = rbl_world_rules(world)->heat_speed, start = rbl_world_time(world);
    while (!is_burning(world, part)) {
        if ((rbl_world_time(world) - start) * speed > most) return INFINITY;
        assert_true(rbl_world_step(world, NULL));
    }
    return (rbl_world_time(world) - start) * speed;
}

static double time_to_light(float temperature, bool flame) {
    rbl_world *world = oven_world(10, 2);
    rbl_part_id beam = lone_box(world, "wood", rbl_vec(4, 0.3f, 0.3f), HERE);
    oven_heat(world, rbl_vec(0, 2, 0.16f), 0.05f, temperature, 1000, flame);
    double seconds = wait_for_fire(world, beam, 1000);
    assert_true(temperature_of(world, beam) < 25);
    rbl_world_destroy(world);
    return seconds;
}

static void a_small_flame_lights_a_cold_beam_sooner_than_heat_alone(void **state) {
    (void)state;
    assert_true(time_to_light(290, true) == INFINITY);
    assert_true(time_to_light(420, true) < 200);
    assert_true(time_to_light(420, false) == INFINITY);
    assert_true(2 * time_to_light(700, true) < time_to_light(700, false));
    assert_true(time_to_light(700, false) < 30);
}

static double time_to_light_wall(float coat) {
    rbl_world *world = oven_world(10, 10);
    rbl_part_def def = box_def(new_object(world, "wall"), rbl_vec(1, 1, 0.2f), HERE);
    def.material = rbl_world_find_material(world, "wood", NULL);
    def.grounded = true;
    def.layers.coat.present = coat > 0;
    if (coat > 0) def.layers.coat.thickness = coat;
    rbl_part_id wall = world_add(world, def);
    oven_heat(world, HERE, 2, 800, 2000, true);
    double seconds = wait_for_fire(world, wall, 2000);
    rbl_world_destroy(world);
    return seconds;
}

static void a_coat_of_plaster_holds_fire_off_for_a_time(void **state) {
    (void)state;
    double thin = time_to_light_wall(0.015f), thick = time_to_light_wall(0.03f);
    assert_true(time_to_light_wall(0) < 5 && thin > 60);
    assert_true(thick > 2 * thin && thick < INFINITY);
}

static void a_board_burns_for_as_long_as_its_fuel_lasts_and_gives_off_its_energy(void **state) {
    (void)state;
    rbl_world *world = oven_world(10, 10);
    rbl_part_id board = lone_box(world, "wood", TILE, HERE);
    double fuel = rbl_world_part_heat(world, board).fuel, joules = 0;
    assert_close(fuel, rbl_world_part(world, board).mass, 0);
    oven_heat(world, HERE, 1, 900, 2, true);
    int seconds = 0;
    for (; state_of(world, board) == RBL_PART_ATTACHED && seconds < 2000; seconds++) {
        rbl_part_heat heat = rbl_world_part_heat(world, board);
        rbl_part_info part = rbl_world_part(world, board);
        assert_close(part.health / part.durability, 1 - heat.charred, 0.021);
        joules += heat.power;
        oven_run(world, 1);
    }
    assert_int_equal(state_of(world, board), RBL_PART_ASHES);
    assert_close(seconds / (fuel / (0.006 * 0.096)), 1, 0.01);
    assert_close(joules / (fuel * 17.5e6), 1, 0.01);
    assert_int_equal(rbl_world_burning_parts(world).count, 0);
    assert_close(rbl_world_part_heat(world, board).fuel, 0, 0);
    rbl_world_destroy(world);
}

/// Seconds for fire to cross five tiles of a wall.
static double time_to_spread(rbl_vec3 direction, float rate) {
    rbl_world *world = oven_world(rate, 10);
    rbl_object_id wall = new_object(world, "wall");
    rbl_part_id last = {0};
    for (int i = 0; i <= 5; i++)
        last = grounded_box(world, wall, "wood", TILE, rbl_add_scaled(HERE, direction, 0.2f * (float)i));
    oven_heat(world, HERE, 0.09f, 900, 20, true);
    double seconds = wait_for_fire(world, last, 3000);
    rbl_world_destroy(world);
    return seconds;
}

static void fire_spreads_fastest_upward_and_the_same_at_any_rate(void **state) {
    (void)state;
    double up = time_to_spread(rbl_vec(0, 1, 0), 10), across = time_to_spread(rbl_vec(1, 0, 0), 10);
    double down = time_to_spread(rbl_vec(0, -1, 0), 10);
    assert_true(2 * up < across);
    assert_true(across < down && down < INFINITY);
    assert_close(time_to_spread(rbl_vec(1, 0, 0), 240), across, 1);
}

static void flames_reach_another_object_above_but_not_as_far_below(void **state) {
    (void)state;
    rbl_world *world = oven_world(10, 10);
    rbl_vec3 board = {0.6f, 0.04f, 0.6f};
    lone_box(world, "wood", board, HERE);
    rbl_part_id above = lone_box(world, "wood", board, rbl_vec(0, 2.3f, 0));
    rbl_part_id below = lone_box(world, "wood", board, rbl_vec(0, 1.7f, 0));
    oven_heat(world, HERE, 0.25f, 900, 10, true);
    assert_true(wait_for_fire(world, above, 600) < 600);
    assert_false(is_burning(world, below));
    assert_true(temperature_of(world, below) > 20);
    rbl_world_destroy(world);
}

static bool fire_crosses_a_gap(bool has_wall) {
    rbl_world *world = oven_world(10, 100);
    rbl_vec3 panel = {2, 2, 0.06f};
    lone_box(world, "wood", panel, HERE);
    rbl_part_id far = lone_box(world, "wood", panel, rbl_vec(0, 2, 0.3f));
    if (has_wall) lone_box(world, "brick", rbl_vec(4, 8, 0.2f), rbl_vec(0, 2, 0.15f));
    oven_heat(world, rbl_vec(0, 2, -0.2f), 0.23f, 900, 60, true);
    bool crosses = wait_for_fire(world, far, 2500) < INFINITY;
    rbl_world_destroy(world);
    return crosses;
}

static void a_brick_wall_stops_a_fire(void **state) {
    (void)state;
    assert_true(fire_crosses_a_gap(false));
    assert_false(fire_crosses_a_gap(true));
}

static void a_body_that_falls_into_a_fire_catches(void **state) {
    (void)state;
    rbl_world *world = oven_world(30, 1);
    rbl_part_id bed = lone_box(world, "wood", rbl_vec(1, 0.2f, 1), rbl_vec(0, 0.1f, 0));
    oven_heat(world, rbl_vec(0, 0, 0), 1, 900, 3, true);
    oven_run(world, 20);
    assert_true(is_burning(world, bed));
    rbl_part_id rag =
        loose_box(world, new_object(world, "rag"), "fabric", rbl_vec(0.2f, 0.05f, 0.2f), rbl_vec(0, 5, 0));
    assert_true(wait_for_fire(world, rag, 15) < INFINITY);
    rbl_world_destroy(world);
}

static void what_a_burnt_post_held_falls(void **state) {
    (void)state;
    rbl_world *world = oven_world(30, 100);
    rbl_object_id shelf = new_object(world, "shelf");
    rbl_part_id post = grounded_box(world, shelf, "wood", rbl_vec(0.04f, 1, 0.04f), rbl_vec(0, 0.5f, 0));
    rbl_part_id slab = loose_box(world, shelf, "steel", rbl_vec(0.5f, 0.1f, 0.5f), rbl_vec(0, 1.05f, 0));
    oven_heat(world, rbl_vec(0, 0, 0), 0.1f, 900, 20, true);
    oven_run(world, 1500);
    assert_int_equal(state_of(world, post), RBL_PART_ASHES);
    assert_close(rbl_world_part(world, slab).position.y, 0.05, 0.01);
    assert_int_equal(rbl_world_stats(world).bonds, 0);
    rbl_world_destroy(world);
}

static void extinguishing_ends_the_fires_and_flames_in_reach_and_keeps_the_char(void **state) {
    (void)state;
    rbl_world *world = oven_world(10, 10);
    rbl_vec3 away = {5, 2, 0};
    rbl_part_id near = lone_box(world, "wood", TILE, HERE), far = lone_box(world, "wood", TILE, away);
    oven_heat(world, HERE, 0.5f, 900, 1000, true);
    oven_heat(world, away, 0.5f, 900, 1000, true);
    oven_run(world, 100);
    assert_true(rbl_world_extinguish(world, &(rbl_extinguish_def){HERE, 1}, NULL));
    rbl_event event;
    assert_int_equal(recent_events(world, RBL_EVENT_EXTINGUISH, &event), 1);
    assert_int_equal(event.part.index, near.index);
    assert_int_equal(rbl_world_heat_source_count(world), 1);
    assert_int_equal(rbl_world_burning_parts(world).count, 1);
    rbl_part_heat doused = rbl_world_part_heat(world, near);
    assert_true(doused.charred > 0.1f && doused.surface_temperature <= 100);

    oven_run(world, 6000);
    assert_int_equal(state_of(world, far), RBL_PART_ASHES);
    assert_close(rbl_world_part_heat(world, near).charred, doused.charred, 0);
    assert_close(temperature_of(world, near), 20, 0);
    oven_heat(world, HERE, 0.5f, 900, 10, true);
    assert_true(wait_for_fire(world, near, 10) < INFINITY);
    rbl_world_destroy(world);
}

static void pieces_keep_the_heat_and_only_those_that_were_alight_burn(void **state) {
    (void)state;
    rbl_world *world = oven_world(10, 1);
    rbl_part_id beam = lone_box(world, "wood", rbl_vec(6, 0.1f, 0.1f), HERE);
    oven_heat(world, rbl_vec(-3, 2, 0), 0.3f, 900, 5, true);
    oven_run(world, 30);
    rbl_part_heat whole = rbl_world_part_heat(world, beam);
    rbl_carve_def saw = rbl_carve_def_default();
    saw.pose.position = HERE;
    saw.size = rbl_vec(0.2f, 1, 1);
    assert_true(rbl_world_carve(world, &saw, NULL) && rbl_world_step(world, NULL));

    int pieces = 0;
    for (rbl_part_id piece = {beam.index + 1}; piece.index <= rbl_world_part_count(world); piece.index++) {
        if (state_of(world, piece) != RBL_PART_ATTACHED) continue;
        pieces++;
        assert_close(temperature_of(world, piece), whole.temperature, 0.1);
        assert_close(rbl_world_part_heat(world, piece).charred, whole.charred, 1e-4);
        assert_int_equal(is_burning(world, piece), rbl_world_part(world, piece).position.x < 0);
    }
    assert_int_equal(pieces, 2);
    assert_int_equal(rbl_world_burning_parts(world).count, 1);
    rbl_world_destroy(world);
}

static void burning_and_restoring_again_and_again_takes_no_more_memory(void **state) {
    (void)state;
    rbl_world *world = oven_world(10, 100);
    rbl_object_id stack = new_object(world, "stack");
    rbl_part_id first = grounded_box(world, stack, "wood", TILE, HERE);
    for (int i = 1; i < 4; i++)
        loose_box(world, stack, i % 2 ? "wood" : "wax", TILE, rbl_vec(0, 2 + 0.2f * (float)i, 0));
    rbl_part_id stove = lone_box(world, "steel", TILE, rbl_vec(0, 2, 0.1f));
    size_t settled = 0;
    for (int round = 0; round < 120; round++) {
        oven_heat(world, HERE, 0.15f, 900, 30, true);
        oven_run(world, 70);
        assert_true(is_burning(world, first));
        assert_true(rbl_world_restore(world, stack, NULL));
        rbl_part_heat heat = rbl_world_part_heat(world, first);
        assert_true(heat.temperature == 20 && heat.burning == 0 && heat.charred == 0);
        if (round == 59) settled = rbl_world_memory(world).bytes;
    }
    assert_true(temperature_of(world, stove) > 100);
    assert_int_equal(rbl_world_burning_parts(world).count, 0);
    assert_true(rbl_world_memory(world).bytes <= settled + 1024);
    rbl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_flame_lights_a_cold_beam_sooner_than_heat_alone),
        cmocka_unit_test(a_coat_of_plaster_holds_fire_off_for_a_time),
        cmocka_unit_test(a_board_burns_for_as_long_as_its_fuel_lasts_and_gives_off_its_energy),
        cmocka_unit_test(fire_spreads_fastest_upward_and_the_same_at_any_rate),
        cmocka_unit_test(flames_reach_another_object_above_but_not_as_far_below),
        cmocka_unit_test(a_brick_wall_stops_a_fire),
        cmocka_unit_test(a_body_that_falls_into_a_fire_catches),
        cmocka_unit_test(what_a_burnt_post_held_falls),
        cmocka_unit_test(extinguishing_ends_the_fires_and_flames_in_reach_and_keeps_the_char),
        cmocka_unit_test(pieces_keep_the_heat_and_only_those_that_were_alight_burn),
        cmocka_unit_test(burning_and_restoring_again_and_again_takes_no_more_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
