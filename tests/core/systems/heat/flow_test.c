/// Heating, cooling, conduction and melting, against closed formulas.
#include "tests/core/systems/heat/oven.h"

static const rbl_vec3 HERE = {0, 1, 0}, CUBE = {0.1f, 0.1f, 0.1f};

/// W/(m2 K), as docs/reference/scenes/heat.md gives them.
static const double IN_AIR = 10, IN_FIRE = 25;
static const double STEFAN_BOLTZMANN = 5.670374e-8;

/// A material that takes no radiation, so that convection alone acts on it.
static rbl_material mirror(const rbl_world *world, const char *base, const char *name) {
    rbl_material material = material_like(world, base, name);
    material.heat.emissivity = 0;
    return material;
}

static double capacity_of(const rbl_world *world, rbl_part_id id) {
    rbl_part_info part = rbl_world_part(world, id);
    return part.mass * rbl_world_material(world, part.material)->heat.specific_heat;
}

static void a_good_conductor_warms_and_cools_by_newtons_law(void **state) {
    (void)state;
    rbl_world *world = oven_world(10, 10);
    material_add(world, mirror(world, "aluminium", "foil"));
    rbl_part_id cube = lone_box(world, "foil", CUBE, HERE);
    double capacity = capacity_of(world, cube), area = 0.06;
    oven_heat(world, HERE, 1, 520, 1000, false);
    oven_run(world, 1000);
    double peak = 520 - 500 * exp(-1000 * IN_FIRE * area / capacity);
    assert_close(temperature_of(world, cube), peak, 1);
    oven_run(world, 4000);
    assert_close(temperature_of(world, cube), 20 + (peak - 20) * exp(-4000 * IN_AIR * area / capacity), 1);
    rbl_world_destroy(world);
}

static void a_cold_plate_takes_radiation_by_the_fourth_power(void **state) {
    (void)state;
    rbl_world *world = oven_world(10, 1);
    rbl_part_id cube = lone_box(world, "steel", CUBE, HERE);
    oven_heat(world, HERE, 1, 1500, 2, false);
    oven_run(world, 2);
    double flux = 0.7 * STEFAN_BOLTZMANN * (pow(1773.15, 4) - pow(293.15, 4)) + IN_FIRE * 1480;
    double joules = capacity_of(world, cube) * (temperature_of(world, cube) - 20);
    assert_close(joules / (flux * 0.06 * 2), 1, 0.01);
    rbl_world_destroy(world);
}

static void a_thick_surface_warms_as_that_of_a_half_space(void **state) {
    (void)state;
    rbl_world *world = oven_world(10, 1);
    rbl_material oak = mirror(world, "wood", "oak");
    oak.heat.ignition_point = INFINITY;
    material_add(world, oak);
    rbl_part_id block = lone_box(world, "oak", rbl_vec(1, 1, 1), HERE);
    double inertia = sqrt((double)oak.heat.conductivity * oak.density * oak.heat.specific_heat);
    for (int seconds = 4, gone = 0; seconds <= 256; gone = seconds, seconds *= 4) {
        oven_heat(world, HERE, 2, 520, (float)(seconds - gone), false);
        oven_run(world, seconds - gone);
        double x = IN_FIRE * sqrt(seconds) / inertia, rise = 500 * (1 - exp(x * x) * erfc(x));
        assert_close((rbl_world_part_heat(world, block).surface_temperature - 20) / rise, 1, 0.08);
    }
    assert_true(temperature_of(world, block) < 40);
    rbl_world_destroy(world);
}

/// Two blocks in a row, of which a flash heats the far end of the first. They are dense, so that the air
/// takes next to nothing from them in the time that they need to even out.
static rbl_world *heated_pair(rbl_part_id pair[2], bool is_one_object) {
    rbl_world *world = oven_world(10, 1);
    rbl_material metal = material_like(world, "steel", "first");
    metal.density = 50000;
    metal.heat.conductivity = 10000;
    metal.heat.melting_point = INFINITY;
    material_add(world, metal);
    metal.name = "second";
    metal.heat.specific_heat *= 3;
    material_add(world, metal);
    rbl_object_id object = new_object(world, "pair");
    pair[0] = grounded_box(world, object, "first", CUBE, HERE);
    pair[1] = grounded_box(world, is_one_object ? object : new_object(world, "other"), "second", CUBE,
                           rbl_vec(0.1f, 1, 0));
    oven_heat(world, rbl_vec(-0.05f, 1, 0), 0.09f, 6000, 1, false);
    oven_run(world, 1);
    return world;
}

