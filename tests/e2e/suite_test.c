#include "tests/e2e/support.h"

#include <stdlib.h>
#include <string.h>

#include "tests/e2e/scenes.h"

#define CHECKED ONE_SECOND("pin = 'none'") "expect(true, 'runs')\n"

static void a_missing_baseline_fails_however_often_it_is_tried(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER SCREENSHOT("shot", ""));
    for (int attempt = 0; attempt < 2; attempt++) {
        const char *out = shell_expect(1, "rubble test s").out;
        assert_contains(out, "no baseline at s/baselines/a/high/outcome.json");
        assert_contains(out, "no baseline at s/baselines/a/high/shot.png");
        assert_false(exists("s/baselines"));
    }
    assert_contains(shell_expect(0, "rubble test s --update").out, "wrote s/baselines/a/high/shot.png");
    shell_expect(0, "rubble test s");
    assert_string_equal(shell("ls -A out/test").out, "a\nindex.html\njunit.xml\nsuite.json\nsummary.md\n");
}

static void a_changed_outcome_says_what_and_from_when(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER);
    shell_expect(0, "rubble test s --update --param damage=1");
    const char *out = shell_expect(1, "rubble test s").out;
    assert_contains(out, "first differs between 0.50 s and 0.75 s");
    assert_contains(out, "1 more part broke: tower/neck/1");
    assert_contains(out, "1 more part ends loose: tower/head/1");
    assert_contains(shell_expect(1, "GITHUB_ACTIONS=true rubble test s").out, "\n::error ");
}

static void a_pin_loosens_what_is_checked(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER);
    shell_expect(0, "rubble test s --update");
    write_text("s/a.lua", ONE_SECOND("gravity = 9.9") TOWER);
    assert_contains(shell_expect(1, "rubble test s").out, "differs");
    write_text("s/a.lua", ONE_SECOND("gravity = 9.9, pin = 'counts'") TOWER);
    shell_expect(0, "rubble test s");
    assert_contains(shell_expect(1, "rubble test s --param damage=1").out, "broken 0 (was 1)");
    write_text("s/a.lua", CHECKED TOWER);
    shell_expect(0, "rubble test s --param damage=1");
}

static void a_scene_that_checks_nothing_fails(void **state) {
    (void)state;
    write_text("s/a.lua",
               ONE_SECOND("pin = 'none'") TOWER "on('impact', function() expect(true, 'never runs') end)");
    write_text("s/b.lua", ONE_SECOND("pin = 'none'") TOWER SCREENSHOT("shot", ""));
    const char *out = shell_expect(1, "rubble test s --update --no-render --param damage=1").out;
    assert_contains(out, "it checks nothing: ");
    assert_contains(out, "it checks nothing but screenshots");
    assert_contains(out, "1 screenshot not checked, because of --no-render");
}

static void one_bad_scene_does_not_stop_the_rest_or_get_a_baseline(void **state) {
    (void)state;
    write_text("s/a_syntax.lua", "scene {");
    write_text("s/b_late.lua", ONE_SECOND("") "at(0.5, function() error('late') end)");
    write_text("s/c_memory.lua",
               ONE_SECOND("") "finish(function() local s = 'x' while true do s = s .. s end end)");
    write_text("s/d_wrong.lua", ONE_SECOND("") "expect(false, 'bell \\7 and \\255 <&>')");
    write_text("s/e_good.lua", ONE_SECOND("") TOWER);
    shell_expect(1, "rubble test s --update --max-memory 32 -j 3 --out o");
    const cJSON *suite = read_json("o/suite.json");
    assert_int_equal(json_number_at(suite, "totals.errors"), 3);
    assert_int_equal(json_number_at(suite, "totals.failed"), 1);
    assert_int_equal(json_number_at(suite, "entries.1.error_line"), 2);
    assert_string_equal(shell("ls s/baselines").out, "e_good\n");
    assert_lacks(read_text("o/junit.xml"), "\a");
    assert_lacks(read_text("o/junit.xml"), "\xff");
}

static void libraries_are_not_scenes_but_a_broken_file_is_never_skipped(void **state) {
    (void)state;
    write_text("s/helpers.lua", "return { half = function(x) return x / 2 end }");
    write_text("s/yard.lua", "box { size = {1, 1, 1} }");
    write_text("s/needs_global.lua", "return SIZE * 2");
    write_text("s/base.lua", CHECKED);
    write_text("s/variant.lua",
               "SIZE = 1 require 'base' require 'helpers' require 'yard' require 'needs_global'");
    const char *out = shell_expect(0, "rubble test s").out;
    assert_contains(out, "not run as scenes: s/helpers.lua, s/needs_global.lua, s/yard.lua");
    assert_contains(out, "2 passed");
    assert_contains(shell_expect(2, "rubble test s --filter yard").err, "no scenes match");

    write_text("s/typo.lua", "scen { duration = 1 }");
    assert_contains(shell_expect(1, "rubble test s").out, "s/typo.lua:1:");
    write_text("s/typo.lua", ONE_SECOND("") TOWER);
    shell_expect(0, "rubble test s --update");
    write_text("s/typo.lua", "");
    assert_contains(shell_expect(1, "rubble test s").out, "it has baselines, yet builds");
}

