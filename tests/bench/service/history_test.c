#include "bench/service/store/history.h"

#include <math.h>

#include "bench/service/store/schema.h"
#include "tests/bench/service/support.h"

static database *records;
static uint64_t jobs;
static text_list arguments;

/// Ten runs, from `ms` to 0.9% more. None if `ms` is 0.
static bench_result timed(const char *scene, double ms) {
    bench_result result = {.scene = scene, .preset = "high", .status = ms ? RUN_PASSED : RUN_ERROR};
    for (int run = 0; ms && run < 10; run++)
        list_add(&scratch_memory, &result.whole.runs,
                 (bench_run){.figures.frame_ms = {.mean = ms * (1 + run / 1000.0), .max = 50}});
    return result;
}

static void add_job(const char *branch, uint32_t threads, bench_result *results, size_t count) {
    job_record job = {++jobs, {.project = "", .branch = branch, .commit = "", .label = ""}, .started = ""};
    job.request.arguments = arguments;
    transaction change = transaction_begin(records, &scratch_memory, TO_WRITE);
    history_add(&change, &job, &(bench_record){.setting.threads = threads, .results = {results, count, 0}});
    rbl_error error;
    if (!transaction_end(&change, &error)) fail_msg("%s", error.message);
}

static history_trends read_trends(const char *scene, verdict_metric metric) {
    transaction look = transaction_begin(records, &scratch_memory, TO_READ);
    history_trends trends =
        history_read(&look, &(history_filter){.scene = scene, .metric = metric, .limit = 100});
    assert_true(transaction_end(&look, NULL));
    return trends;
}

/// The verdicts of each series, with a bar between series.
static const char *verdicts_of(const char *scene, verdict_metric metric) {
    history_trends trends = read_trends(scene, metric);
    text_list words = {0};
    list_each (series, &trends.series) {
        if (words.count) list_add(&scratch_memory, &words, "|");
        list_each (point, &series->points)
            list_add(&scratch_memory, &words, verdict_names[point->trend.verdict]);
    }
    return text_join(&scratch_memory, &words, " ");
}

static void each_point_is_judged_beside_the_last_of_its_series_that_ran(void **state) {
    (void)state;
    assert_non_null(records = database_open("a.db", schema_migrations, NULL));
    const double hut_ms[] = {10, 10.2, 12, 0, 12, 9};
    for (size_t i = 0; i < sizeof hut_ms / sizeof *hut_ms; i++) {
        bench_result both[] = {timed("hut", hut_ms[i]), timed("city", 100)};
        bench_span blast = timed("", i == 1 ? 2 : 1).whole;
        blast.name = "blast";
        list_add(&scratch_memory, &both[0].spans, blast);
        add_job("main", 1, both, i == 2 ? 1 : 2);
    }
    add_job("topic", 1, (bench_result[]){timed("city", 200)}, 1);
    add_job("main", 4, (bench_result[]){timed("city", 200)}, 1);

    assert_string_equal(verdicts_of("hut", METRIC_MEAN), "new slower slower broken unchanged faster");
    assert_string_equal(verdicts_of("hut", METRIC_MAX), "new unchanged unchanged broken unchanged unchanged");
    assert_string_equal(verdicts_of("city", METRIC_MEAN),
                        "new unchanged unchanged unchanged unchanged | new | new");
    const history_point *points = read_trends("hut", METRIC_MEAN).series.items->points.items;
    assert_float_equal(points[2].low, 12, 1e-6);
    assert_float_equal(points[2].value, 12 * 1.0045, 1e-6);
    assert_float_equal(points[2].high, 12 * 1.009, 1e-6);
    assert_float_equal(points[2].trend.ratio, 12 / 10.2, 1e-3);
    assert_string_equal(points[1].trend.span, "blast");
    assert_string_equal(points[2].trend.span, "");
    database_close(records);
}

/// Adds a job of the scene "hut", with a span "blast" unless that takes no time. Gives the job's verdict.
static trend_verdict add_hut(double ms, double blast_ms, uint64_t work) {
    bench_result hut = timed("hut", ms);
    hut.whole.counts.work = work;
    bench_span blast = timed("", blast_ms).whole;
    blast.name = "blast";
    if (blast_ms) list_add(&scratch_memory, &hut.spans, blast);
    add_job("main", 1, (bench_result[]){timed("city", 100), hut}, 2);
    job_record job = {.id = jobs, .summary = ""};
    transaction look = transaction_begin(records, &scratch_memory, TO_READ);
    history_read_job(&look, &job);
    assert_true(transaction_end(&look, NULL));
    return job.trend;
}

