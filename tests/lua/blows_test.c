#include <string.h>

#include "tests/lua/stage.h"

static void scene_passes_its_checks(void **state) {
    stage_reset();
    stage_assert_passed(stage_play_file(*state));
    stage_reset();
}

#define SHOT "from = {0, 1, 5}, direction = {0, 0, -1}"
#define CUBE "size = {1, 1, 1}"

static void bad_blows_and_layers_are_refused_as_they_are_declared(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"shoot { " SHOT " }", "missing field 'energy'"},
        {"shoot { time = 1, " SHOT ", energy = 0 }", "energy must be above 0"},
        {"shoot { " SHOT ", energy = 1e10 }", "energy must be"},
        {"shoot { " SHOT ", energy = 500, caliber = 9 }", "caliber must be"},
        {"shoot { " SHOT ", energy = 500, calibre = 0.009 }", "'caliber'"},
        {"shoot { from = {0, 1, 5}, direction = {0, 0, 0}, energy = 1 }", "direction must not be"},
        {"hit { target = 'p', type = 'blunt' }", "missing field 'energy'"},
        {"hit { target = 'p', type = 'stab', energy = 1 }", "slash"},
        {"hit { target = 'p', energy = 1 }", "go with a type"},
        {"hit { target = 'p', type = 'slash', energy = 1, damage = 1 }", "not both"},
        {"hit { time = 1, target = 'p', type = 'blunt', energy = -1 }", "energy must be"},
        {"box { " CUBE ", coat = 3 }", "coat must be"},
        {"box { " CUBE ", coat = 'plastre' }", "plaster"},
        {"box { " CUBE ", coat = { thickness = 0 } }", "coat.thickness must be"},
        {"box { " CUBE ", rebar = { spacing = 0.1, diameter = 0.05 } }", "rebar.diameter must be"},
        {"box { " CUBE ", coat = true, hollow = { wall = 0.01 } }", "a hollow part cannot"},
        {"wall { rebar = { spacin = 1 } }", "spacing"},
        {"tree { coat = true }", "coat"},
        {"material { name = 'm', brittleness = 2 }", "brittleness must be"},
    };
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        assert_int_equal(stage_play(mistakes[i][0]), RBL_BAD_INPUT);
        if (!strstr(stage.error.message, "scene.lua:1: ") || !strstr(stage.error.message, mistakes[i][1]))
            fail_msg("%s gave: %s", mistakes[i][0], stage.error.message);
    }
}

#define SCENE(name) \
    { #name, scene_passes_its_checks, .initial_state = "tests/lua/scenes/" #name ".lua" }

int main(void) {
    const struct CMUnitTest tests[] = {
        SCENE(bullets_lodge_pass_and_glance),
        SCENE(swings_suit_the_material),
        SCENE(layered_walls_open_by_stages),
        stage_test(bad_blows_and_layers_are_refused_as_they_are_declared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