static double heat_in(const rbl_world *world, const rbl_part_id pair[2]) {
    return capacity_of(world, pair[0]) * (temperature_of(world, pair[0]) - 20) +
           capacity_of(world, pair[1]) * (temperature_of(world, pair[1]) - 20);
}

static void bonded_parts_even_out_and_keep_their_heat(void **state) {
    (void)state;
    rbl_part_id pair[2];
    rbl_world *world = heated_pair(pair, true);
    double first = capacity_of(world, pair[0]), second = capacity_of(world, pair[1]);
    double even = 20 + heat_in(world, pair) / (first + second);
    double difference = temperature_of(world, pair[0]) - temperature_of(world, pair[1]);
    assert_true(difference > 30);

    double conductance = 10000 * 0.01 / 0.1;
    oven_run(world, 20);
    double expected = difference * exp(-20 * conductance * (1 / first + 1 / second));
    assert_close((temperature_of(world, pair[0]) - temperature_of(world, pair[1])) / expected, 1, 0.08);
    oven_run(world, 130);
    assert_close(temperature_of(world, pair[0]), even, 0.15);
    assert_close(temperature_of(world, pair[1]), even, 0.15);
    rbl_world_destroy(world);
}

static void heat_crosses_to_another_object_that_touches_and_none_is_made(void **state) {
    (void)state;
    rbl_part_id pair[2];
    rbl_world *world = heated_pair(pair, false);
    double before = heat_in(world, pair);
    oven_run(world, 600);
    assert_true(temperature_of(world, pair[1]) > 21);
    assert_true(heat_in(world, pair) < before);
    assert_true(heat_in(world, pair) > 0.95 * before);
    rbl_world_destroy(world);
}

static void melting_takes_the_latent_heat_and_all_the_mass_falls(void **state) {
    (void)state;
    rbl_world *world = oven_world(10, 10);
    rbl_material solder = mirror(world, "aluminium", "solder");
    solder.heat.melting_point = 220;
    material_add(world, solder);
    rbl_part_id cube = lone_box(world, "solder", CUBE, HERE);
    double mass = rbl_world_part(world, cube).mass, conductance = IN_FIRE * 0.06;
    double warming = capacity_of(world, cube) / conductance * log(1000.0 / 800);
    double melting = mass * solder.heat.latent_heat / (conductance * 800);

    oven_heat(world, HERE, 1, 1020, 1e4f, false);
    double fallen = 0, progress = 0, began = 0;
    uint64_t seen = 0;
    while (rbl_world_part(world, cube).state == RBL_PART_ATTACHED && rbl_world_time(world) < 1000) {
        oven_run(world, 1);
        assert_true(temperature_of(world, cube) <= 220);
        rbl_events events = rbl_world_events(world, &seen);
        for (const rbl_event *event = events.items; event < events.items + events.count; event++) {
            fallen += event->mass;
            if (event->type != RBL_EVENT_MELT) continue;
            assert_true(event->progress > progress);
            if (progress == 0) began = 10 * rbl_world_time(world);
            progress = event->progress;
        }
    }
    assert_close(began / warming, 1, 0.02);
    assert_close(10 * rbl_world_time(world) / (warming + melting), 1, 0.01);
    assert_int_equal(rbl_world_part(world, cube).state, RBL_PART_MELTED);
    assert_close(progress, 1, 0);
    assert_close(fallen, mass, 1e-5);
    assert_close(rbl_world_stats(world).mass_lost, mass, 1e-5);
    rbl_world_destroy(world);
}

