#include "tests/e2e/support.h"

#include <string.h>

#include "reports/io/json.h"
#include "reports/timing/analysis.h"

#define VALUES(...) ((const double[]){__VA_ARGS__})

static timing_log log_of(const char *preset, size_t frames, const double *sim_ms) {
    timing_log log = {
        .path = "log.csv", .notes = {.scene = "s", .file = "s.lua", .preset = preset}, .frames = frames};
    list_add(&scratch_memory, &log.columns, (log_column){"sim_ms", sim_ms});
    return log;
}

static void add_column(timing_log *log, const char *name, const double *values) {
    list_add(&scratch_memory, &log->columns, (log_column){name, values});
}

static void add(bench_record *record, timing_log log) { analysis_add_log(&scratch_memory, record, &log); }

static const bench_result *finish(bench_record *record) {
    analysis_finish(&scratch_memory, record, ".");
    return record->results.items;
}

static void the_per_step_minimum_tells_a_spike_from_noise(void **state) {
    (void)state;
    bench_record record = {0};
    add(&record, log_of("high", 4, VALUES(50, 1, 9, 1)));
    add(&record, log_of("high", 4, VALUES(1, 1, 8, 40)));
    add(&record, log_of("high", 4, VALUES(1, 30, 10, 2)));
    const bench_span *whole = &finish(&record)->whole;
    assert_true(whole->figures.frame_ms.max == 40 && whole->low.frame_ms.max == 30 &&
                whole->high.frame_ms.max == 50);
    assert_true(whole->figures.frames_over_budget == 1 && whole->quiet.frames_over_budget == 0);
    assert_true(whole->quiet.frame_ms.mean == 11 / 4.0);
    const bench_spike *worst = whole->worst_frames.items;
    assert_true(worst->frame == 3 && worst->ms == 8 && worst->slowest_ms == 10);
}

static void a_late_spike_is_put_down_to_the_event_that_fed_it(void **state) {
    (void)state;
    timing_log log = log_of("high", 7, VALUES(1, 0, 2, 3, 4, 9, 5));
    add_column(&log, "debris_ms", VALUES(1, 0, 2, 3, 4, 9, 0));
    add_column(&log, "support_ms", VALUES(0, 0, 0, 0, 0, 0, 5));
    log.events =
        (const char *[]){"fracture*99", "", "blast fracture*30", NULL, "impact fracture", "impact", "detach"};
    bench_record record = {0};
    add(&record, log);
    const bench_spike *worst = finish(&record)->whole.worst_frames.items;
    assert_string_equal(worst[0].phase, "debris");
    assert_true(worst[0].frame == 6 && worst[0].cause_frame == 3);
    assert_string_equal(worst[1].cause, "detach");
}

static void a_span_has_its_own_figures_and_budget(void **state) {
    (void)state;
    timing_log log = log_of("high", 5, VALUES(0, 4, 6, 0, 0));
    add_column(&log, "time_s", VALUES(0.0167, 0.0333, 0.05, 0.0667, 0.0833));
    add_column(&log, "work", VALUES(1, 20, 30, 1, 1));
    add_column(&log, "break_ms", VALUES(0.5, 3, 2, 0.5, 0.5));
    add_column(&log, "break_work", VALUES(0, 9, 9, 0, 0));
    list_add(&scratch_memory, &log.notes.spans, (result_span){"blast", 1 / 60.0, 3 / 60.0});
    list_add(&scratch_memory, &log.notes.limits, (bench_limit){.span = "", .p99_ms = 6, .work = 53});
    list_add(&scratch_memory, &log.notes.limits, (bench_limit){.span = "blast", .work = 49});
    bench_record record = {0};
    add(&record, log);
    const bench_result *result = finish(&record);
    assert_true(result->spans.items->counts.frames == 2 && result->spans.items->figures.frame_ms.mean == 5);
    assert_true(result->whole.counts.break_frames == 2 && result->whole.figures.break_work_ms == 5);
    assert_int_equal(record.status, RUN_FAILED);
    assert_string_equal(result->message, "work in blast is 50 units, over its budget of 49");
}

