#include "tests/e2e/support.h"

#include "render-headless/image/png_file.h"
#include "reports/io/files.h"
#include "tests/e2e/scenes.h"

#define BASELINE(file) "s/baselines/a/high/" file

static void an_update_rewrites_only_what_failed(void **state) {
    (void)state;
    write_text("s/a.lua",
               ONE_SECOND("") TOWER SCREENSHOT("exact", "") SCREENSHOT("loose", "max_pixels = 1000")
                   SCREENSHOT("masked", "ignore = {{0, 0, 48, 32}}") SCREENSHOT("free", "baseline = false"));
    shell_expect(0, "rubble test s --update && touch -d 2001-01-01 " BASELINE("*"));
    assert_false(exists(BASELINE("free.png")));
    shell_expect(0, SET_DEFAULT("red", "1") " && rubble test s --update --out o");
    assert_string_equal(shell("find s/baselines -type f -newermt 2002-01-01").out, BASELINE("exact.png\n"));
    const cJSON *shots = json_at(read_json("o/suite.json"), "entries.0.screenshots");
    assert_string_equal(json_text_at(shots, "1.verdict"), "within_tolerance");
    assert_true(json_number_at(shots, "1.differing") > 0);
    assert_string_equal(json_text_at(shots, "2.verdict"), "within_tolerance");
}

static void another_size_or_a_broken_baseline_fails_and_the_output_stands_alone(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER SCREENSHOT("small", "max_pixels = 99999, threshold = 1")
                              SCREENSHOT("cut", ""));
    assert_true(png_file_write(BASELINE("small.png"), &(image){1, 1, (uint8_t[]){0, 0, 0, 255}}, NULL));
    write_text(BASELINE("cut.png"), "\x89PNG");
    write_text(BASELINE("outcome.json"), "{");
    shell_expect(1, "rubble test s --out o");
    shell_expect(0, "mv o downloaded && rm -r s");
    const cJSON *entry = json_at(read_json("downloaded/suite.json"), "entries.0");
    assert_string_equal(json_text_at(entry, "outcome"), "unreadable");
    assert_string_equal(json_text_at(entry, "screenshots.0.verdict"), "resized");
    assert_string_equal(json_text_at(entry, "screenshots.1.verdict"), "unreadable");
    const char *const pictures[] = {"screenshots.0.actual", "screenshots.0.baseline", "screenshots.0.diff",
                                    NULL};
    for (const char *const *picture = pictures; *picture; picture++)
        assert_true(path_really_below(&scratch_memory, "downloaded", json_text_at(entry, *picture)));
}

static void a_mismatch_names_the_renderer_that_drew_the_baseline(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER SCREENSHOT("shot", ""));
    shell_expect(
        0, "rubble test s --update && sed -i 's/\"renderer\": \".*\"/\"renderer\": \"Old GL\"/' " BASELINE(
               "outcome.json"));
    assert_contains(shell_expect(1, "rubble test s --param red=1").out, "Old GL");
    shell_expect(0, SET_DEFAULT("damage", "1") " && rubble test s --update --no-render");
    assert_contains(read_text(BASELINE("outcome.json")), "Old GL");
    shell_expect(0, "rubble approve out/test && " SET_DEFAULT("red", "1") " && rubble test s --update");
    assert_lacks(read_text(BASELINE("outcome.json")), "Old GL");
}

/// Moves every pixel by one level of green: a colour distance above 0 and below 0.01.
static void tint(const char *path) {
    image picture;
    assert_true(png_file_read(path, &picture, NULL));
    for (size_t i = 0; i < (size_t)picture.width * picture.height; i++) picture.pixels[4 * i + 1] ^= 1;
    assert_true(png_file_write(path, &picture, NULL));
    image_free(&picture);
}

#define AS_OLD_GL "sed -i 's/\"renderer\": \".*\"/\"renderer\": \"Old GL\"/' " BASELINE("outcome.json")

static void only_another_renderer_gets_a_tolerance_and_every_report_says_so(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER SCREENSHOT("shot", ""));
    shell_expect(0, "rubble test s --update");
    tint(BASELINE("shot.png"));
    assert_lacks(shell_expect(1, "rubble test s").out, "0.01 is allowed");
    assert_contains(shell_expect(0, AS_OLD_GL " && rubble test s").out, "0.01 is allowed in 1 screenshot");
    assert_contains(read_text("out/test/summary.md"), "is allowed in 1 screenshot");
    assert_contains(read_text("out/test/index.html"), "0.01 is allowed in 1 screenshot");
    assert_contains(shell_expect(0, "rubble merge out/test").out, "0.01 is allowed in 1 screenshot");
    shell_expect(1, "rubble test s --param red=0.6");
    shell_expect(1, "rubble test s --exact");
    assert_lacks(shell_expect(0, "rubble test s --exact --update && rubble test s").out, "is allowed");
}

static void each_picture_is_judged_by_the_renderer_that_drew_it(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER SCREENSHOT("old", "") SCREENSHOT("new", ""));
    shell_expect(0, "rubble test s --update && rm " BASELINE("new.png") " && " AS_OLD_GL);
    tint(BASELINE("old.png"));
    shell_expect(
        0, "cp " BASELINE("old.png") " . && rubble test s --update && cmp old.png " BASELINE("old.png"));
    assert_contains(shell_expect(0, "rubble test s").out, "allowed in 1 screenshot,");
    tint(BASELINE("new.png"));
    assert_contains(shell_expect(1, "rubble test s").out, "screenshot new: ");
    shell_expect(0, "rubble approve out/test && rubble test s");
}

