/// A check that did not run is not a pass.
#include "tests/e2e/support.h"

#include "tests/e2e/scenes.h"

#define UNPINNED ONE_SECOND("pin = 'none'") TOWER "expect(true, 'built')\n"

static void a_scene_that_has_gone_fails_the_suite_until_it_is_pruned(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER);
    write_text("s/deep/b.lua", UNPINNED);
    shell_expect(0, "rubble test s --update && mv s/deep/b.lua s/deep/b.lua.bak");
    assert_contains(shell_expect(1, "rubble test s --update --no-render").out, "s/deep/b.lua has gone");
    assert_contains(read_text("out/test/junit.xml"), "has gone");
    shell_expect(0, "rubble test s --filter a && rubble test s/a.lua");
    const char *merge = "for i in 1 2; do rubble test s --shard $i/2 >log; done; rubble merge out/shard-*";
    assert_contains(shell_expect(1, "%s", merge).out, "Suite failed: 1 problem, 1 passed");
    shell_expect(0, "rubble test s --prune && %s", merge);
}

static void an_expectation_that_no_longer_runs_fails_until_that_is_accepted(void **state) {
    (void)state;
    const char *const checks[][2] = {
        {"on('fracture', function() expect(true, 'it broke') end)", "\"it broke\" no longer runs"},
        {"expect(true) on('fracture', function() expect(true) end)", "\"line #\" runs in 1 place (was 2)"},
        {"local function check() expect(true, 'so') end\nfinish(function()\ncheck()\n"
         "if neck:state() == 'broken' then check() end end)",
         "\"so\" runs in 1 place (was 2)"},
    };
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
        write_text("s/a.lua", pool_format(&scratch_memory, UNPINNED "%s", checks[i][0]));
        shell_expect(0, "rm -rf s/baselines && rubble test s && rubble approve out/test");
        assert_contains(shell_expect(1, SET_DEFAULT("damage", "1") " && rubble test s").out, checks[i][1]);
        shell_expect(0, "rubble approve out/test && rubble test s");
    }
}

static void moved_lines_measured_numbers_and_repeats_lose_no_expectation(void **state) {
    (void)state;
    write_text("s/a.lua",
               UNPINNED "expect(true)\n"
                        "local function down(n) expect(true, 'deep') if n > 0 then down(n - 1) end end\n"
                        "for _ = 1, param('n', 4) do down(param('n', 4)) end\n"
                        "expect(true, 'fell ' .. (param('n', 4) * 1e-9 - 2e-9) .. ' m, 3 times')");
    shell_expect(0, "rubble test s --update");
    const char *before = read_text("s/baselines/a/high/outcome.json");
    shell_expect(0, "sed -i '1i\\\\n\\n' s/a.lua && "
                    "sed -i 's/, 4)/, 1)/g' s/a.lua"
                    " && rubble test s --update");
    assert_string_equal(read_text("s/baselines/a/high/outcome.json"), before);
}

static void a_new_expectation_passes_and_an_update_records_it(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER);
    shell_expect(0, "rubble test s --update && cp s/a.lua before && echo \"expect(true, 'new')\" >>s/a.lua");
    shell_expect(0, "rubble test s && rubble test s --update");
    assert_contains(shell_expect(1, "cp before s/a.lua && rubble test s").out, "\"new\" no longer runs");
}

static void a_work_budget_is_enforced_and_no_update_mends_it(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER "budget { work = 1e9 }");
    shell_expect(0, "rubble test s --update");
    write_text("s/a.lua", ONE_SECOND("") TOWER "budget { work = 1 }");
    assert_contains(shell_expect(1, "rubble test s --update").out, "s/a.lua:8: ");
    write_text("s/a.lua", ONE_SECOND("presets = {'high'}") TOWER "budget { preset = 'low', work = 1e9 }");
    assert_contains(shell_expect(1, "rubble test s").out, "1 error");
}

static void a_screenshot_that_is_no_longer_taken_fails_until_that_is_accepted(void **state) {
    (void)state;
    write_text("s/a.lua", UNPINNED SCREENSHOT("kept", "") SCREENSHOT("lost", ""));
    shell_expect(
        0, "rubble test s --update && rubble test s --no-render && sed -i /lost/d s/a.lua && cp -R s saved");
    const char *const ways_in[] = {"", "--no-render", "--filter a", "--shard 1/2", NULL};
    for (const char *const *way = ways_in; *way; way++)
        assert_contains(shell_expect(1, "rubble test s %s", *way).out, "screenshot lost: no longer taken");
    shell_expect(0, "cmp out/test/a/high/changes/lost.baseline.png s/baselines/a/high/lost.png");

    const char *const ways_out[] = {"test s --update", "test s --update --no-render",    "test s --prune",
                                    "approve o",       "approve o --filter a/high/lost", NULL};
    shell_expect(1, "rubble test s --out o");
    for (const char *const *way = ways_out; *way; way++) {
        assert_contains(shell_expect(0, "cp -R saved/baselines s && rubble %s", *way).out, "a/high/lost.png");
        assert_string_equal(shell("diff -r s saved").out, "Only in saved/baselines/a/high: lost.png\n");
    }
    shell_expect(0, "rubble test s");

    shell_expect(1, "cp -R saved/baselines s && echo 'expect(false)' >> s/a.lua && rubble test s --update");
    assert_true(exists("s/baselines/a/high/lost.png"));
}

static void a_preset_that_is_no_longer_listed_fails_the_suite_until_it_is_pruned(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("presets = {'high', 'low'}") TOWER);
    shell_expect(0, "rubble test s --update && sed -i \"s/, 'low'//\" s/a.lua");
    assert_contains(shell_expect(1, "rubble test s").out, "s/a.lua no longer runs under low");
    shell_expect(0, "rubble test s --preset high && rubble test s --prune && rubble test s");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_scene_that_has_gone_fails_the_suite_until_it_is_pruned),
        scratch_test(an_expectation_that_no_longer_runs_fails_until_that_is_accepted),
        scratch_test(moved_lines_measured_numbers_and_repeats_lose_no_expectation),
        scratch_test(a_new_expectation_passes_and_an_update_records_it),
        scratch_test(a_work_budget_is_enforced_and_no_update_mends_it),
        scratch_test(a_screenshot_that_is_no_longer_taken_fails_until_that_is_accepted),
        scratch_test(a_preset_that_is_no_longer_listed_fails_the_suite_until_it_is_pruned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
