#include "tests/e2e/support.h"

#include <string.h>

#include "tests/e2e/scenes.h"

#define CAPTURE_HEADER "Application,ProcessID,SwapChainAddress,MsBetweenPresents\n"

static const char *json_as_text(const cJSON *item) {
    char *text = cJSON_Print(item), *copy = pool_copy(&scratch_memory, text);
    cJSON_free(text);
    return copy;
}

static void bench_tower(const char *options) {
    write_text("tower.lua", ONE_SECOND("presets = {'low', 'high'}") TOWER SCREENSHOT(
                                "shot", "") "measure { name = 'fall', from = 0.2, to = 0.8 }");
    shell_expect(0, "rubble bench tower.lua %s", options);
}

/// `plan` is for shards, and no log has it.
static void assert_same_report(const char *a, const char *b) {
    shell_expect(0,
                 "for side in %s %s; do sed -i '/\"plan\":/d' $side/*.json $side/index.html; done; diff -r "
                 "-x '*.csv' %s %s",
                 a, b, a, b);
}

static void logs_alone_give_all_that_bench_wrote_also_through_a_spreadsheet(void **state) {
    (void)state;
    bench_tower("--runs 11 --budget-ms 5 --out made");
    shell_expect(
        0, "cp -r made logs && rm -r logs/*.* logs/exports && rubble report logs/tower/*/*.csv --out again");
    assert_same_report("made", "again");
    shell_expect(0, "sed -i 's/,/;/g; s/\\([0-9]\\)\\.\\([0-9]\\{4\\};\\)/\\1,\\2/g; s/$/\\r\\n;;\\r/; "
                    "1s/^/\\xEF\\xBB\\xBFMy run\\r\\n/' logs/tower/*/*.csv");
    assert_contains(read_text("logs/tower/low/run-1.csv"), "\r\n1;0,0167;");
    shell_expect(0, "rubble report logs --out saved");
    assert_same_report("made", "saved");
}

static void sweeps_and_verdicts_are_rebuilt_too(void **state) {
    (void)state;
    bench_tower("--runs 2 --no-render --preset low --sweep max_debris=10,20 --against $RUBBLE --metric work "
                "--out made");
    assert_contains(shell_expect(0, "rubble report made --out again").out, "4 unchanged");
    assert_same_report("made", "again");
}

static void a_capture_stands_beside_the_log_of_a_run(void **state) {
    (void)state;
    write_text("tower.lua", ONE_SECOND("") TOWER);
    write_text("game.csv",
               CAPTURE_HEADER "game.exe,7,0x1,10\ngame.exe,7,0x1,40\ndwm.exe,8,0x2,5\ngame.exe,7,0x1,10\n");
    shell_expect(0, "rubble run tower.lua --preset low --no-render --out run && rubble report game.csv run "
                    "--budget-ms 30");
    const cJSON *results = json_at(read_json("out/report/bench.json"), "results");
    assert_int_equal(cJSON_GetArraySize(results), 3);
    assert_string_equal(json_text_at(results, "1.scene"), "game");
    assert_string_equal(json_text_at(results, "1.preset"), "game.exe");
    assert_true(json_number_at(results, "1.frame_ms.mean") == 20 &&
                json_number_at(results, "1.frames_over_budget") == 1);
    assert_float_equal(json_number_at(results, "1.frame_ms.p99"), 10 + 0.98 * 30, 1e-9);
    assert_string_equal(json_text_at(results, "0.preset"), "low");
    assert_string_equal(json_text_at(results, "0.hash.state"),
                        json_text_at(read_json("run/result.json"), "hash.state"));
}

static void captures_are_runs_of_one_scene_only_when_asked(void **state) {
    (void)state;
    write_text("monday/game.csv", CAPTURE_HEADER "game.exe,7,0x1,10\n");
    write_text("friday/game.CSV", CAPTURE_HEADER "game.exe,9,0x5,12\ngame.exe,9,0x5,14\n");
    write_text("friday/prices.csv", "item,price\nnail,1\n");
    assert_contains(shell_expect(0, "rubble report monday friday ./monday/game.csv").err,
                    "friday/prices.csv has no frame times");
    assert_int_equal(json_count_at(read_json("out/report/bench.json"), "results"), 2);
    shell_expect(0, "rubble report monday friday --scene level");
    const cJSON *results = json_at(read_json("out/report/bench.json"), "results");
    assert_int_equal(cJSON_GetArraySize(results), 1);
    assert_true(json_count_at(results, "0.runs") == 2 && json_number_at(results, "0.frame_ms.mean") == 11.5);
}

