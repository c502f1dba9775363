#include "tests/e2e/support.h"

#include "reports/suite/outcome.h"

static text_list words(const char *text) {
    return *text ? text_split(&scratch_memory, text, ' ') : (text_list){0};
}

/// A second of a scene whose hashes are all 1 before `changes_at`, and 2 from then on.
static outcome_record make_outcome(const char *broken, double broken_count, double changes_at) {
    outcome_record outcome = {.pin = PIN_HASHES, .seed = 1, .broken = words(broken)};
    list_add(&scratch_memory, &outcome.counts, (named_number){"broken", broken_count});
    for (int i = 0; i <= 4; i++) {
        uint64_t hash = i * 0.25 < changes_at ? 1 : 2;
        list_add(&scratch_memory, &outcome.checkpoints, (checkpoint){i * 0.25, hash, hash});
    }
    return outcome;
}

static const char *differences(outcome_record before, outcome_record after) {
    text_list sentences = outcome_differences(&scratch_memory, &before, &after, NULL);
    return text_join(&scratch_memory, &sentences, "; ");
}

static void paths_join_into_runs(void **state) {
    (void)state;
    text_list paths = words("h/wall/10 h/wall/2 h/door/1 h/wall/1 h/wall/3 h/wall/7 h/wall2/4 h/wall/9");
    text_list lines = outcome_join_paths(&scratch_memory, &paths);
    assert_string_equal(text_join(&scratch_memory, &lines, " "), "h/door/1 h/wall/1-3,7,9-10 h/wall2/4");
}

static void a_record_agrees_with_itself_through_a_file(void **state) {
    (void)state;
    outcome_record written = make_outcome("h/wall/1-3", 3, 9), read;
    written.checkpoints.items[1].time = 1 / 3.0;
    rbl_error error;
    assert_true(outcome_write("outcome.json", &written, &error));
    assert_true(outcome_read(&scratch_memory, "outcome.json", &read, &error));
    assert_string_equal(differences(read, written), "");
    written.checkpoints.items[1].outcome = 5;
    assert_contains(differences(read, written), "first differs between 0.00 s and 0.33 s");
}

static void a_change_says_from_when_and_which_parts(void **state) {
    (void)state;
    assert_string_equal(
        differences(make_outcome("h/wall/1-3", 3, 9), make_outcome("h/roof/1 h/wall/2-5", 5, 0.75)),
        "first differs between 0.50 s and 0.75 s; 3 more parts broke: h/roof/1, h/wall/4, h/wall/5; "
        "1 part no longer breaks: h/wall/1; at the end: broken 5 (was 3)");
    assert_contains(differences(make_outcome("", 0, 9), make_outcome("", 0, 0)), "differs from the start");
}

static void a_change_of_the_show_alone_is_told_apart(void **state) {
    (void)state;
    outcome_record after = make_outcome("", 0, 9);
    after.checkpoints.items[4].state = 7;
    assert_string_equal(
        differences(make_outcome("", 0, 9), after),
        "the outcome is the same, but the show (debris, particles) first differs between 0.75 s and 1.00 s");
}

static void hashes_of_another_version_fail_as_that_and_not_as_a_change(void **state) {
    (void)state;
    outcome_record same = make_outcome("h/wall/1", 1, 0), other = make_outcome("h/wall/2", 1, 0);
    same.hash_version = other.hash_version = 2;
    assert_string_equal(
        differences(make_outcome("h/wall/1", 1, 9), same),
        "its hashes cannot be compared, since another release of Rubble took the baseline's in another way; "
        "what breaks and what comes loose is the same");
    assert_contains(differences(make_outcome("h/wall/1", 1, 9), other), "1 more part broke: h/wall/2");
}

static void a_shorter_run_differs_though_its_hashes_agree(void **state) {
    (void)state;
    outcome_record after = make_outcome("", 0, 9);
    after.checkpoints.count = 3;
    assert_string_equal(differences(make_outcome("", 0, 9), after), "it lasts 0.5 s (was 1 s)");
}

static void a_list_too_long_to_keep_blames_no_part(void **state) {
    (void)state;
    assert_lacks(differences(make_outcome("h/wall/1-3", 3, 9), make_outcome("", 900, 1)), "no longer");
}

static void pinned_counts_ignore_the_hashes(void **state) {
    (void)state;
    outcome_record before = make_outcome("", 3, 9), after = make_outcome("", 3, 0);
    before.pin = after.pin = PIN_COUNTS;
    assert_string_equal(differences(before, after), "");
    after.counts.items[0].value = 4;
    assert_string_equal(differences(before, after), "at the end: broken 4 (was 3)");
}

static void a_baseline_that_has_lost_its_hashes_is_refused(void **state) {
    (void)state;
    write_text(
        "outcome.json",
        "{\"format\": \"rubble.outcome\", \"version\": 1, \"pin\": \"hashes\", \"counts\": {\"parts\": 1}}");
    rbl_error error;
    assert_false(outcome_read(&scratch_memory, "outcome.json", &(outcome_record){0}, &error));
    assert_string_equal(error.message, "outcome.json: checkpoints is missing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(paths_join_into_runs),
        scratch_test(a_record_agrees_with_itself_through_a_file),
        scratch_test(a_change_says_from_when_and_which_parts),
        scratch_test(a_change_of_the_show_alone_is_told_apart),
        scratch_test(hashes_of_another_version_fail_as_that_and_not_as_a_change),
        scratch_test(a_shorter_run_differs_though_its_hashes_agree),
        scratch_test(a_list_too_long_to_keep_blames_no_part),
        scratch_test(pinned_counts_ignore_the_hashes),
        scratch_test(a_baseline_that_has_lost_its_hashes_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