static void ice_keeps_in_the_air_and_melts_on_a_hot_plate(void **state) {
    (void)state;
    rbl_world *world = oven_world(10, 100);
    rbl_object_id stove = new_object(world, "stove");
    rbl_part_id plate = grounded_box(world, stove, "aluminium", rbl_vec(1, 0.02f, 0.2f), HERE);
    rbl_part_id ice = loose_box(world, stove, "ice", CUBE, rbl_vec(0.2f, 1.06f, 0));
    oven_run(world, 1000);
    assert_close(temperature_of(world, ice), -10, 0);
    oven_heat(world, rbl_vec(-0.4f, 1, 0), 0.3f, 900, 600, false);
    oven_run(world, 600);
    assert_int_equal(rbl_world_part(world, ice).state, RBL_PART_MELTED);
    assert_int_equal(rbl_world_part(world, plate).state, RBL_PART_ATTACHED);
    rbl_world_destroy(world);
}

static void parts_that_have_cooled_cost_nothing_and_leave_no_trace(void **state) {
    (void)state;
    rbl_world *world = oven_world(10, 1000);
    rbl_object_id row = new_object(world, "row");
    uint64_t hashes[3];
    for (uint32_t i = 0; i < 3; i++)
        grounded_box(world, row, i == 1 ? "brick" : "steel", rbl_vec(0.02f, 0.02f, 0.02f),
                     rbl_vec(0.02f * (float)i, 1, 0));
    for (uint32_t i = 0; i < 3; i++) hashes[i] = rbl_world_part_hash(world, (rbl_part_id){i + 1});
    oven_heat(world, HERE, 0.02f, 1000, 300, false);
    oven_run(world, 300);
    assert_int_not_equal(rbl_world_part_hash(world, (rbl_part_id){3}), hashes[2]);
    oven_run(world, 20000);
    rbl_world_take_profile(world);
    oven_run(world, 1000);
    assert_int_equal(rbl_world_take_profile(world).phase_work[RBL_PHASE_HEAT], 0);
    for (uint32_t i = 0; i < 3; i++)
        assert_int_equal(rbl_world_part_hash(world, (rbl_part_id){i + 1}), hashes[i]);
    rbl_world_destroy(world);
}

static float any_magnitude(rbl_random *random, float low, float high) {
    return expf(rbl_random_range(random, logf(low), logf(high)));
}

/// A row of blocks of one random height and depth, each of its own length and material. Some fall.
static void build_random_row(rbl_world *world, rbl_random *random, float scale, bool can_burn) {
    rbl_object_id object = new_object(world, "row");
    float x = 0, height = scale * any_magnitude(random, 0.05f, 1);
    for (char name[] = "a"; name[0] <= 'h'; name[0]++) {
        rbl_material material = material_like(world, "concrete", name);
        material.density = any_magnitude(random, 1, 1e5f);
        material.heat.specific_heat = any_magnitude(random, 11, 9e4f);
        material.heat.conductivity = any_magnitude(random, 0.002f, 9e3f);
        material.heat.emissivity = rbl_random_range(random, 0, 1);
        if (rbl_random_bits(random) % 4 == 0)
            material.heat.melting_point = rbl_random_range(random, 30, 2000);
        if (can_burn) material.heat.ignition_point = rbl_random_range(random, 100, 600);
        material_add(world, material);

        float length = scale * any_magnitude(random, 0.05f, 1);
        if (rbl_random_bits(random) % 3 == 0) object = new_object(world, "row");
        rbl_part_def def = box_def(object, rbl_vec(length, height, scale), rbl_vec(x + length / 2, scale, 0));
        def.material = rbl_world_find_material(world, name, NULL);
        def.grounded = rbl_random_bits(random) % 3;
        world_add(world, def);
        x += length;
    }
}