static void reports_of_captures_merge_without_their_sources(void **state) {
    (void)state;
    write_text("tower.lua", ONE_SECOND("") TOWER SCREENSHOT("shot", ""));
    write_text("in/game.csv", CAPTURE_HEADER "game.exe,7,0x1,10\ndwm.exe,8,0x2,5\ngame.exe,7,0x1,40\n");
    write_text("in/own.csv", "sim_ms\n1\n2\n");
    shell_expect(0, "rubble run tower.lua --out in/run && rubble report in/game.csv --out a && "
                    "rubble report in/own.csv in/run --out b && rm -r in && cp -r a again");
    shell_expect(0, "rubble merge a b");
    const cJSON *merged = json_at(read_json("out/merged/bench.json"), "results");
    const cJSON *a = json_at(read_json("a/bench.json"), "results"),
                *b = json_at(read_json("b/bench.json"), "results");
    assert_int_equal(cJSON_GetArraySize(merged), 4);
    const cJSON *expected[] = {json_at(a, "0"), json_at(a, "1"), json_at(b, "1"), json_at(b, "0")};
    for (int i = 0; i < 4; i++)
        assert_string_equal(json_as_text(cJSON_GetArrayItem(merged, i)), json_as_text(expected[i]));
    assert_contains(shell_expect(2, "rubble merge a again").err, "a and again both hold game/game.exe");
}

static void copies_count_once_and_other_options_are_not_mixed_in(void **state) {
    (void)state;
    bench_tower("--runs 1 --no-render --out a");
    bench_tower("--runs 1 --no-render --out other --seed 99");
    assert_contains(shell_expect(0, "cp -r a b && rubble report a b").err,
                    "b/tower/low/run-1.csv is a copy of a/tower/low/run-1.csv");
    assert_int_equal(json_count_at(read_json("out/report/bench.json"), "results.0.runs"), 1);
    assert_contains(shell_expect(2, "rubble report a other").err, "are both of tower/high, but differ");
}

static void bad_input_loses_neither_logs_nor_the_earlier_report(void **state) {
    (void)state;
    bench_tower("--runs 1 --no-render");
    write_text("bad.csv", "frame,sim_ms\n1,fast\n");
    shell_expect(0, "rubble report out && rubble report out && cp -r out before && mkdir empty");
    assert_contains(shell_expect(2, "rubble report out/bench bad.csv").err, "bad.csv:2: sim_ms is 'fast'");
    assert_contains(shell_expect(2, "rubble report out/bench --out out/bench").err, "give another --out");
    assert_contains(shell_expect(2, "rubble report out/report/tower/low/run-1.csv").err,
                    "give another --out");
    assert_contains(shell_expect(2, "rubble report empty").err, "empty has no timing log");
    assert_contains(shell_expect(2, "rubble report gone.csv").err, "cannot read gone.csv");
    shell_expect(0, "diff -r out before");
}

/// Of 200 frames. All take 1 ms but the 50th, in the span "blast", of whose `worst_ms` 2 more went in
/// waiting.
static void write_log(const char *folder, const char *scene, const char *preset, double worst_ms,
                      const char *more) {
    const char *text = "time_s,sim_ms,waited_us,notes\n";
    for (int frame = 1; frame < 200; frame++)
        text = pool_format(&scratch_memory, "%s%g,%g,%d,\n", text, frame / 100.0,
                           frame == 50 ? worst_ms + 2 : 1, frame == 50 ? 2000 : 0);
    write_text(
        pool_format(&scratch_memory, "%s/%s-%s.csv", folder, scene, preset),
        pool_format(
            &scratch_memory,
            "%s2,1,0,{'scene':'%s'|'preset':'%s'|%s'spans':[{'name':'blast'|'from_s':0.4|'to_s':0.8}]}\n",
            text, scene, preset, more));
}

