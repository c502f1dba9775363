#include "tests/e2e/support.h"

#include "tests/e2e/scenes.h"

/// Stands for a build in which nothing breaks, and so does far less.
#define IDLE_BUILD                                        \
    "#!/bin/sh\n[ \"$1\" = run ] || exec rubble \"$@\"\n" \
    "echo $$ >> calls; exec rubble \"$@\" --param damage=0\n"

static void more_work_is_status_1_unless_accepted(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("presets = {'high'}") TOWER);
    shell_expect(0, "rubble bench a.lua --runs 1 --no-render --param damage=0 --out old");
    shell_expect(0, "rubble bench a.lua --runs 1 --no-render --out new");
    const char *out = shell_expect(1, "rubble compare old/bench.json new/bench.json --metric work").out;
    assert_contains(out, "failed: 1 slower");
    assert_contains(out, "the outcomes differ");
    assert_contains(shell_expect(0, "rubble compare new old --metric work").out, "passed: 1 faster");
    assert_contains(shell_expect(0, "rubble compare old new --metric work --accept 'a/*'").out,
                    "slower, accepted");
    const cJSON *verdicts =
        parse_json(shell_expect(1, "rubble compare old new --metric work --json --out c").out);
    assert_string_equal(json_text_at(verdicts, "entries.0.verdict"), "slower");
    assert_true(cJSON_Compare(verdicts, read_json("c/compare.json"), true));
}

static void bad_files_and_options_are_status_2(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND(""));
    write_text("a.json", "{\"format\": \"rubble.suite\", \"version\": 1}");
    write_text("other", "#!/bin/sh\necho hello");
    const char *const cases[][2] = {
        {"compare a.json a.json", "a.json: its \"format\" is not"},
        {"compare none.json a.json", "none.json"},
        {"compare a.json a.json --metric p98", "unknown metric 'p98'"},
        {"bench a.lua --against none", "--against: no such file: none"},
        {"bench a.lua --against other", "other is not a build of rubble"},
        {"bench a.lua --against-scenes none", "--against-scenes: no such file or folder: none"},
        {"bench a.lua --against-scenes . --server http://127.0.0.1:1",
         "--against-scenes cannot go with --server"},
        {"bench a.lua --accept a", "need --against"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(shell_expect(2, "chmod +x other; rubble %s", cases[i][0]).err, cases[i][1]);
}

static void against_times_both_builds_and_its_verdicts_survive_a_merge(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("presets = {'high'}") TOWER);
    write_text("idle", IDLE_BUILD);
    assert_contains(
        shell_expect(
            1, "chmod +x idle; rubble bench a.lua --no-render --against idle --metric work --runs 2 --out o")
            .out,
        "failed: 1 slower");
    assert_string_equal(shell("wc -l < calls").out, "3\n"); // With its warm-up.
    assert_true(exists("o/a/high/against-2.csv"));
    const cJSON *against = json_at(read_json("o/bench.json"), "against");
    assert_true(json_number_at(against, "entries.0.old_value") ==
                json_number_at(read_json("o/against.json"), "results.0.work"));
    shell_expect(1, "rubble merge o --out m");
    assert_true(cJSON_Compare(against, json_at(read_json("m/bench.json"), "against"), true));
    assert_contains(shell_expect(1, "rubble compare o/against.json o/bench.json --metric work").out,
                    "old and new in turns");
}

static void a_scene_that_the_other_build_cannot_run_is_new(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("presets = {'off'}") TOWER);
    write_text("s/b.lua", ONE_SECOND("presets = {'off'}"));
    write_text("idle", IDLE_BUILD);
    const char *out =
        shell_expect(
            0, "chmod +x idle; rubble bench s --no-render --against idle --runs 1 --metric work --accept a")
            .out;
    assert_contains(out, "1 slower (1 accepted), 1 new");
    assert_contains(out, "never reads");
}

static void report_capture(const char *out, int ms) {
    shell_expect(0,
                 "{ echo Application,MsBetweenPresents; yes game.exe,%d | head -9; } > c.csv && rubble "
                 "report c.csv --out %s",
                 ms, out);
}

static void two_captures_are_judged_by_the_threshold_and_have_no_work(void **state) {
    (void)state;
    report_capture("old", 17);
    report_capture("new", 50);
    const char *out = shell_expect(1, "rubble compare old new").out;
    assert_contains(out, "+194%");
    assert_contains(out, "too few runs");
    shell_expect(0, "rubble compare new old");
    assert_contains(shell_expect(2, "rubble compare old new --metric work").out, "no work to compare");
    shell_expect(2, "rubble compare old new --metric cpu");
    shell_expect(0, "rubble report c.csv --scene other --out other");
    assert_contains(shell_expect(2, "rubble compare old other").out, "nothing was compared");
}

