#include "tests/lua/stage.h"

static void measures_are_rounded_to_steps_and_may_start_in_a_callback(void **state) {
    (void)state;
    assert_int_equal(stage_play("budget { preset = 'mine', measure = 'blast', work = 9 }\n"
                                "measure { name = 'blast', from = 0.26, to = 0.54 }\n"
                                "scene { duration = 2, rate = 10, presets = {'mine'} }\n"
                                "preset { name = 'mine' }\n"
                                "at(1.5, function() measure { name = 'rest' } end)"),
                     RBL_OK);
    script_info info = script_describe(stage.script);
    assert_true(info.measure_count == 2 && info.budget_count == 1);
    assert_true(info.measures[0].from_s == 0.3 && info.measures[0].to_s == 0.5);
    assert_true(info.measures[1].from_s == 1.5 && info.measures[1].to_s == 2);
    assert_string_equal(info.budgets->preset, "mine");
    assert_true(info.budgets->work == 9 && info.budgets->p99_ms == 0);
}

static void mistakes_name_their_line(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"measure { name = 'b', to = 6 }", "measure: to 6 is past the scene's duration of 5"},
        {"measure { name = 'b', from = 2, to = 1 }", "measure: to must be at least a step after from"},
        {"measure { name = 'b', from = -1 }", "measure: from must be"},
        {"measure { name = 'blast' }", "measure: the name 'blast' is taken by the measure at scene.lua:1"},
        {"measure { name = '' }", "measure: name must"},
        {"budget { preset = 'high' }", "budget: give max_ms, p99_ms or work"},
        {"budget { max_ms = 0 }", "budget: max_ms must be above 0"},
        {"budget { max_ms = math.huge }", "budget: max_ms must be"},
        {"budget { preset = 'low', work = 1 } scene { presets = {'high'} }",
         "budget: the scene does not list the preset 'low'"},
        {"budget { preset = preset { name = 'mine' }, work = 1 }",
         "budget: the scene does not list the preset 'mine'"},
        {"scene { presets = {'high'} } at(1, function() budget { preset = 'low', work = 1 } end)",
         "budget: the scene does not list the preset 'low'"},
        {"budget { p99_ms = 0 }", "budget: p99_ms must be above 0"},
        {"budget { preset = 'hihg', work = 1 }", "budget: unknown preset 'hihg' (did you mean 'high'?)"},
        {"budget { measure = 'blst', work = 1 }", "budget: unknown measure 'blst' (did you mean 'blast'?)"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(
            stage_play(pool_format(&scratch_memory, "measure { name = 'blast' }\n%s", cases[i][0])),
            RBL_BAD_INPUT);
        assert_contains(stage.error.message, pool_format(&scratch_memory, "scene.lua:2: %s", cases[i][1]));
    }
}

static void a_budget_in_a_scene_of_no_step_is_an_error(void **state) {
    (void)state;
    assert_int_equal(stage_play("scene { duration = 0 } budget { work = 1 }"), RBL_BAD_INPUT);
    assert_contains(stage.error.message, "budget: the scene takes no step");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(measures_are_rounded_to_steps_and_may_start_in_a_callback),
        stage_test(mistakes_name_their_line),
        stage_test(a_budget_in_a_scene_of_no_step_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