static void every_output_leads_with_the_stored_verdict_and_has_one_mean(void **state) {
    (void)state;
    write_log("in", "house", "high", 9, "");
    write_log("in", "house", "ultra", 28.7, "");
    const char *why =
        "the worst frame of house is 9.00 ms in blast under high, but 28.7 ms in blast under ultra";
    const char *printed = shell_expect(0, "rubble report in --out o | tr -s ' '").out;
    const cJSON *verdict = json_at(read_json("o/bench.json"), "verdict");
    assert_string_equal(json_text_at(verdict, "reason"), why);
    assert_true(json_number_at(verdict, "value") == 28.7 && json_number_at(verdict, "limit") == 16.67);
    assert_string_equal(json_text_at(verdict, "span"), "blast");
    assert_ptr_equal(
        printed,
        strstr(printed, pool_format(&scratch_memory,
                                    "passed: the best preset that fits 16.67 ms is high\nwhy: %s\n", why)));
    assert_contains(printed, " ultra over 28.7 blast 1.14 ");
    assert_contains(read_text("o/summary.md"), pool_format(&scratch_memory, "is high\n\n**Why:** %s\n", why));
    assert_contains(read_text("o/summary.md"), "| ultra | **over** | 28.7 in blast, frame 50 | 1.14 |");
    assert_contains(shell_expect(0, "rubble report in --verbose | tr -s ' '").out,
                    " ultra 1.14 1.00 1.00 1.00 28.7 1 ");
    assert_contains(shell_expect(0, "rubble compare o o | tr -s ' '").out, " house/ultra 1.14 1.14 ");

    assert_contains(
        shell_expect(0, "rubble report in/house-ultra.csv").out,
        "warning: 1 of 1 result over 16.67 ms\nwhy: house/ultra: the worst frame in blast is 28.7 ms");
    write_log("near", "house", "high", 16.66, "");
    assert_contains(shell_expect(0, "rubble report near").out,
                    "is 16.6600 ms, within its budget of 16.67 ms");
}

static void assert_one_screen(int status, const char *command, const char *wanted) {
    shell_expect(status, "rubble %s > printed 2>&1", command);
    assert_contains(read_text("printed"), wanted);
    assert_string_equal(shell("sed 's/…/./g' printed | awk 'length > 100 || NR > 23'").out, "");
}

static void twenty_scenes_fit_one_screen_with_the_worst_in_sight(void **state) {
    (void)state;
    for (int i = 0; i < 20; i++) {
        const char *scene = pool_format(&scratch_memory, "%0*d", i % 2 ? 120 : 2, i);
        for (const char *const *preset = (const char *[]){"low", "high", NULL}; *preset; preset++) {
            write_log("old", scene, *preset, 5, "");
            write_log("new", scene, *preset, i == 18 ? 90 : 5, "");
            write_log("bad", scene, *preset, 6 + i, "'limits':[{'max_ms':2}]|");
        }
    }
    assert_one_screen(0, "report old --out a", "more rows");
    assert_one_screen(0, "report new --out b", "  18/");
    assert_one_screen(1, "report bad --out c", "more notes");
    assert_one_screen(1, "compare a b", "why: 18/high:blast is slower: mean 1.10 to 3.23 ms, +193%");
    assert_one_screen(1, "compare a c", "failed: ");
    assert_one_screen(0, "merge b", "none in 1 case");
    assert_string_equal(shell("rubble compare a b --verbose | grep -cE ' (slower|unchanged)$'").out, "81\n");
}

static void names_in_notes_cannot_lead_out_of_the_output_folder(void **state) {
    (void)state;
    write_text("in/a.csv", "sim_ms,notes\n1,{'scene':'../up'|'preset':'low'|'screenshots':['../secret']}\n");
    write_text("secret.png", "");
    shell_expect(0, "rubble report in --out o/report");
    assert_string_equal(shell("find o -name '*.csv' -o -name '*.png'").out, "o/report/log-1/run-1.csv\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(logs_alone_give_all_that_bench_wrote_also_through_a_spreadsheet),
        scratch_test(sweeps_and_verdicts_are_rebuilt_too),
        scratch_test(a_capture_stands_beside_the_log_of_a_run),
        scratch_test(captures_are_runs_of_one_scene_only_when_asked),
        scratch_test(reports_of_captures_merge_without_their_sources),
        scratch_test(copies_count_once_and_other_options_are_not_mixed_in),
        scratch_test(bad_input_loses_neither_logs_nor_the_earlier_report),
        scratch_test(every_output_leads_with_the_stored_verdict_and_has_one_mean),
        scratch_test(twenty_scenes_fit_one_screen_with_the_worst_in_sight),
        scratch_test(names_in_notes_cannot_lead_out_of_the_output_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