static void finding_nothing_to_run_is_status_2_and_leaves_no_old_verdict(void **state) {
    (void)state;
    write_text("s/a.lua", CHECKED);
    write_text("libraries/a.lua", "return {}");
    write_text("empty/notes.txt", "");
    const char *const cases[][2] = {
        {"empty", "no scenes found"},
        {"libraries", "no scenes found"},
        {"nowhere", "no such file or folder: nowhere"},
        {"s --filter b", "no scenes match"},
        {"s --filter a/low", "no scenes match"},
        {"s --preset hihg", "did you mean 'high'?"},
        {"s --set max_debri=1", "did you mean 'max_debris'?"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        shell_expect(0, "rubble test s --out o");
        assert_contains(shell_expect(2, "rubble test %s --out o", cases[i][0]).err, cases[i][1]);
        assert_string_equal(shell("ls -A o").out, "");
    }
}

static void scenes_with_one_file_name_keep_their_baselines_apart(void **state) {
    (void)state;
    write_text("s/x/a.lua", ONE_SECOND("seed = 1") TOWER);
    write_text("s/y/a.lua", ONE_SECOND("seed = 2") TOWER);
    shell_expect(0,
                 "rubble test s --update && rubble test s/y/a.lua && rubble test s --baselines b --update");
    assert_string_equal(shell("find . -path ./out -prune -o -name '*.json' -print | sort").out,
                        "./b/x/a/high/outcome.json\n./b/y/a/high/outcome.json\n"
                        "./s/x/baselines/a/high/outcome.json\n./s/y/baselines/a/high/outcome.json\n");
    assert_contains(shell_expect(0, "rubble test s/x s/y s/x/a.lua --baselines b").out, "2 passed");
    assert_contains(shell_expect(2, "rubble test s --baselines b --out b").err, "b is an input");
}

static void presets_come_from_the_option_or_the_scene_and_must_agree(void **state) {
    (void)state;
    write_text("s/a.lua",
               ONE_SECOND("presets = {'off', 'mine'}") "preset { name = 'mine', base = 'medium' }\n" TOWER);
    shell_expect(0, "rubble test s --update && rubble test s --update --preset low");
    assert_string_equal(shell("ls s/baselines/a").out, "low\nmine\noff\n");
    assert_contains(shell_expect(0, "rubble test s --filter '*/mine'").out, "1 passed");
    write_text("s/b.lua", ONE_SECOND("presets = {'off', 'high'}") TOWER ACTS_ON_DEBRIS);
    assert_contains(shell_expect(1, "rubble test s --update").out,
                    "the outcome under high differs from that under off");
}

static void assert_fits_a_screen(const char *out, const char *verdict) {
    assert_memory_equal(out, verdict, strlen(verdict));
    write_text("said", out);
    assert_in_range(atoi(shell("fold -w 80 said | wc -l").out), 2, 23); // NOLINT(cert-err34-c)
}

static void the_verdict_comes_first_and_the_rest_fits_a_screen_unless_verbose(void **state) {
    (void)state;
    write_text("s/a.lua", "scene { duration = 0 } expect(false, ('long '):rep(300))");
    write_text("s/b.lua", "scene { duration = 0 } box { size = {1, 1, 1} }");
    shell_expect(1, "for i in $(seq 30); do cp s/b.lua s/gone$i.lua; done; rubble test s --update");
    shell_expect(0, "rm s/gone* && for i in $(seq 10 39); do cp s/b.lua s/new$i.lua; done; mkdir none");
    assert_fits_a_screen(shell_expect(1, "rubble test s").out,
                         "Suite failed: 30 problems, 31 failed, 1 passed");
    assert_fits_a_screen(shell_expect(1, "rubble merge out/test").out,
                         "Suite failed: 30 problems, 31 failed");
    assert_fits_a_screen(shell_expect(1, "rubble review none s").out, "31 of 31 changed");
    const char *all = shell_expect(1, "rubble test s --verbose").out;
    assert_contains(all, "no baseline at s/baselines/new39/high/outcome.json");
    assert_contains(all, "s/gone9.lua has gone");
    assert_contains(shell_expect(1, "rubble merge out/test --verbose").out, "ok       b/high");
    assert_contains(shell_expect(1, "rubble review none s --verbose").out, "gone9/high");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_missing_baseline_fails_however_often_it_is_tried),
        scratch_test(a_changed_outcome_says_what_and_from_when),
        scratch_test(a_pin_loosens_what_is_checked),
        scratch_test(a_scene_that_checks_nothing_fails),
        scratch_test(one_bad_scene_does_not_stop_the_rest_or_get_a_baseline),
        scratch_test(libraries_are_not_scenes_but_a_broken_file_is_never_skipped),
        scratch_test(finding_nothing_to_run_is_status_2_and_leaves_no_old_verdict),
        scratch_test(scenes_with_one_file_name_keep_their_baselines_apart),
        scratch_test(presets_come_from_the_option_or_the_scene_and_must_agree),
        scratch_test(the_verdict_comes_first_and_the_rest_fits_a_screen_unless_verbose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
