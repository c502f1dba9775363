/// What release 0.1.0 stored must open in the commands that read it. A later simulation may give other
/// hashes, events and pictures, so nothing here expects the same.
#include "reports/io/json.h"
#include "reports/run/result.h"
#include "tests/bench/service/support.h"

static int copy_samples(void **state) {
    return scratch_enter(state) || shell("cp -R \"$PROJECT/tests/released/version-1/.\" .").status;
}

static void baselines_are_compared(void **state) {
    (void)state;
    shell_expect(1, "sed -i 's/damage = 100/damage = 1/' scenes/post.lua && rubble test scenes --out o");
    const cJSON *entry = json_at(read_json("o/suite.json"), "entries.0");
    assert_string_equal(json_text_at(entry, "outcome"), "changed");
    assert_contains(read_text("o/suite.json"), "post/shaft");
    assert_true(json_number_at(entry, "screenshots.0.differing") > 0);
}

static void baselines_of_a_preset_that_may_have_been_asked_for_are_not_pruned(void **state) {
    (void)state;
    shell_expect(0, "cp -R scenes/baselines/post/high scenes/baselines/post/ultra\n"
                    "rubble test scenes --update --prune && rubble test scenes");
    assert_true(exists("scenes/baselines/post/ultra/falling.png"));
}

static void baselines_are_reviewed(void **state) {
    (void)state;
    // A file that cannot be read would count as a change.
    shell_expect(0, "cp -R scenes saved && sed -i 's/^ *//' saved/baselines/post/*/outcome.json\n"
                    "rubble review scenes saved");
    assert_contains(shell_expect(1, "sed -i 's/b16cdd26/00000000/' saved/baselines/post/low/outcome.json\n"
                                    "rubble review scenes saved")
                        .out,
                    "1 of 2 changed");
}

static void a_suite_is_approved(void **state) {
    (void)state;
    shell_expect(0,
                 "mv scenes/baselines expected && rubble approve suite && diff -r expected scenes/baselines");
}

static void shards_are_merged(void **state) {
    (void)state;
    assert_contains(shell_expect(0, "rubble merge shard-1 shard-2 --out o").out, "2 passed");
    assert_string_equal(json_text_at(read_json("o/suite.json"), "entries.1.outcome_hash"),
                        "b16cdd267840373d");
    assert_true(exists("o/post/low/falling.png"));
}

static void a_result_is_read_whole(void **state) {
    (void)state;
    run_result result = {0};
    rbl_error error;
    if (!json_read(&scratch_memory, "run/result.json", &result_format, &result, &error))
        fail_msg("%s", error.message);
    assert_int_equal(result.hash.state, 0xa54f08cf8645a856);
    assert_string_equal(result.expectations.items[0].label, "the shaft broke");
    // The next run in the folder reads its list of files, and removes them.
    shell_expect(0, "rubble run scenes/post.lua --no-render --out run");
    assert_false(exists("run/falling.png"));
}

static void timing_logs_give_the_figures_that_they_gave(void **state) {
    (void)state;
    shell_expect(0, "rubble report run/frames.csv --out one && rubble report bench/post/low --out two");
    assert_int_equal(json_number_at(read_json("one/bench.json"), "results.0.work"), 342);
    const cJSON *then = json_at(read_json("bench/bench.json"), "results.0");
    const cJSON *now = json_at(read_json("two/bench.json"), "results.0");
    assert_string_equal(json_text_at(now, "preset"), "low");
    assert_int_equal(json_count_at(now, "runs"), 2);
    assert_true(json_number_at(now, "runs.0.frame_ms.max") == json_number_at(then, "runs.0.frame_ms.max"));
}

static void a_benchmark_is_merged_and_compared_with_a_new_one(void **state) {
    (void)state;
    shell_expect(0, "rubble merge bench --out merged");
    assert_int_equal(json_number_at(read_json("merged/bench.json"), "results.1.work"), 342);
    shell_expect(0, "echo 'wall { position = {5, 1.5, 0} } blast { time = 0.1, position = {5, 1, 0}, radius "
                    "= 2 }' >>scenes/post.lua\n"
                    "rubble bench scenes --runs 1 --no-render --out new");
    const char *said = shell_expect(1, "rubble compare bench/bench.json new/bench.json --metric work").out;
    assert_contains(said, "slower");
    assert_contains(said, "342");
}

static void an_event_log_is_replayed(void **state) {
    (void)state;
    shell_expect(0, "sed -i '/^hit/d' scenes/post.lua");
    // Status 1 would be a replay that departs from its log.
    assert_in_range(shell("rubble run scenes/post.lua --replay run/events.jsonl --no-render --out o").status,
                    0, 1);
    assert_true(cJSON_IsTrue(json_at(read_json("o/result.json"), "expectations.0.passed")));
}

