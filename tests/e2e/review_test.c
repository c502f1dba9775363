#include "render-headless/image/png_file.h"
#include "reports/suite/outcome.h"
#include "tests/render-headless/image/pictures.h"

static image shade(uint8_t level) { return plain_picture(20, 10, (image_color){level, level, level}); }

static void save_outcome(const char *path, double broken) {
    outcome_record outcome = {.pin = PIN_COUNTS};
    list_add(&scratch_memory, &outcome.counts, (named_number){"broken", broken});
    assert_true(outcome_write(path, &outcome, NULL));
}

static void save_equal_trees(void) {
    save_picture("old/walls/brick/high/view.png", shade(50));
    save_picture("old/tower/low/view.png", shade(90));
    save_outcome("old/tower/low/outcome.json", 3);
    shell_expect(0, "cp -r old new");
}

static void trees_that_only_were_saved_differently_have_not_changed(void **state) {
    (void)state;
    save_equal_trees();
    image same = shade(90);
    assert_true(png_file_write("new/tower/low/view.png", &same, NULL));
    shell_expect(0, "sed -i '1s/^/\\xEF\\xBB\\xBF/; s/$/\\r/' new/tower/low/outcome.json");
    assert_contains(shell_expect(0, "rubble review old new").out, "0 of 2 changed");
    assert_true(exists("out/review/index.html"));
}

static void every_kind_of_change_is_reported(void **state) {
    (void)state;
    save_equal_trees();
    save_picture("new/walls/brick/high/view.png", shade(51));
    save_picture("old/tower/low/gone.png", shade(1));
    save_picture("new/tower/low/fresh.png", shade(2));
    save_picture("new/tower/low/view.png", plain_picture(5, 5, (image_color){0}));
    save_outcome("new/tower/low/outcome.json", 5);
    save_outcome("new/hut/high/outcome.json", 1);
    const char *out = shell_expect(1, "rubble review old new --out page").out;
    const char *const changes[] = {"3 of 3 changed", "walls/brick",     "200 of 200 pixels differ",
                                   "gone: removed",  "fresh: added",    "20x10 became 5x5",
                                   "outcome: added", "broken 5 (was 3)"};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        assert_contains(out, changes[i]);
        assert_contains(read_text("page/summary.md"), changes[i]);
    }
}

static void an_unreadable_baseline_is_a_change_and_the_rest_go_on(void **state) {
    (void)state;
    save_equal_trees();
    write_text("new/tower/low/view.png", "no picture");
    write_text("new/tower/low/outcome.json", "<<<<<<< HEAD");
    save_picture("new/walls/brick/high/view.png", shade(51));
    const char *out = shell_expect(1, "rubble review old new").out;
    assert_contains(out, "new/tower/low/view.png: not a PNG file");
    assert_contains(out, "new/tower/low/outcome.json");
    assert_contains(out, "2 of 2 changed");
}

static void a_second_review_leaves_none_of_the_first_s_pictures(void **state) {
    (void)state;
    save_equal_trees();
    shell_expect(1, "mkdir empty && rubble review empty new --out page");
    assert_string_equal(shell("find page -name '*.png' | wc -l").out, "2\n");
    shell_expect(0, "rubble review old new --out page");
    assert_string_equal(shell("find page -name '*.png' | wc -l").out, "0\n");
}

static void in_a_folder_of_scenes_only_the_baselines_count(void **state) {
    (void)state;
    save_picture("old/walls/brick/high/view.png", shade(50));
    write_text("scenes/walls/brick.lua", "");
    save_picture("scenes/walls/textures/brick.png", shade(1));
    save_picture("scenes/walls/baselines/brick/high/view.png", shade(51));
    const char *out = shell_expect(1, "rubble review old scenes").out;
    assert_contains(out, "walls/brick/high\n         screenshot view: different");
    assert_contains(out, "1 of 1 changed");
}

static void a_wrong_folder_is_bad_input(void **state) {
    (void)state;
    save_equal_trees();
    assert_contains(shell_expect(2, "rubble review olde new").err, "olde is not a folder");
    assert_contains(shell_expect(2, "mkdir a b && rubble review a b").err, "no baselines");
    assert_contains(shell_expect(2, "rubble review old new --out new/page").err, "overlaps");
    shell_expect(
        2,
        "mkdir page && cp -r new page/review-pictures && rubble review old page/review-pictures --out page");
    shell_expect(0, "diff -r old new && diff -r old page/review-pictures");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(trees_that_only_were_saved_differently_have_not_changed),
        scratch_test(every_kind_of_change_is_reported),
        scratch_test(an_unreadable_baseline_is_a_change_and_the_rest_go_on),
        scratch_test(a_second_review_leaves_none_of_the_first_s_pictures),
        scratch_test(in_a_folder_of_scenes_only_the_baselines_count),
        scratch_test(a_wrong_folder_is_bad_input),
    };
    return cmocka_run_group_tests_name("rubble review", tests, NULL, NULL);
}