static void nothing_gets_hotter_or_colder_than_its_sources(void **state) {
    (void)state;
    rbl_random random = rbl_random_stream(8, "sources");
    int near_the_limit = 0;
    for (int round = 0; round < 120; round++) {
        float rate = any_magnitude(&random, 10, 2000), scale = any_magnitude(&random, 0.05f, 20);
        rbl_world *world = oven_world(rate, any_magnitude(&random, round % 2 ? 1 : 300, 999));
        bool can_burn = round % 4 == 0;
        build_random_row(world, &random, scale, can_burn);
        float seconds = 200 / rate * rbl_world_rules(world)->heat_speed;
        float low = 20, high = can_burn ? 900 : 20;
        bool came_near = false;
        for (int step = 0; step < 200; step++) {
            if (step == 0 || rbl_random_bits(&random) % 64 == 0) {
                float temperature =
                    round % 3 ? any_magnitude(&random, 30, 5999) : rbl_random_range(&random, -273, 500);
                rbl_vec3 position = {scale * rbl_random_range(&random, 0, 2), scale, 0};
                float radius = scale * any_magnitude(&random, 0.2f, 30);
                oven_heat(world, position, radius, temperature, seconds * any_magnitude(&random, 0.01f, 1),
                          step % 2);
                low = rbl_min(low, temperature), high = rbl_max(high, temperature);
            }
            assert_true(rbl_world_step(world, NULL));
            for (uint32_t i = 1; i <= rbl_world_part_count(world); i++) {
                rbl_part_heat heat = rbl_world_part_heat(world, (rbl_part_id){i});
                assert_true(heat.temperature >= low && heat.temperature <= high);
                assert_true(heat.surface_temperature >= low && heat.surface_temperature <= high);
                assert_true(heat.charred >= 0 && heat.melted >= 0 && heat.charred + heat.melted <= 1.00001f);
                came_near |= high > 30 && heat.surface_temperature > 0.99f * high;
            }
        }
        near_the_limit += came_near;
        rbl_stats stats = rbl_world_stats(world);
        assert_close((stats.mass_present + stats.mass_lost) / stats.mass_built, 1, 1e-6);
        rbl_world_destroy(world);
    }
    assert_in_range(near_the_limit, 20, 120); // Or the limits were never tried.
}

static void bad_sources_and_figures_are_refused(void **state) {
    (void)state;
    rbl_world *world = oven_world(60, 1);
    rbl_error error;
    assert_false(rbl_world_heat(world, &(rbl_heat_def){HERE, 0, 900, 1, .flame = false}, &error));
    assert_refusal(&error, RBL_BAD_INPUT, "radius");
    assert_false(rbl_world_heat(world, &(rbl_heat_def){HERE, 1, NAN, 1, .flame = false}, &error));
    assert_refusal(&error, RBL_BAD_INPUT, "temperature");
    assert_false(rbl_world_heat(world, &(rbl_heat_def){HERE, 1, 900, -1, .flame = false}, &error));
    assert_refusal(&error, RBL_BAD_INPUT, "duration");
    assert_int_equal(rbl_world_heat_source_count(world), 0);
    assert_false(rbl_world_extinguish(world, &(rbl_extinguish_def){HERE, -1}, &error));
    assert_refusal(&error, RBL_BAD_INPUT, "radius");
    rbl_material material = material_like(world, "wood", "tinder");
    material.heat.ignition_point = 15;
    assert_false(rbl_world_add_material(world, &material, &error).index);
    assert_refusal(&error, RBL_BAD_INPUT, "ignition_point");
    rbl_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_good_conductor_warms_and_cools_by_newtons_law),
        cmocka_unit_test(a_cold_plate_takes_radiation_by_the_fourth_power),
        cmocka_unit_test(a_thick_surface_warms_as_that_of_a_half_space),
        cmocka_unit_test(bonded_parts_even_out_and_keep_their_heat),
        cmocka_unit_test(heat_crosses_to_another_object_that_touches_and_none_is_made),
        cmocka_unit_test(melting_takes_the_latent_heat_and_all_the_mass_falls),
        cmocka_unit_test(ice_keeps_in_the_air_and_melts_on_a_hot_plate),
        cmocka_unit_test(parts_that_have_cooled_cost_nothing_and_leave_no_trace),
        cmocka_unit_test(nothing_gets_hotter_or_colder_than_its_sources),
        cmocka_unit_test(bad_sources_and_figures_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