static void one_slow_frame_in_hundreds_decides_the_fit_and_fails_max_ms(void **state) {
    (void)state;
    double *ms = pool_numbers(&scratch_memory, 300);
    ms[40] = 28.7;
    timing_log log = log_of("high", 300, ms);
    list_add(&scratch_memory, &log.notes.spans, (result_span){"blast", 0.01, 0.02});
    list_add(&scratch_memory, &log.notes.limits, (bench_limit){.max_ms = 28.69, .p99_ms = 1});
    bench_record record = {0};
    add(&record, log);
    const bench_result *result = finish(&record);
    assert_true(!result->fit.holds && result->fit.value == 28.7 && result->fit.frame == 41);
    assert_string_equal(record.best_presets.items->preset, "");
    assert_string_equal(result->message, "the worst frame in blast is 28.7 ms, over its budget of 28.69 ms");
}

static void a_budget_that_the_logs_cannot_check_fails(void **state) {
    (void)state;
    timing_log log = log_of("high", 1, VALUES(1));
    list_add(&scratch_memory, &log.notes.limits, (bench_limit){.work = 5});
    list_add(&scratch_memory, &log.notes.limits, (bench_limit){.span = "gone", .max_ms = 5});
    bench_record record = {0};
    add(&record, log);
    assert_contains(finish(&record)->message, "no column work");
    assert_contains(record.results.items->message, "no frame in gone");
    assert_int_equal(record.status, RUN_FAILED);
}

static void a_hitch_in_any_capture_counts(void **state) {
    (void)state;
    bench_record record = {0};
    timing_log logs[] = {log_of("game", 1, VALUES(5)), log_of("game", 3, VALUES(5, 40, 5)),
                         log_of("game", 2, VALUES(5, 6))};
    for (int i = 0; i < 3; i++) {
        logs[i].notes.captured = true;
        add(&record, logs[i]);
    }
    const bench_result *result = finish(&record);
    assert_true(!result->fit.holds && result->fit.value == 40 && result->whole.counts.frames == 3);
}

static void presets_are_compared_and_the_best_that_fits_is_chosen(void **state) {
    (void)state;
    bench_record record = {.setting.budget_ms = 5};
    for (int run = 0; run < 7; run++) {
        add(&record, log_of("ultra", 1, VALUES(8)));
        add(&record, log_of("high", 1, VALUES(4)));
        add(&record, log_of("low", 1, VALUES(run == 3 ? 50 : 1)));
    }
    const bench_result *results = finish(&record);
    const bench_comparison *low = bench_find_comparison(&record, &results[2]);
    assert_null(bench_find_comparison(&record, &results[1]));
    assert_float_equal(low->cost_ratio.value, 0.25, 1e-6);
    assert_true(low->cost_ratio.high > 0.25 && low->cost_ratio.confidence >= 0.95);
    assert_string_equal(record.best_presets.items->preset, "high");
}

static void waiting_for_a_core_is_shown_but_not_held_against_a_budget(void **state) {
    (void)state;
    timing_log log = log_of("high", 2, VALUES(1, 9));
    add_column(&log, "waited_us", VALUES(0, 8000));
    list_add(&scratch_memory, &log.notes.limits, (bench_limit){.max_ms = 1.5, .p99_ms = 1.5});
    bench_record record = {0};
    add(&record, log);
    const bench_figures *figures = &finish(&record)->whole.figures;
    assert_true(figures->frame_ms.mean == 5 && figures->waited_ms.mean == 4 && figures->waited_ms.max == 8);
    assert_int_equal(record.status, RUN_PASSED);
}

