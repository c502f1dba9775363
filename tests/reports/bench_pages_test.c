#include "tests/e2e/support.h"

#include <math.h>
#include <string.h>

#include "reports/timing/analysis.h"
#include "reports/timing/formats/bench_pages.h"
#include "reports/timing/formats/thinning.h"

static double *scaled(const double *values, size_t count, double factor) {
    double *result = pool_take(&scratch_memory, count * sizeof *result);
    for (size_t i = 0; i < count; i++) result[i] = factor * values[i];
    return result;
}

/// Four steps of 10 ms, which take 1, 25, 3 and 1 ms times `scale`, a quarter of it in `break`.
static void add_run(bench_record *record, run_notes notes, double scale) {
    static const double ms[] = {1, 25, 3, 1}, time_s[] = {0.01, 0.02, 0.03, 0.04}, work[] = {10, 20, 30, 40};
    log_column columns[] = {{"time_s", time_s},
                            {"sim_ms", scaled(ms, 4, scale)},
                            {"break_ms", scaled(ms, 4, scale / 4)},
                            {"debris_ms", scaled(ms, 4, scale * 3 / 4)},
                            {"work", work}};
    list_add(&scratch_memory, &notes.spans, (result_span){"blast", 0.01, 0.03});
    timing_log log = {"run.csv", notes, 4, {columns, 5, 0}, (const char *[]){"", "blast hit*2", "", ""}};
    analysis_add_log(&scratch_memory, record, &log);
}

static void write_pages(bench_record *record) {
    rbl_error error;
    analysis_finish(&scratch_memory, record, ".");
    assert_true(bench_pages_write(".", record, &error));
}

/// The runs of `high` have means of 7.5, 15 and 45 ms.
static void write_house(void) {
    bench_record record = {0};
    add_run(&record, (run_notes){.scene = "house", .preset = "low"}, 0.5);
    for (const double *scale = (const double[]){1, 2, 6, 0}; *scale > 0; scale++)
        add_run(&record, (run_notes){.scene = "house", .preset = "high"}, *scale);
    write_pages(&record);
}

static const cJSON *find_named(const cJSON *array, const char *name) {
    for (const cJSON *item = array->child; item; item = item->next)
        if (strcmp(json_text_at(item, "name"), name) == 0) return item;
    fail_msg("nothing is named %s", name);
    return NULL;
}

static void google_benchmark_has_a_row_for_each_run_and_their_aggregates(void **state) {
    (void)state;
    write_house();
    const cJSON *rows = json_at(read_json("exports/google-benchmark.json"), "benchmarks");
    assert_int_equal(cJSON_GetArraySize(rows), 2 * 1 + 2 * (3 + 3));
    assert_string_equal(json_text_at(rows, "3.name"), "house/high");
    assert_string_equal(json_text_at(rows, "3.time_unit"), "ns");
    assert_true(json_number_at(rows, "3.repetition_index") == 1 &&
                json_number_at(rows, "3.real_time") == 15e6);
    assert_true(json_number_at(rows, "3.iterations") == 4 && json_number_at(rows, "3.work") == 100);
    assert_true(json_number_at(find_named(rows, "house/high_mean"), "real_time") == 22.5e6);
    assert_true(json_number_at(find_named(rows, "house/high:blast_median"), "real_time") == 28e6);
    assert_float_equal(json_number_at(find_named(rows, "house/high_stddev"), "real_time"), 7.5e6 * sqrt(7),
                       2);
}

static void trackers_get_the_median_with_its_interval_in_their_units(void **state) {
    (void)state;
    write_house();
    const cJSON *rows = read_json("exports/github-action-benchmark.json"),
                *mean = find_named(rows, "house/high mean");
    assert_true(json_number_at(mean, "value") == 15);
    assert_string_equal(json_text_at(mean, "range"), "± 30.0000");
    assert_true(json_number_at(find_named(rows, "house/high:blast work"), "value") == 50);

    const cJSON *measures = json_at(read_json("exports/bencher.json"), "house/high.0.measures");
    assert_true(json_number_at(measures, "latency.value") == 15e6);
    assert_true(json_number_at(measures, "latency.lower_value") == 7.5e6 &&
                json_number_at(measures, "latency.upper_value") == 45e6);
    assert_true(json_number_at(measures, "latency-p99.value") == 24.34e6);
    assert_true(cJSON_Compare(measures, json_at(read_json("exports/bencher-v0.json"), "house/high"), true));
}

static void slices_of_the_trace_nest_even_where_a_frame_outlasts_its_step(void **state) {
    (void)state;
    write_house();
    const char *slices = "";
    for (const cJSON *event = json_at(read_json("exports/trace.json"), "traceEvents")->child; event;
         event = event->next) {
        char type = *json_text_at(event, "ph");
        if (json_number_at(event, "pid") != 2 || (type != 'X' && type != 'i')) continue;
        double from = json_number_at(event, "ts"),
               to = type == 'X' ? from + json_number_at(event, "dur") : from;
        slices = pool_format(&scratch_memory, "%s%s %g-%g, ", slices, json_text_at(event, "name"), from / 1e3,
                             to / 1e3);
    }
    assert_string_equal(
        slices, "frame 0-1, break 0-0.25, debris 0.25-1, frame 10-35, break 10-16.25, debris 16.25-35, "
                "frame 35-38, break 35-35.75, debris 35.75-38, frame 38-39, break 38-38.25, debris 38.25-39, "
                "blast hit*2 10-10, blast 10-38, ");
}