static void a_benchmark_that_failed_or_erred_passes_neither_compare_nor_report(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("presets = {'off'}") TOWER "expect(param('well', true), 'all is well')");
    shell_expect(0, "rubble bench s --runs 1 --no-render --out old");
    shell_expect(1, "rubble bench s --runs 1 --no-render --param well=false --out new");
    assert_contains(shell_expect(1, "rubble compare old new --metric work").out, "all is well");
    write_text("s/b.lua", "scene {");
    shell_expect(2, "rubble bench s --runs 1 --no-render --out erred");
    shell_expect(2, "rubble report erred");
}

#define BY_WORK "--no-render --runs 1 --metric work"

/// A commit's scene, whose tower is hit as hard as two modules say: one beside it, and one from --include.
static void write_commit(const char *root, int own, int included) {
    pool *memory = &scratch_memory;
    write_text(pool_format(memory, "%s/scenes/a.lua", root),
               ONE_SECOND("presets = {'high'}") "local function param(name, value)\n"
                                                "  return name == 'damage' and require('own') + "
                                                "require('included') or value\nend\n" TOWER);
    write_text(pool_format(memory, "%s/scenes/own.lua", root), pool_format(memory, "return %d", own));
    write_text(pool_format(memory, "%s/lib/included.lua", root), pool_format(memory, "return %d", included));
}

static void older_scenes_take_turns_with_their_own_modules(void **state) {
    (void)state;
    write_commit("old", 0, 0);
    write_commit("own", 100, 0);
    write_commit("included", 0, 100);
    shell_expect(1, "rubble bench own/scenes --include own/lib --against-scenes old/scenes --out o " BY_WORK);
    assert_string_equal(json_text_at(read_json("o/against.json"), "results.0.file"), "old/scenes/a.lua");
    shell_expect(1, "rubble merge o");
    shell_expect(1, "rubble report o");
    shell_expect(1, "cd included && rubble bench scenes/a.lua --include lib --against-scenes ../old/scenes "
                    "--against $RUBBLE " BY_WORK);
    shell_expect(0, "rubble bench own/scenes --include own/lib --against-scenes own/scenes " BY_WORK);
}

static void older_scenes_have_their_own_spans_and_what_is_gone_fails(void **state) {
    (void)state;
    write_text("old/a.lua",
               ONE_SECOND("presets = {'off', 'low'}") TOWER "measure { name = 'fall', from = 0.5 }");
    write_text("old/b.lua", ONE_SECOND("presets = {'off'}") TOWER);
    write_text("new/a.lua", ONE_SECOND("presets = {'off'}") TOWER "measure { name = 'fall', from = 0.6 }");
    write_text("new/c.lua", ONE_SECOND("presets = {'off'}") TOWER);
    assert_contains(shell_expect(1, "rubble bench new --against-scenes old --out o " BY_WORK).out,
                    "1 new, 2 gone");
    assert_true(json_number_at(read_json("o/against.json"), "results.0.spans.0.from_s") == 0.5);
    shell_expect(0, "rubble bench new --against-scenes old --accept b --accept a/low " BY_WORK);
    shell_expect(0, "rubble bench new/c.lua --against-scenes old/b.lua " BY_WORK);
    shell_expect(2, "rubble bench new/c.lua --against-scenes old " BY_WORK);
    shell_expect(0, "for i in 1 2 3; do rubble bench new --against-scenes old --shard $i/3 --out $i " BY_WORK
                    "; done; true");
    assert_contains(shell_expect(1, "rubble merge 1 2 3").out, "1 new, 2 gone");
}

static void a_scene_that_was_deleted_with_its_baselines_is_not_missed(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("presets = {'off'}") TOWER);
    const char *bench = "rubble bench s --against-scenes old --no-render --metric work --runs 1";
    shell_expect(0, "mkdir s/deep && cp s/a.lua s/deep/b.lua && rubble test s --update && cp -R s old");
    assert_contains(shell_expect(1, "rm s/deep/b.lua && %s", bench).out, "deep/b/off is gone");
    assert_contains(shell_expect(0, "rubble test s --prune && %s 2>&1", bench).out, "deep/b was deleted");
    shell_expect(1, "rm -r old/deep/baselines && %s", bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(more_work_is_status_1_unless_accepted),
        scratch_test(bad_files_and_options_are_status_2),
        scratch_test(against_times_both_builds_and_its_verdicts_survive_a_merge),
        scratch_test(a_scene_that_the_other_build_cannot_run_is_new),
        scratch_test(two_captures_are_judged_by_the_threshold_and_have_no_work),
        scratch_test(a_benchmark_that_failed_or_erred_passes_neither_compare_nor_report),
        scratch_test(older_scenes_take_turns_with_their_own_modules),
        scratch_test(older_scenes_have_their_own_spans_and_what_is_gone_fails),
        scratch_test(a_scene_that_was_deleted_with_its_baselines_is_not_missed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
