#include "tests/e2e/support.h"

#include "tests/e2e/scenes.h"

static void a_sound_scene_agrees_in_every_way(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("presets = {'off', 'medium'}") TOWER);
    const char *out = shell_expect(0, "rubble verify a.lua --out o").out;
    const char *const words[] = {"again",    "2 threads", "5 threads",      "screenshots",
                                 "reloaded", "medium",    "All runs agree", NULL};
    for (const char *const *word = words; *word; word++) assert_contains(out, *word);
    assert_int_equal(json_number_at(read_json("o/verify.json"), "runs.1.step"), 60);
    assert_string_equal(shell("ls -A o").out, "verify.json\n");
}

static void a_scene_that_acts_on_debris_fails_with_the_step_and_part(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("") TOWER ACTS_ON_DEBRIS);
    const char *out = shell_expect(1, "rubble verify a.lua --preset off,high --no-render").out;
    assert_contains(
        out, "under high, beside that under off, differs at step 48 (0.8 s), first in part tower/head/1");
    assert_contains(out, "Not checked: screenshots");
}

static void a_part_that_only_one_run_builds_is_found(void **state) {
    (void)state;
    write_text(
        "a.lua",
        ONE_SECOND("") "if settings().debris == 'off' then box { name = 'extra', size = {1, 1, 1} } end");
    assert_contains(shell_expect(1, "rubble verify a.lua --preset off,low --no-render").out,
                    "only the other run has built");
    assert_contains(shell_expect(1, "rubble verify a.lua --preset low,off --no-render").out, "/extra/1");
}

static void a_scene_that_errs_is_status_2(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("") "at(0.5, function() error('late') end)");
    assert_contains(shell_expect(2, "rubble verify a.lua --no-render").err, "a.lua:2: late");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_sound_scene_agrees_in_every_way),
        scratch_test(a_scene_that_acts_on_debris_fails_with_the_step_and_part),
        scratch_test(a_part_that_only_one_run_builds_is_found),
        scratch_test(a_scene_that_errs_is_status_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
