#include "tests/e2e/support.h"

#include <stdlib.h>

#include "tests/e2e/scenes.h"

static void every_preset_is_timed_and_the_figures_match_the_logs(void **state) {
    (void)state;
    write_text("tower.lua", ONE_SECOND("") TOWER);
    shell_result run = shell_expect(0, "rubble bench tower.lua --runs 2 --no-render");
    assert_contains(run.out, "The outcome is the same under every preset");
    assert_lacks(shell("find out").out, ".png");

    const cJSON *bench = read_json("out/bench/bench.json"), *high = json_at(bench, "results.3");
    assert_int_equal(json_count_at(bench, "results"), 5);
    assert_int_equal(json_count_at(bench, "comparisons"), 4);
    assert_true(cJSON_IsTrue(json_at(bench, "comparisons.0.outcomes_equal")));
    assert_true(json_number_at(bench, "machine.cores") >= 1 && *json_text_at(bench, "build.compiler"));
    assert_string_equal(json_text_at(high, "preset"), "high");
    assert_int_equal(json_count_at(high, "runs"), 2);
    assert_true(json_number_at(high, "break_frames") >= 1 && json_number_at(high, "peak_debris") > 0);
    assert_true(json_number_at(high, "break_work_ms") >= json_number_at(high, "worst_break_frame_ms"));
    assert_true(json_number_at(bench, "results.0.peak_debris") == 0);

    const char *mean = shell_expect(0, "awk -F, 'NR > 1 { sum += $3 } END { print sum / 60 }' out/bench/%s",
                                    json_text_at(high, "runs.1.log"))
                           .out;
    assert_float_equal(json_number_at(high, "runs.1.frame_ms.mean"), strtod(mean, NULL), 1e-4);
}

static void runs_take_turns_and_the_warm_up_draws(void **state) {
    (void)state;
    write_text("a.lua", "scene { duration = 2, rate = 5000, presets = {'off', 'low'} }\n" TOWER SCREENSHOT(
                            "shot", ""));
    assert_contains(shell_expect(0, "rubble bench a.lua --runs 2 --param damage=0 --out o").out,
                    "shot.png in o/a/PRESET/");
    assert_true(exists("o/a/off/shot.png") && exists("o/a/low/shot.png"));
    assert_string_equal(shell("cd o/a && ls -tr */*.csv").out,
                        "off/run-1.csv\nlow/run-1.csv\noff/run-2.csv\nlow/run-2.csv\n");
}

static void outcomes_that_differ_or_a_failed_expectation_are_status_1(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("") TOWER ACTS_ON_DEBRIS);
    assert_contains(shell_expect(1, "rubble bench a.lua --preset off,high --runs 1 --no-render --out o").out,
                    "the outcome under off differs from that under high");
    assert_true(cJSON_IsFalse(json_at(read_json("o/bench.json"), "comparisons.0.outcomes_equal")));
    write_text("a.lua", ONE_SECOND("") "expect(false, 'never')");
    assert_contains(shell_expect(1, "rubble bench a.lua --preset off --runs 1 --no-render").out,
                    "a.lua:2: never");
}

static void a_broken_scene_is_status_2_and_the_others_are_still_timed(void **state) {
    (void)state;
    write_text("s/a.lua", "scene {");
    write_text("s/b.lua", ONE_SECOND("presets = {'off'}"));
    assert_contains(shell_expect(2, "rubble bench s --runs 1 --no-render --out o").err, "s/a.lua:1:");
    assert_int_equal(json_count_at(read_json("o/bench.json"), "results.1.runs"), 1);
}

static void the_worst_frame_names_its_cause_and_no_line_is_wider_than_a_page(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("") TOWER "measure { name = 'fall', from = 0.6 }\n"
                                             "preset { name = string.rep('long', 16) }");
    shell_expect(0, "rubble bench a.lua --preset high,$(printf 'long%%.0s' $(seq 16)) --runs 3 --no-render "
                    "--out o --verbose > printed");
    assert_string_equal(shell("awk 'length > 100' printed").out, "");
    assert_contains(read_text("printed"), "fall: 0.6 s to 1 s, 24 frames");
    assert_contains(shell("grep '^37,' o/a/high/run-1.csv").out, ",hit fracture detach,");
    assert_true(json_number_at(read_json("o/bench.json"), "results.0.spans.0.worst_frames.0.cause_frame") >=
                37);
}

static void going_over_a_budget_is_status_1_for_its_preset_alone(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("") TOWER "budget { preset = 'high', work = 2 }\nbudget { p99_ms = 1e6 }");
    assert_contains(shell_expect(1, "rubble bench a.lua --preset off,high --runs 1 --no-render").out,
                    "units, over its budget of 2\n");
    shell_expect(0, "rubble bench a.lua --preset off --runs 1 --no-render --budget-ms 0.0001");
    assert_true(json_number_at(read_json("out/bench/bench.json"), "results.0.frames_over_budget") > 0);
    write_text("a.lua", ONE_SECOND("") TOWER "budget { max_ms = 0.0001 }");
    assert_contains(shell_expect(1, "rubble bench a.lua --preset off --runs 1 --no-render").out,
                    "the worst frame is");
}