static void files_that_have_been_through_windows_still_pass_and_approve(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER);
    const char *to_windows = "sed -i -e '1s/^/\\xEF\\xBB\\xBF/' -e 's/$/\\r/'";
    shell_expect(0, "rubble test s; %s s/a.lua && rubble approve out/test", to_windows);
    shell_expect(0, "%s " BASELINE("outcome.json") " && rubble test s", to_windows);
    assert_contains(read_text(BASELINE("outcome.json")), "\xEF\xBB\xBF{\r\n");
}

static void dead_baselines_are_listed_and_pruned_only_by_a_full_run(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("presets = {'high', 'low'}") TOWER);
    write_text("s/gone.lua", ONE_SECOND("") TOWER);
    shell_expect(
        0, "rubble test s --update && rm s/gone.lua && touch " BASELINE("old.png") " " BASELINE("notes.txt"));
    write_text("s/a.lua", ONE_SECOND("") TOWER);
    assert_contains(shell_expect(1, "rubble test s/a.lua --preset high").out, "old: no longer taken");
    shell_expect(0, "mv " BASELINE("old.png") " .");
    assert_contains(shell_expect(1, "rubble test s").out, "2 dead baselines");
    shell_expect(0, "mv old.png " BASELINE(""));

    const char *const narrowings[] = {"--filter a", "--shard 1/2", "--preset high", "--no-render", NULL};
    for (const char *const *option = narrowings; *option; option++)
        shell_expect(2, "rubble test s --prune %s", *option);
    write_text("s/broken.lua", "scene {");
    assert_contains(shell_expect(1, "rubble test s --prune").out, "nothing was pruned");
    assert_true(exists(BASELINE("old.png")));
    assert_contains(shell_expect(0, "rm s/broken.lua && rubble test s --prune").out,
                    "Removed 3 dead baselines");
    assert_string_equal(shell("cd s/baselines && find * | sort").out,
                        "a\na/high\na/high/notes.txt\na/high/outcome.json\n");
}

static void approve_takes_chosen_results_from_a_downloaded_folder(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER SCREENSHOT("one", "") SCREENSHOT("two", ""));
    write_text("s/b [it's].lua", ONE_SECOND("") TOWER);
    shell_expect(
        0, "mkdir ci && cp -r s ci && (cd ci && rubble test \"$PWD/s\" --out o); cp -r ci/o o && rm -r ci");
    shell_expect(0, "rubble approve o --filter a/high/two");
    assert_string_equal(shell("find s/baselines -type f").out, BASELINE("two.png\n"));
    shell_expect(0, "%s", json_text_at(read_json("o/suite.json"), "entries.1.approve"));
    assert_true(exists("s/baselines/b [it's]/high/outcome.json") && !exists(BASELINE("one.png")));
    shell_expect(2, "rubble approve o --filter c");
    shell_expect(0, "rubble approve o && rubble test s");
}

static void approve_refuses_a_result_whose_scene_or_library_changed(void **state) {
    (void)state;
    write_text("s/lib.lua", "return 1");
    write_text("s/a.lua", ONE_SECOND("") TOWER "require 'lib'");
    write_text("s/b.lua", ONE_SECOND("") TOWER);
    write_text("s/c.lua", ONE_SECOND("") TOWER);
    shell_expect(1, "rubble test s --out o");
    const char *err = shell_expect(2, "echo '-- more' | tee -a s/lib.lua s/b.lua; rubble approve o").err;
    assert_contains(err, "s/lib.lua has changed");
    assert_contains(err, "s/b.lua has changed");
    assert_string_equal(shell("ls s/baselines").out, "c\n");
}

static void an_edited_suite_cannot_send_files_elsewhere(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER);
    shell_expect(0, "rubble test s --out o; cp o/suite.json original.json");
    const char *const edits[] = {
        "s|\"preset\": \"high\"|\"preset\": \"../../../elsewhere\"|",
        "s|\"scene\": \"a\"|\"scene\": \"../../elsewhere\"|",
        "s|\"file\": \"s/a.lua\"|\"file\": \"elsewhere/a.lua\"|",
        "s|\"folder\": \"a/high\"|\"folder\": \"../o/a/high\"|",
        "s|\"rendered\"|\"baselines\": \"elsewhere\", \"rendered\"|",
        NULL,
    };
    for (const char *const *edit = edits; *edit; edit++) {
        shell_expect(2, "sed '%s' original.json >o/suite.json; rubble approve o", *edit);
        assert_false(exists("elsewhere") || exists("s/baselines"));
    }
}

static void a_named_baselines_folder_is_believed_only_from_this_machine(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("") TOWER);
    shell_expect(0, "rubble test s --baselines b --out o; cp -r o downloaded");
    assert_contains(shell_expect(2, "rubble approve downloaded").err, "--baselines DIR");
    shell_expect(0, "rubble approve downloaded --baselines c && rubble test s --baselines c");
    shell_expect(0, "rubble approve o && rubble test s --baselines b && rubble approve downloaded");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(an_update_rewrites_only_what_failed),
        scratch_test(another_size_or_a_broken_baseline_fails_and_the_output_stands_alone),
        scratch_test(a_mismatch_names_the_renderer_that_drew_the_baseline),
        scratch_test(only_another_renderer_gets_a_tolerance_and_every_report_says_so),
        scratch_test(each_picture_is_judged_by_the_renderer_that_drew_it),
        scratch_test(files_that_have_been_through_windows_still_pass_and_approve),
        scratch_test(dead_baselines_are_listed_and_pruned_only_by_a_full_run),
        scratch_test(approve_takes_chosen_results_from_a_downloaded_folder),
        scratch_test(approve_refuses_a_result_whose_scene_or_library_changed),
        scratch_test(an_edited_suite_cannot_send_files_elsewhere),
        scratch_test(a_named_baselines_folder_is_believed_only_from_this_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
