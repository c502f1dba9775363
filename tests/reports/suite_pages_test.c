#include "reports/suite/suite_pages.h"

#include <stdlib.h>
#include <string.h>

#include "tests/e2e/support.h"

/// An entry that has `text` wherever a user's text can be.
static suite_entry failing_entry(const char *text) {
    suite_entry entry = {.scene = text,
                         .file = text,
                         .preset = text,
                         .status = RUN_FAILED,
                         .printed = text,
                         .outcome = OUTCOME_CHANGED,
                         .approve = text};
    list_add(&scratch_memory, &entry.failed_expectations, (expectation){text, false, text, 7, 0.5, text});
    list_add(&scratch_memory, &entry.outcome_changes, text);
    list_add(&scratch_memory, &entry.screenshots,
             (suite_shot){.name = text, .verdict = SHOT_CHANGED, .message = text});
    return entry;
}

static suite_record suite_of(suite_entry entry, size_t copies) {
    suite_record suite = {0};
    for (size_t i = 0; i < copies; i++) list_add(&scratch_memory, &suite.entries, entry);
    return suite;
}

static void write_pages(suite_record suite) {
    suite_add_up(&suite);
    assert_true(suite_pages_write(".", &suite, NULL));
}

static const char *in_junit(const char *path) {
    char *text =
        pool_copy(&scratch_memory, shell_expect(0, "xmllint --xpath 'string(%s)' junit.xml", path).out);
    if (text_ends_with(text, "\n")) text[strlen(text) - 1] = '\0';
    return text;
}

static const char *annotations_of(suite_record suite) {
    FILE *stream = fopen("annotations", "w");
    suite_pages_annotate(stream, &suite);
    fclose(stream);
    return read_text("annotations");
}

static void junit_parses_whatever_bytes_a_label_holds(void **state) {
    (void)state;
    char every_byte[256] = "";
    for (int i = 1; i < 256; i++) every_byte[i - 1] = (char)i;
    const char *const labels[] = {every_byte,     "]]> <!-- &#0;",    "\xEF\xBF\xBE \xEF\xBF\xBF",
                                  "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xC0\x80",
                                  "cut \xE2\x82"};
    suite_record suite = {0};
    for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
        list_add(&scratch_memory, &suite.entries, failing_entry(labels[i]));
        list_add(&scratch_memory, &suite.problems, labels[i]);
    }
    write_pages(suite);
    assert_string_equal(in_junit("count(//testcase/failure)"), "14");
}

static void junit_gives_text_back_as_it_was(void **state) {
    (void)state;
    write_pages(suite_of(failing_entry("<é> & \"two\"\n\tlines\x1b"), 1));
    assert_string_equal(in_junit("//testcase/@classname"), "<é> & \"two\"\n\tlines\\x1b");
    assert_string_equal(in_junit("//system-out"), "<é> & \"two\"\n\tlines\\x1b");
}

static void junit_counts_match_its_cases(void **state) {
    (void)state;
    suite_record suite = suite_of((suite_entry){.scene = "fine", .preset = "high"}, 3);
    list_add(&scratch_memory, &suite.entries, failing_entry("wall"));
    list_add(
        &scratch_memory, &suite.entries,
        (suite_entry){.scene = "typo", .preset = "low", .status = RUN_ERROR, .message = "typo.lua:3: no"});
    list_add(&scratch_memory, &suite.problems, "shard 2 of 3 is missing");
    write_pages(suite);
    assert_string_equal(in_junit("concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors)"),
                        "621");
    assert_string_equal(in_junit("concat(count(//testcase), count(//failure), count(//error))"), "621");
    assert_string_equal(in_junit("//error/@message"), "typo.lua:3: no");
}

static void the_summary_keeps_text_as_text(void **state) {
    (void)state;
    write_pages(suite_of(failing_entry("a_b|<i>*c*\n[d](e) `f` _g_ @all #12 https://h"), 1));
    assert_contains(read_text("summary.md"),
                    "| a_b\\|&lt;i&gt;\\*c\\* \\[d\\](e) \\`f\\` \\_g\\_ @&#8288;all "
                    "#&#8288;12 https:&#8288;//h |");
}