static void a_sprite_is_built(void **state) {
    (void)state;
    write_text("a.lua", "scene { duration = 0.1 }\n"
                        "sprite { file = 'sprite/sprite.json' }\n"
                        "expect.near(stats().mass_built, 2049, 20)\n"
                        "expect.equal(stats().attached, 1)");
    shell_expect(0, "rubble run a.lua --no-render");
}

static void the_service_keeps_its_jobs_and_history(void **state) {
    (void)state;
    shell_expect(0, "mv service data");
    serve("");
    assert_string_equal(json_text_at(get("/v1/jobs/3"), "summary"), "1 expectation passed");
    assert_contains(output_of(3, "stdout"), "b16cdd267840373d");
    assert_int_equal(json_count_at(get("/v1/jobs/3/files"), "files"), 3);
    ask(200, "GET /v1/jobs/3/files/o2/result.json", "", NULL);

    // A new job goes on from the old ones, and is judged beside the last.
    shell_expect(0, "mkdir job && cp scenes/post.lua job");
    int id =
        submit("bench post.lua --preset=low --runs=2 --no-render", "`project`: `game`, `branch`: `main`");
    assert_int_equal(id, 8);
    assert_string_equal(json_text_at(await_end(id), "state"), "finished");
    const cJSON *series = json_at(get("/v1/trends?metric=work&project=game"), "series.0");
    assert_int_equal(json_count_at(series, "points"), 3);
    assert_string_equal(json_text_at(series, "points.0.commit"), "aaaa111");
    assert_int_equal(json_number_at(series, "points.1.value"), 118);
    assert_string_not_equal(json_text_at(series, "points.2.verdict"), "new");
}

/// Jobs 4 to 6 timed this with 2, 7 and 7 late boxes.
#define ROW                                                                      \
    "scene { duration = 3 } measure { name = 'late', from = 2.5, to = 3 }\n"     \
    "for x = 1, 200 do box { size = {1, 1, 1}, position = {2 * x, 8, 0} } end\n" \
    "at(2.5, function() for x = 1, %d do box { size = {1, 1, 1}, position = {2 * x, 9, 9} } end end)"

static void the_service_resumes_a_job_and_judges_old_points_by_their_spans(void **state) {
    (void)state;
    shell_expect(0, "mv service data");
    serve("");
    assert_string_equal(output_of(7, "stdout"), "from the old server\n");
    assert_int_equal(json_count_at(get("/v1/jobs"), "jobs"), 7);
    const cJSON *points = json_at(get("/v1/trends?metric=work&project=p&branch=main"), "series.0.points");
    assert_int_equal(cJSON_GetArraySize(points), 3);
    assert_string_equal(json_text_at(points, "0.summary"), "new: row/off");
    assert_int_equal(json_number_at(points, "0.value"), 12419);
    // That server called it unchanged, and told of the span only in the remark.
    assert_string_equal(json_text_at(points, "1.summary"), "slower: row/off in late since c1");
    assert_int_equal(json_number_at(points, "1.value"), 12548);
    assert_string_equal(json_text_at(points, "2.summary"),
                        "unchanged: row/off, work 12548 to 12548 (+0.0%) since c2");
    assert_string_equal(json_text_at(get("/v1/jobs/5"), "trend.verdict"), "slower");
    assert_true(cJSON_IsFalse(json_at(get("/v1/jobs/6"), "trend.regression")));

    write_text("job/row.lua", text_of(ROW, 400));
    const cJSON *job = await_end(
        submit("bench row.lua --preset off --runs 1 --no-render", "`project`: `p`, `branch`: `main`"));
    assert_string_equal(json_text_at(job, "trend.verdict"), "slower");
    assert_string_equal(json_text_at(job, "trend.since_commit"), "c3");
}

#define sample_test(test) cmocka_unit_test_setup_teardown(test, copy_samples, scratch_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        sample_test(baselines_are_compared),
        sample_test(baselines_of_a_preset_that_may_have_been_asked_for_are_not_pruned),
        sample_test(baselines_are_reviewed),
        sample_test(a_suite_is_approved),
        sample_test(shards_are_merged),
        sample_test(a_result_is_read_whole),
        sample_test(timing_logs_give_the_figures_that_they_gave),
        sample_test(a_benchmark_is_merged_and_compared_with_a_new_one),
        sample_test(an_event_log_is_replayed),
        sample_test(a_sprite_is_built),
        cmocka_unit_test_setup_teardown(the_service_keeps_its_jobs_and_history, copy_samples, service_leave),
        cmocka_unit_test_setup_teardown(the_service_resumes_a_job_and_judges_old_points_by_their_spans,
                                        copy_samples, service_leave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