static void a_budget_that_can_never_apply_is_status_2_in_every_command(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("presets = {'high'}") TOWER "budget { preset = 'low', work = 1 }");
    for (const char *const *name = (const char *[]){"bench", "run", "verify", "inspect", NULL}; *name; name++)
        assert_contains(shell_expect(2, "rubble %s a.lua --no-render", *name).err,
                        "does not list the preset 'low'");
}

static void sweeps_set_every_combination(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("presets = {'high'}") TOWER);
    shell_expect(
        0, "rubble bench a.lua --sweep max_debris=1,2 --sweep damage=0,100 --runs 1 --no-render --out o");
    const cJSON *results = json_at(read_json("o/bench.json"), "results");
    assert_string_equal(json_text_at(results, "3.variant"), "max_debris=2,damage=100");
    assert_true(json_number_at(results, "1.peak_debris") == 1 &&
                json_number_at(results, "2.peak_debris") == 0 &&
                json_number_at(results, "3.peak_debris") == 2);
    const char *const cases[][2] = {{"max_debris", "must be KEY=A,B"},
                                    {"max_debris=1,x", "max_debris must be a number"},
                                    {"damage=1,1", "lists 1 twice"},
                                    {"damag=1,2", "did you mean 'damage'"},
                                    {"max_debri=1,2", "did you mean the setting 'max_debris'"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(shell_expect(2, "rubble bench a.lua --no-render --sweep %s", cases[i][0]).err,
                        cases[i][1]);
}

static void render_draws_every_frame_and_presets_rank_by_their_settings(void **state) {
    (void)state;
    write_text("a.lua", "scene { duration = 0.7, rate = 10 }\n" TOWER
                        "preset { name = 'fine', base = 'high', max_debris = 5000 }");
    shell_expect(0, "rubble bench a.lua --preset fine,off --runs 1 --render --size 48x32 --out o");
    const cJSON *bench = read_json("o/bench.json");
    assert_true(cJSON_IsTrue(json_at(bench, "rendered")) && json_number_at(bench, "width") == 48);
    assert_string_equal(shell("awk -F, 'NR == 1 { for (i = 1; $i != \"render_ms\"; i++); } NR > 1 && $i > 0' "
                              "o/a/off/run-1.csv | wc -l")
                            .out,
                        "7\n");
    assert_true(json_number_at(bench, "results.0.quality") > json_number_at(bench, "results.1.quality"));
    assert_true(
        exists(pool_format(&scratch_memory, "o/%s", json_text_at(bench, "results.1.screenshots.0.file"))));
}

static void scenes_of_one_step_or_none_give_finite_figures(void **state) {
    (void)state;
    write_text("s/none.lua", "scene { duration = 0, presets = {'off', 'low'} }");
    write_text("s/one.lua", "scene { duration = 0.1, rate = 10, presets = {'off', 'low'} }");
    shell_expect(0, "rubble bench s --runs 1 --no-render --out o > printed && rubble compare o o >> printed "
                    "&& rubble merge o");
    assert_string_equal(shell("grep -iwE 'nan|inf|null' printed o/bench.json o/summary.md").out, "");
    assert_true(json_number_at(read_json("out/merged/bench.json"), "results.2.frames") == 1);
}

static void shards_keep_a_scene_whole_and_merge_into_its_order(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("presets = {'off', 'low'}"));
    write_text("s/b.lua", ONE_SECOND("presets = {'off', 'low'}") TOWER);
    shell_expect(
        0, "for i in 1 2 3; do rubble bench s --runs 2 --no-render --shard $i/3 --out $i || exit; done");
    shell_expect(0, "rubble merge 3 2 1 --out m");
    const cJSON *merged = read_json("m/bench.json");
    assert_int_equal(json_count_at(merged, "results"), 4);
    assert_true(
        cJSON_Compare(json_at(merged, "results.3"), json_at(read_json("2/bench.json"), "results.1"), true));
    assert_true(exists("m/b/low/run-2.csv"));
    assert_contains(shell_expect(1, "rubble merge 1 3").out, "shard 2/3 is missing");
    shell_expect(0, "rubble bench s --runs 2 --no-render --shard 3/3 --seed 9 --out 3");
    assert_contains(shell_expect(1, "rubble merge 1 2 3").out, "different scenes or options");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_preset_is_timed_and_the_figures_match_the_logs),
        scratch_test(runs_take_turns_and_the_warm_up_draws),
        scratch_test(outcomes_that_differ_or_a_failed_expectation_are_status_1),
        scratch_test(a_broken_scene_is_status_2_and_the_others_are_still_timed),
        scratch_test(the_worst_frame_names_its_cause_and_no_line_is_wider_than_a_page),
        scratch_test(going_over_a_budget_is_status_1_for_its_preset_alone),
        scratch_test(a_budget_that_can_never_apply_is_status_2_in_every_command),
        scratch_test(sweeps_set_every_combination),
        scratch_test(render_draws_every_frame_and_presets_rank_by_their_settings),
        scratch_test(scenes_of_one_step_or_none_give_finite_figures),
        scratch_test(shards_keep_a_scene_whole_and_merge_into_its_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