static void the_summary_of_a_huge_failure_fits_a_comment(void **state) {
    (void)state;
    char text[3001] = "";
    for (size_t i = 0; i < 1000; i++) stpcpy(text + 3 * i, "<é");
    suite_entry entry = failing_entry(text);
    for (int i = 0; i < 5; i++) list_add(&scratch_memory, &entry.screenshots, entry.screenshots.items[0]);
    suite_record suite = suite_of(entry, 40);
    suite.approve = suite.filter = text;
    for (int i = 0; i < 40; i++) list_add(&scratch_memory, &suite.problems, text);
    suite.dead_baselines = suite.problems;
    write_pages(suite);
    const char *summary = read_text("summary.md");
    assert_in_range(strlen(summary), 1000, 65536);
    assert_contains(summary, "40 of 40 failed");
    assert_contains(summary, "| and 15 more |");
    shell_expect(0, "iconv -f UTF-8 -t UTF-8 summary.md");
}

static void the_summary_owns_up_to_what_was_not_checked(void **state) {
    (void)state;
    suite_entry entry = {.scene = "wall", .preset = "high"};
    list_add(&scratch_memory, &entry.screenshots, (suite_shot){.name = "view", .verdict = SHOT_NOT_DRAWN});
    suite_record suite = suite_of(entry, 2);
    list_add(&scratch_memory, &suite.problems, "shard 2 of 3 is missing");
    write_pages(suite);
    assert_contains(read_text("summary.md"), "the suite failed: 1 problem, 2 passed");
    assert_contains(read_text("summary.md"), "2 screenshots not drawn");
    assert_contains(read_text("summary.md"), "shard 2 of 3 is missing");
}

static void annotations_escape_their_separators(void **state) {
    (void)state;
    suite_entry entry = {.scene = "a,b",
                         .preset = "high",
                         .status = RUN_ERROR,
                         .error_file = "c:d%.lua",
                         .error_line = 12,
                         .message = "100%, so:\n::error::forged"};
    assert_string_equal(
        annotations_of(suite_of(entry, 1)),
        "::error file=c%3Ad%25.lua,line=12,title=a%2Cb [high]::100%25, so:%0A::error::forged\n");
}

static void what_was_updated_is_no_longer_a_failure(void **state) {
    (void)state;
    suite_entry entry = failing_entry("wall");
    assert_contains(annotations_of(suite_of(entry, 1)), "::outcome: wall\n");
    entry.outcome_updated = entry.screenshots.items[0].updated = true;
    assert_string_equal(annotations_of(suite_of(entry, 1)),
                        "::error file=wall,line=7,title=wall [wall]::wall:7: "
                        "expectation failed at 0.50 s: wall (wall)\n");
}

static void a_change_of_renderer_is_named_beside_changed_pixels(void **state) {
    (void)state;
    suite_entry entry = failing_entry("wall");
    entry.renderer = "Mesa 26";
    entry.baseline_renderer = "Mesa 22";
    assert_contains(annotations_of(suite_of(entry, 1)), "the renderer is Mesa 26 (was Mesa 22)");
}

static void no_text_can_end_the_page_s_data(void **state) {
    (void)state;
    const char *label = "</script><!-- {{scripts}}";
    write_pages(suite_of(failing_entry(label), 1));
    char *data = strchr(strstr(read_text("index.html"), "type=\"application/json\""), '>') + 1;
    *strchr(data, '<') = '\0';
    assert_string_equal(json_text_at(parse_json(data), "entries.0.failed_expectations.0.label"), label);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(junit_parses_whatever_bytes_a_label_holds),
        scratch_test(junit_gives_text_back_as_it_was),
        scratch_test(junit_counts_match_its_cases),
        scratch_test(the_summary_keeps_text_as_text),
        scratch_test(the_summary_of_a_huge_failure_fits_a_comment),
        scratch_test(the_summary_owns_up_to_what_was_not_checked),
        scratch_test(annotations_escape_their_separators),
        scratch_test(what_was_updated_is_no_longer_a_failure),
        scratch_test(a_change_of_renderer_is_named_beside_changed_pixels),
        scratch_test(no_text_can_end_the_page_s_data),
    };
    return cmocka_run_group_tests_name("a suite's pages", tests, NULL, NULL);
}
