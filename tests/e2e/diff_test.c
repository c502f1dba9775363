#include "tests/render-headless/image/pictures.h"

/// b.png has a faint patch of 6 pixels, and far from it a strong one of 4.
static void save_pair(void) {
    image picture = plain_picture(100, 50, (image_color){90, 120, 150});
    save_picture("a.png", picture);
    image_fill(&picture, (image_box){10, 10, 3, 2}, (image_color){91, 120, 150});
    image_fill(&picture, (image_box){70, 30, 2, 2}, (image_color){255, 255, 0});
    save_picture("b.png", picture);
}

static void the_comparison_is_exact_by_default(void **state) {
    (void)state;
    save_pair();
    assert_string_equal(shell_expect(0, "rubble diff a.png a.png").out,
                        "identical: 0 of 5000 pixels differ (0%)\n");
    assert_string_equal(
        shell_expect(1, "rubble diff a.png b.png").out,
        "different: 10 of 5000 pixels differ (0.20%)\n2 regions: 3x2 at (10, 10), 2x2 at (70, 30)\n");
}

static void each_tolerance_passes_and_keeps_the_raw_count(void **state) {
    (void)state;
    save_pair();
    shell_expect(1, "rubble diff a.png b.png --threshold 0.05 --max-pixels 3");
    const char *const allowances[] = {"--threshold 0.05 --max-pixels 4", "--max-pixels 10", "--threshold 1",
                                      "--ignore 10,10,3,2 --ignore 70,30,500,500"};
    for (size_t i = 0; i < sizeof allowances / sizeof *allowances; i++) {
        const char *out = shell_expect(0, "rubble diff a.png b.png %s", allowances[i]).out;
        assert_contains(out, "within tolerance: 10 of 5000");
        assert_lacks(out, "identical");
    }
}

static void json_has_both_counts(void **state) {
    (void)state;
    save_pair();
    const cJSON *report = parse_json(shell_expect(1, "rubble diff a.png b.png --threshold 0.05 --json").out);
    assert_string_equal(json_text_at(report, "format"), "rubble.diff");
    assert_string_equal(json_text_at(report, "verdict"), "different");
    assert_int_equal(json_number_at(report, "differing"), 10);
    assert_int_equal(json_number_at(report, "over_threshold"), 4);
    assert_int_equal(json_number_at(report, "regions.0.x"), 70);
}

static void the_drawing_tells_strong_changes_from_faint_ones(void **state) {
    (void)state;
    save_pair();
    shell_expect(1, "rubble diff a.png b.png --threshold 0.05 --out new/d.png");
    image drawing = load_picture("new/d.png");
    const uint8_t *same = pixel_at(&drawing, 40, 20), *faint = pixel_at(&drawing, 10, 10),
                  *strong = pixel_at(&drawing, 70, 30);
    assert_true(same[0] == same[1] && same[1] == same[2] && same[0] < 150);
    assert_true(faint[0] > 200 && faint[1] > 200 && faint[2] < 100);
    assert_true(strong[0] > 200 && strong[1] < 100 && strong[2] < 100);
    assert_memory_equal(pixel_at(&drawing, 65, 30), "\xFF\xFF\xFF", 3);
}

static void one_pixel_does_not_match_a_larger_picture(void **state) {
    (void)state;
    save_picture("small.png", plain_picture(1, 1, (image_color){0}));
    save_picture("large.png", plain_picture(30, 20, (image_color){0}));
    assert_contains(shell_expect(1, "rubble diff small.png large.png --max-pixels 9999 --out d.png").out,
                    "size mismatch: 1x1 became 30x20");
    assert_int_equal(load_picture("d.png").width, 30);
}

static void a_picture_can_come_through_a_pipe(void **state) {
    (void)state;
    save_picture("a.png", noisy_picture(300, 200, 1));
    shell_expect(0, "cat a.png | rubble diff /dev/stdin a.png");
}

static void bad_input_is_named_and_writes_nothing(void **state) {
    (void)state;
    save_pair();
    shell_expect(0, "head -c 100 b.png >cut.png && cp b.png kept.png");
    const char *const cases[][2] = {
        {"a.png cut.png --out d.png", "cut.png: the PNG file is truncated"},
        {"absent.png a.png --out d.png", "absent.png"},
        {"a.png b.png --ignore 1,2,3", "--ignore"},
        {"a.png b.png --ignore 1,2,0,4", "--ignore"},
        {"a.png b.png --ignore 1,-2,3,4", "--ignore"},
        {"a.png b.png --threshold 10", "--threshold"},
        {"a.png b.png --out ./b.png", "b.png is an input"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(shell_expect(2, "rubble diff %s", cases[i][0]).err, cases[i][1]);
    assert_false(exists("d.png"));
    shell_expect(0, "cmp b.png kept.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_comparison_is_exact_by_default),
        scratch_test(each_tolerance_passes_and_keeps_the_raw_count),
        scratch_test(json_has_both_counts),
        scratch_test(the_drawing_tells_strong_changes_from_faint_ones),
        scratch_test(one_pixel_does_not_match_a_larger_picture),
        scratch_test(a_picture_can_come_through_a_pipe),
        scratch_test(bad_input_is_named_and_writes_nothing),
    };
    return cmocka_run_group_tests_name("rubble diff", tests, NULL, NULL);
}