static void a_sweep_gives_the_power_by_which_cost_grows(void **state) {
    (void)state;
    bench_record record = {0};
    for (int preset = 0; preset < 2; preset++)
        for (int n = 1; n <= 3; n++) {
            timing_log log = log_of(preset ? "high" : "low", 1, VALUES(preset ? n * n : 1));
            log.notes.variant = pool_format(&scratch_memory, "kind=brick,n=%d", n);
            add(&record, log);
        }
    assert_string_equal(bench_result_name(&scratch_memory, &finish(&record)[1]), "s/high/kind=brick,n=1");
    assert_int_equal(record.comparisons.count, 3);
    assert_int_equal(record.growth.count, 2);
    assert_float_equal(record.growth.items[0].time_exponent, 0, 1e-6);
    assert_float_equal(record.growth.items[1].time_exponent, 2, 1e-6);
}

static void one_frame_of_no_time_gives_zeros_and_unequal_hashes_fail(void **state) {
    (void)state;
    bench_record record = {0}, read = {0};
    for (uint64_t i = 1; i <= 3; i++) {
        timing_log log = log_of(i == 1 ? "off" : "low", 1, VALUES(0));
        log.notes.hash = (result_hashes){i, i};
        add(&record, log);
    }
    assert_contains(finish(&record)[1].message, "do not all end in the same state");
    assert_contains(record.problems.items[0], "under low differs from that under off");
    assert_true(record.comparisons.items->cost_ratio.high == 0 && record.comparisons.items->work_ratio == 0);
    rbl_error error;
    assert_true(json_write("a.json", &bench_format, &record, &error) &&
                json_read(&scratch_memory, "a.json", &bench_format, &read, &error) &&
                json_write("b.json", &bench_format, &read, &error));
    assert_string_equal(read_text("a.json"), read_text("b.json"));
}

static void notes_keep_any_text_and_need_no_quoting(void **state) {
    (void)state;
    run_notes notes = {.scene = "a,b;c\t\"d\" 'e' |%41\n\\ \xC3\xA9",
                       .preset = "p.q",
                       .seed = UINT64_MAX,
                       .setup_ms = 1.5},
              read;
    char *cell = pool_copy(&scratch_memory, run_notes_cell(&scratch_memory, &notes));
    assert_null(strpbrk(cell, ",;\t\"\n"));
    for (char *point; (point = strchr(cell, '.'));) *point = ',';
    rbl_error error;
    assert_true(run_notes_read(&scratch_memory, cell, &read, &error));
    assert_string_equal(read.scene, notes.scene);
    assert_true(read.seed == UINT64_MAX && read.setup_ms == 1.5);
    assert_false(run_notes_read(&scratch_memory, "{'scene':'a'|'pre%", &read, &error));
    assert_false(run_notes_read(&scratch_memory, "{'scene':'a'}", &read, &error));
    assert_string_equal(error.message, "notes: preset is missing");
}

static void the_cost_is_the_ratio_of_the_means_beside_it(void **state) {
    (void)state;
    bench_record record = {0};
    for (int run = 0; run < 3; run++) {
        add(&record, log_of("high", 1, VALUES(run == 0 ? 9 : 4 + run)));
        add(&record, log_of("low", 1, VALUES(1 + run)));
    }
    const bench_result *results = finish(&record);
    assert_float_equal(bench_find_comparison(&record, &results[1])->cost_ratio.value, 2.0 / 6, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_per_step_minimum_tells_a_spike_from_noise),
        scratch_test(a_late_spike_is_put_down_to_the_event_that_fed_it),
        scratch_test(a_span_has_its_own_figures_and_budget),
        scratch_test(one_slow_frame_in_hundreds_decides_the_fit_and_fails_max_ms),
        scratch_test(a_budget_that_the_logs_cannot_check_fails),
        scratch_test(a_hitch_in_any_capture_counts),
        scratch_test(presets_are_compared_and_the_best_that_fits_is_chosen),
        scratch_test(waiting_for_a_core_is_shown_but_not_held_against_a_budget),
        scratch_test(a_sweep_gives_the_power_by_which_cost_grows),
        scratch_test(one_frame_of_no_time_gives_zeros_and_unequal_hashes_fail),
        scratch_test(notes_keep_any_text_and_need_no_quoting),
        scratch_test(the_cost_is_the_ratio_of_the_means_beside_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
