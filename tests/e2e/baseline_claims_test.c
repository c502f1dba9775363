/// Which runs may replace or remove which baselines.
#include "tests/e2e/support.h"

#include "tests/e2e/scenes.h"

#define PLAIN ONE_SECOND("") TOWER

static const char *contents_of(const char *folder) {
    return shell_expect(0, "find %s -type f | sort | xargs cksum", folder).out;
}

static void a_subfolder_or_another_suite_prunes_nothing_of_the_rest(void **state) {
    (void)state;
    write_text("s/walls/a.lua", PLAIN);
    write_text("s/towers/b.lua", PLAIN);
    write_text("t/c.lua", PLAIN);
    shell_expect(0, "rubble test s --baselines b --update && rubble test t --baselines b --update");
    const char *before = contents_of("b");
    shell_expect(1, "rubble test s/walls --baselines b --prune");
    assert_lacks(shell_expect(0, "rubble test s --baselines b --prune").out, "dead");
    shell_expect(0, "cd t && rubble test . --baselines ../b --prune");
    assert_string_equal(contents_of("b"), before);

    shell_expect(0, "rm s/towers/b.lua && rubble test t --baselines b --prune");
    assert_string_equal(contents_of("b"), before);
    assert_contains(shell_expect(1, "rubble test s --baselines b").out, "s/towers/b.lua has gone");
    assert_string_equal(shell_expect(0, "rubble test s --baselines b --prune >log && ls b").out,
                        "c\nwalls\n");
}

static void suites_that_share_a_folder_through_a_link_keep_their_own(void **state) {
    (void)state;
    write_text("s/a.lua", PLAIN);
    write_text("t/b.lua", PLAIN);
    shell_expect(0, "rubble test s --update && ln -s ../s/baselines t && rubble test t --update");
    assert_string_equal(
        shell_expect(0, "(rubble test s --prune && rubble test t --prune) >log && ls s/baselines").out,
        "a\nb\n");
}

static void scenes_of_one_name_in_two_suites_neither_prune_nor_replace_each_other(void **state) {
    (void)state;
    write_text("s/x.lua", PLAIN);
    write_text("t/x.lua", ONE_SECOND("presets = {'high', 'low'}") TOWER SCREENSHOT("shot", ""));
    write_text("u/x.lua", ONE_SECOND("seed = 2") TOWER);
    shell_expect(0, "rubble test s --baselines b --update && rubble test t --baselines b --update");
    const char *before = contents_of("b");
    shell_expect(0, "rubble test s --baselines b --prune");
    assert_contains(shell_expect(1, "rubble test u --baselines b --update --prune").out,
                    "holds the baselines of s/x.lua");
    assert_contains(shell_expect(2, "rubble approve out/test").err, "holds the baselines of s/x.lua");
    assert_string_equal(contents_of("b"), before);
    shell_expect(0, "rm -r s t && rubble test u --baselines b --update");
}

static void baselines_that_name_no_scene_pass_and_are_pruned_only_once_they_do(void **state) {
    (void)state;
    write_text("s/a.lua", PLAIN);
    write_text("s/b.lua", PLAIN);
    shell_expect(0, "rubble test s --update && mv s/baselines b && rm s/b.lua && touch b/a/high/old.png");
    const char *before = contents_of("b");
    assert_contains(shell_expect(0, "rubble test s --baselines b --prune").out,
                    "no scene of this suite uses b/b");
    assert_string_equal(contents_of("b"), before);
    shell_expect(0, "rubble test s --baselines b --update --prune");
    assert_true(exists("b/b/high/outcome.json") && !exists("b/a/high/old.png"));
}

static void a_run_with_other_options_prunes_nothing(void **state) {
    (void)state;
    write_text("s/a.lua",
               "scene { duration = 0.1, pin = 'counts' } box { size = {1, 1, 1} }\n"
               "if param('shot', true) and not pcall(require, 'quiet') then " SCREENSHOT("shot", "") "end");
    write_text("lib/quiet.lua", "return 1");
    shell_expect(0, "rubble test s --update && touch s/baselines/a/high/old.png");
    const char *before = contents_of("s/baselines");
    const char *const options[] = {"--param shot=false",
                                   "--param shot=false --update",
                                   "--seed 2",
                                   "--size 8x8",
                                   "--set max_debris=1",
                                   "--include lib",
                                   NULL};
    for (const char *const *option = options; *option; option++) {
        shell_expect(0, "rubble test s --prune %s", *option);
        assert_string_equal(contents_of("s/baselines"), before);
    }
}