static void the_summary_names_the_best_preset_and_has_a_row_for_each_span(void **state) {
    (void)state;
    write_house();
    const char *summary = read_text("summary.md");
    assert_contains(summary, "## ✅ Rubble: the best preset that fits 16.67 ms is low\n");
    assert_contains(summary, "| low | **best fit** | 12.5 in blast, frame 2, mostly debris | 3.75 | 1.00 | "
                             "10.8 | 12.2 | 0 of 4 | 0.25× |\n| ↳ blast |");
    assert_contains(summary,
                    "| high | **over** | 25.0 in blast, frame 2, mostly debris | 15.0 (7.50–45.0) |");
}

static void the_summary_puts_a_slowdown_first(void **state) {
    (void)state;
    bench_record record = {0};
    for (int run = 0; run < 2 * 12; run++) {
        run_notes notes = {
            .scene = "a", .preset = "low", .is_baseline = run % 2, .rules.threshold_percent = 5};
        double scale = 1 + 0.001 * floor(run / 2.0);
        add_run(&record, notes, scale);
        notes.scene = "b";
        add_run(&record, notes, notes.is_baseline ? scale : 1.2 * scale);
    }
    write_pages(&record);
    assert_contains(read_text("summary.md"), "## ❌ Rubble: 2 slower, 2 unchanged\n");
    assert_contains(read_text("summary.md"), "--:|\n| b/low");
    assert_contains(read_text("summary.md"),
                    "| b/low | **slower** | 7.54 | 9.05 | +20.0% | +20.0% to +20.0% |\n");
}

static void users_text_stays_text_and_the_summary_fits_a_comment(void **state) {
    (void)state;
    bench_record record = {0};
    for (int scene = 0; scene < 300; scene++) {
        const char *name = pool_format(&scratch_memory, "</script>|\"\xff\n@all %0200d", scene);
        add_run(&record, (run_notes){.scene = name, .preset = name, .status = RUN_FAILED, .message = name},
                1);
    }
    write_pages(&record);
    const char *summary = read_text("summary.md");
    assert_true(strlen(summary) < 65536);
    assert_contains(summary, "| &lt;/script&gt;\\|\"\uFFFD @&#8288;all 0");
    assert_contains(summary, "more tables.");
    assert_lacks(read_text("index.html"), "</script>|");
    assert_contains(json_text_at(read_json("exports/trace.json"), "traceEvents.1.args.name"),
                    "</script>|\"\uFFFD\n@all");
    shell_expect(0, "cat index.html summary.md exports/* | iconv -f UTF-8 -t UTF-8 > /dev/null");
}

static void every_number_is_finite_with_no_frame_one_frame_or_no_time(void **state) {
    (void)state;
    bench_record record = {0};
    for (size_t i = 0; i < 8; i++) {
        timing_log log = {"a.csv",
                          {.scene = i % 2 ? "one" : "none", .preset = i / 2 % 2 ? "high" : "low"},
                          .frames = i % 2};
        list_add(&scratch_memory, &log.columns, (log_column){"sim_ms", (const double[]){0}});
        list_add(&scratch_memory, &log.notes.spans, (result_span){"late", 5, 6});
        analysis_add_log(&scratch_memory, &record, &log);
        log.notes.is_baseline = true;
        analysis_add_log(&scratch_memory, &record, &log);
    }
    write_pages(&record);
    text_list exports = text_split(&scratch_memory, shell("printf %%s \"$(ls exports/*)\"").out, '\n');
    assert_int_equal(exports.count, 5);
    list_each (file, &exports) assert_non_null(read_json(*file));
    assert_string_equal(
        shell("grep -h 'id=\"curve' index.html | cat - summary.md exports/* | grep -iwE 'nan|null|inf'").out,
        "");
}

static void thinning_keeps_every_spike_and_short_curves_whole(void **state) {
    (void)state;
    enum { FRAMES = 10007 };
    double *ms = pool_take(&scratch_memory, FRAMES * sizeof *ms);
    ms[0] = ms[5004] = ms[FRAMES - 1] = 9;
    bench_marker markers[] = {{5001, "hit"}, {5005, "blast"}, {7000, "settle"}};
    bench_result results[] = {{.curve = {.frames = FRAMES, .min_ms = ms, .markers = {markers, 3, 0}}},
                              {.curve.frames = 900}};
    size_t limit = thinning_limit(&(bench_record){.results = {results, 2, 0}}, 2000);
    assert_int_equal(limit, 1100);

    thinned_curve kept = thinning_apply(&scratch_memory, &results->curve, limit);
    double sum = 0;
    list_each (frame, &kept.frames) sum += ms[*frame];
    assert_true(kept.stride == 10 && kept.frames.count == 1001 && sum == 27);
    assert_true(kept.markers.count == 2 && kept.markers.items[0].frame == 5005 &&
                kept.markers.items[1].frame == 7000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(google_benchmark_has_a_row_for_each_run_and_their_aggregates),
        scratch_test(trackers_get_the_median_with_its_interval_in_their_units),
        scratch_test(slices_of_the_trace_nest_even_where_a_frame_outlasts_its_step),
        scratch_test(the_summary_names_the_best_preset_and_has_a_row_for_each_span),
        scratch_test(the_summary_puts_a_slowdown_first),
        scratch_test(users_text_stays_text_and_the_summary_fits_a_comment),
        scratch_test(every_number_is_finite_with_no_frame_one_frame_or_no_time),
        scratch_test(thinning_keeps_every_spike_and_short_curves_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