static void a_slower_span_decides_with_its_own_figures(void **state) {
    (void)state;
    assert_non_null(records = database_open("a.db", schema_migrations, NULL));
    jobs = 0;
    assert_string_equal(add_hut(10, 1, 100).summary, "new: city/high");
    trend_verdict job = add_hut(10, 3.53, 100);
    assert_true(job.regression);
    assert_string_equal(job.summary, "slower: hut/high in blast, mean 1.00 to 3.55 ms (+253%) since job 1");
    history_trends trends = read_trends(NULL, METRIC_MEAN);
    assert_int_equal(trends.latest_job, 2);
    assert_string_equal(trends.latest.summary, job.summary);
    assert_float_equal(trends.series.items[1].points.items[1].value, 10.045, 1e-6); // Of the whole scene.

    assert_int_equal(add_hut(10, 3.53, 100).verdict, VERDICT_UNCHANGED);
    assert_string_equal(add_hut(10, 3.53, 150).summary,
                        "slower: hut/high, work 100 to 150 (+50.0%) since job 3");
    assert_string_equal(add_hut(5, 4, 150).span, "blast"); // A faster whole does not excuse it.
    job = add_hut(5, 0, 150);
    assert_true(job.regression);
    assert_string_equal(job.summary, "gone: hut/high in blast since job 5");
    assert_false(add_hut(5, 0, 150).regression);
    database_close(records);
}

static void a_creep_is_marked_each_time_that_it_adds_up_to_the_threshold(void **state) {
    (void)state;
    assert_non_null(records = database_open("a.db", schema_migrations, NULL));
    jobs = 0;
    for (int step = 0; step < 7; step++) add_hut(10 * pow(1.02, step), 1, 100);
    assert_string_equal(verdicts_of("hut", METRIC_MEAN),
                        "new unchanged unchanged slower unchanged unchanged slower");
    trend_verdict latest = read_trends(NULL, METRIC_MEAN).latest;
    assert_true(latest.creep && latest.regression);
    assert_string_equal(latest.summary,
                        "slower: hut/high, mean 10.7 to 11.3 ms (+6.1%), creeping since job 4");

    // What is won is then held, in a span too, and ups and downs that add up to nothing are no creep.
    assert_int_equal(add_hut(5, 0.5, 100).verdict, VERDICT_FASTER);
    for (int step = 0; step < 6; step++) assert_false(add_hut(5 + 0.15 * (step % 2), 0.5, 100).regression);
    assert_false(add_hut(5, 0.515, 100).regression);
    assert_contains(add_hut(5, 0.53, 100).summary,
                    "in blast, mean 0.502 to 0.532 ms (+6.0%), creeping since job 8");
    database_close(records);
}

static void a_scene_that_does_not_load_breaks_the_presets_that_it_last_had(void **state) {
    (void)state;
    assert_non_null(records = database_open("a.db", schema_migrations, NULL));
    bench_result ran[] = {timed("hut", 1), timed("hut", 1), timed("city", 1)};
    ran[1].preset = ran[2].preset = "low";
    bench_result unloaded[] = {timed("hut", 0), timed("city", 0), timed("shed", 0)};
    add_job("", 1, ran, 3);
    add_job("", 1, unloaded, 3);
    assert_string_equal(verdicts_of("hut", METRIC_MEAN), "new broken | new broken");
    assert_string_equal(verdicts_of("city", METRIC_MEAN), "new broken");
    assert_string_equal(verdicts_of("shed", METRIC_MEAN), "broken");

    list_add(&scratch_memory, &arguments, "--preset=high");
    add_job("", 1, unloaded, 1);
    arguments = (text_list){0};
    assert_string_equal(verdicts_of("hut", METRIC_MEAN), "new broken broken | new broken");
    database_close(records);
}

static void a_series_keeps_its_newest_points(void **state) {
    (void)state;
    assert_non_null(records = database_open("a.db", schema_migrations, NULL));
    jobs = 0;
    add_job("", 1, (bench_result[]){timed("hut", 1)}, 1);
    transaction change = transaction_begin(records, &scratch_memory, TO_WRITE);
    sql_run(&change,
            "WITH RECURSIVE later (id) AS (SELECT 2 UNION SELECT id + 1 FROM later WHERE id < ?)"
            "INSERT INTO points (series, metric, job, revision, label, time, runs, verdict)"
            "SELECT 1, 'mean', id, '', '', '', 1, 'new' FROM later",
            SQL_VALUES(sql_whole(jobs = HISTORY_MOST_POINTS)));
    assert_true(transaction_end(&change, NULL));
    add_job("", 1, (bench_result[]){timed("hut", 1)}, 1);
    transaction look = transaction_begin(records, &scratch_memory, TO_READ);
    assert_int_equal(sql_run(&look, "SELECT min(job) FROM points WHERE metric = 'mean'", NULL), 2);
    assert_true(transaction_end(&look, NULL));
    database_close(records);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_point_is_judged_beside_the_last_of_its_series_that_ran),
        scratch_test(a_slower_span_decides_with_its_own_figures),
        scratch_test(a_creep_is_marked_each_time_that_it_adds_up_to_the_threshold),
        scratch_test(a_scene_that_does_not_load_breaks_the_presets_that_it_last_had),
        scratch_test(a_series_keeps_its_newest_points),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