static void an_entry_that_failed_keeps_its_pictures_and_a_preset_that_was_asked_for_its_folder(void **state) {
    (void)state;
    write_text("s/a.lua", PLAIN "on('fracture', function() screenshot { name = 'shot', size = {8, 8} } end)");
    shell_expect(0, "rubble test s --update && rubble test s --update --preset low");
    const char *before = contents_of("s/baselines");
    shell_expect(0, "rubble test s --prune");
    shell_expect(1, SET_DEFAULT("damage", "1") " && rubble test s --prune");
    assert_string_equal(contents_of("s/baselines"), before);
}

static void a_run_with_options_does_not_become_the_default_baseline(void **state) {
    (void)state;
    write_text("s/a.lua", PLAIN "screenshot { name = 'shot' }");
    shell_expect(1, "rubble test s --no-render --param damage=1");
    assert_contains(shell_expect(2, "rubble approve out/test").err, "no default baseline");
    assert_false(exists("s/baselines"));

    shell_expect(0, "rubble test s --update --size 16x16");
    const char *before = contents_of("s/baselines");
    const char *const options[] = {"--size 16x16 --param damage=1", "--size 16x16 --seed 2", "--size 8x8",
                                   "--size 16x16 --set max_debris=1", NULL};
    for (const char *const *option = options; *option; option++) {
        assert_lacks(shell_expect(1, "rubble test s %s", *option).out, "rubble approve");
        shell_expect(2, "rubble approve out/test");
        shell_expect(2, "rubble merge out/test; rubble approve out/merged");
        assert_contains(shell_expect(1, "rubble test s --update %s", *option).out,
                        "recorded with --size 16x16");
        assert_string_equal(contents_of("s/baselines"), before);
    }
    shell_expect(0, SET_DEFAULT("red", "1") "; rubble test s --size 16x16; rubble approve out/test");
}

static void a_variant_has_a_folder_of_its_own(void **state) {
    (void)state;
    write_text("s/a.lua", PLAIN);
    shell_expect(0, "rubble test s --param damage=1 --param red=1; rubble approve out/test --baselines weak");
    shell_expect(1, "rubble test s --baselines weak --update");
    shell_expect(0, "rubble test s --baselines weak --update --param red=1 --param damage=1");
    shell_expect(0, "sed -i s/0.6/0.4/ s/a.lua && rubble test s --baselines weak --update --param red=1 "
                    "--param damage=1");
}

static void a_library_from_another_folder_makes_a_variant(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("seed = require 'seed'") TOWER);
    write_text("usual/seed.lua", "return 1");
    write_text("trial/seed.lua", "return 2");
    shell_expect(0, "rubble test s --include usual; rubble approve out/test");
    assert_contains(shell_expect(2, "rubble test s --include trial; rubble approve out/test").err,
                    "--include usual");
    shell_expect(0, "echo 'return 3' >usual/seed.lua && rubble test s --update --include \"$PWD/usual/\"");
}

static void a_copied_command_approves_only_the_run_that_was_reviewed(void **state) {
    (void)state;
    write_text("s/a.lua", PLAIN SCREENSHOT("shot", ""));
    shell_expect(1, "rubble test s");
    const cJSON *reviewed = read_json("out/test/suite.json");
    shell_expect(1, SET_DEFAULT("red", "1") " && rubble test s");
    const char *const commands[] = {"approve", "entries.0.approve", "entries.0.screenshots.0.approve", NULL};
    for (const char *const *command = commands; *command; command++)
        assert_contains(shell_expect(2, "%s", json_text_at(reviewed, *command)).err, "holds other results");
    assert_false(exists("s/baselines"));
    shell_expect(0, "%s && rubble test s", json_text_at(read_json("out/test/suite.json"), "approve"));
}

static void a_scene_that_went_while_its_suite_moved_is_named(void **state) {
    (void)state;
    write_text("s/a.lua", PLAIN);
    write_text("s/b.lua", PLAIN);
    shell_expect(0, "rubble test s --baselines b --update && mv s t && rm t/b.lua");
    assert_contains(shell_expect(0, "rubble test t --baselines b --prune").out,
                    "no scene of this suite uses b/b");
    assert_true(exists("b/b/high/outcome.json"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_subfolder_or_another_suite_prunes_nothing_of_the_rest),
        scratch_test(suites_that_share_a_folder_through_a_link_keep_their_own),
        scratch_test(scenes_of_one_name_in_two_suites_neither_prune_nor_replace_each_other),
        scratch_test(baselines_that_name_no_scene_pass_and_are_pruned_only_once_they_do),
        scratch_test(a_run_with_other_options_prunes_nothing),
        scratch_test(an_entry_that_failed_keeps_its_pictures_and_a_preset_that_was_asked_for_its_folder),
        scratch_test(a_run_with_options_does_not_become_the_default_baseline),
        scratch_test(a_variant_has_a_folder_of_its_own),
        scratch_test(a_library_from_another_folder_makes_a_variant),
        scratch_test(a_copied_command_approves_only_the_run_that_was_reviewed),
        scratch_test(a_scene_that_went_while_its_suite_moved_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
