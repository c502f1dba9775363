#include "tests/support/worlds.h"

static const rbl_vec3 UNIT = {1, 1, 1};
static const double STEP = 1.0 / 60;

static uint32_t particle_count(const rbl_world *world) { return rbl_world_stats(world).particles; }

static rbl_world *burst(const char *preset, const char *material, int parts) {
    rbl_world *world = world_with(preset);
    for (int i = 0; i < parts; i++)
        world_break(world,
                    grounded_box(world, new_object(world, "bush"), material, UNIT, rbl_vec(0, 0.5f, 0)));
    world_drain(world);
    assert_int_equal(rbl_world_stats(world).debris, 0);
    return world;
}

static void a_burst_follows_the_setting_and_the_cap(void **state) {
    (void)state;
    const struct {
        const char *preset;
        int parts;
        uint32_t particles;
    } cases[] = {
        {"low", 1, 0}, {"medium", 1, 100}, {"high", 1, 400}, {"medium", 20, 1200}, {"high", 20, 4000}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rbl_world *world = burst(cases[i].preset, "foliage", cases[i].parts);
        assert_int_equal(particle_count(world), cases[i].particles);
        rbl_world_destroy(world);
    }
}

static void leaves_settle_on_the_floor_and_shrink_away(void **state) {
    (void)state;
    rbl_world *world = burst("high", "foliage", 1);
    world_run(world, 1.7);
    assert_int_equal(particle_count(world), 400);
    int settled = 0, shrunk = 0;
    for (uint32_t i = 0; i < 400; i++) {
        rbl_particle_view leaf = rbl_world_particle(world, i);
        assert_true(leaf.pose.position.y > -0.03f && leaf.glow == 0);
        settled += leaf.pose.position.y < 0.02f;
        shrunk += leaf.size.x < 0.089f;
    }
    assert_true(settled > 380);
    assert_in_range(shrunk, 20, 200);
    world_run(world, 1.5);
    assert_int_equal(particle_count(world), 0);
    rbl_world_destroy(world);
}

static void sparks_glow_rise_and_are_soon_gone(void **state) {
    (void)state;
    rbl_world *world = burst("high", "ember", 1);
    world_run(world, 0.25);
    double height = 0;
    for (uint32_t i = 0; i < 400; i++) height += rbl_world_particle(world, i).pose.position.y / 400;
    assert_true(height > 1 && rbl_world_particle(world, 0).glow > 1);
    world_run(world, 0.55);
    assert_int_equal(particle_count(world), 0);
    rbl_world_destroy(world);
}

static rbl_part_view view_of(const rbl_world *world, rbl_part_id part) {
    rbl_part_view view;
    assert_true(rbl_world_part_view(world, part, &view));
    return view;
}

static void a_hit_flashes_and_starts_a_shake_away_from_the_attacker(void **state) {
    (void)state;
    rbl_world *world = world_with("off");
    rbl_part_id wall =
        grounded_box(world, new_object(world, "wall"), "stone", rbl_vec(1, 2, 1), rbl_vec(0, 1, 0));
    assert_false(view_of(world, wall).flash);
    world_hit(world, wall, 0, rbl_vec(5, 1, 0));
    assert_true(view_of(world, wall).damage == 0);

    int flashes = 0, swings = 0;
    float last = 0;
    for (int step = 0; step < 30; step++) {
        rbl_part_view view = view_of(world, wall);
        if (step == 1) assert_true(view.shake.x < -0.05f);
        if (step >= 21) assert_true(view.shake.x == 0);
        assert_true(view.shake.y == 0 && view.shake.z == 0);
        flashes += view.flash;
        swings += view.shake.x * last < 0;
        last = view.shake.x;
        world_run(world, STEP);
    }
    assert_int_equal(flashes, 5);
    assert_int_equal(swings, 7); // 11 Hz for 0.35 s.
    rbl_world_destroy(world);
}

static void settings_refuse_what_they_cannot_take(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"max_debirs", "1", "did you mean 'max_debris'"},
        {"max_debris", "1.5", "max_debris must be a whole number from 0 to 1000000"},
        {"max_debris", "many", "must be a number, got 'many'"},
        {"break_budget_ms", "nan", "break_budget_ms must be a number"},
        {"debris", "phisics", "debris: unknown value 'phisics' (did you mean 'physics'?)"},
        {"shadows", "maybe", "shadows: unknown value 'maybe'"},
    };
    rbl_settings settings;
    rbl_error error;
    assert_true(rbl_settings_preset(&settings, "high", &error));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_false(rbl_settings_set(&settings, cases[i][0], cases[i][1], &error));
        assert_refusal(&error, RBL_BAD_INPUT, cases[i][2]);
    }
    assert_true(rbl_settings_set(&settings, "shadows", "off", &error) && !settings.shadows);
    assert_int_equal(settings.max_debris, 3000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_burst_follows_the_setting_and_the_cap),
        cmocka_unit_test(leaves_settle_on_the_floor_and_shrink_away),
        cmocka_unit_test(sparks_glow_rise_and_are_soon_gone),
        cmocka_unit_test(a_hit_flashes_and_starts_a_shake_away_from_the_attacker),
        cmocka_unit_test(settings_refuse_what_they_cannot_take),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
