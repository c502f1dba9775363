#include "tests/e2e/support.h"

#include <math.h>

#include "reports/timing/benchmark.h"

static const verdict_rules usual = {.threshold_percent = DEFAULT_THRESHOLD_PERCENT};

/// From 0 to 1, the same on every machine.
static double draw(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (double)(state >> 11) * 0x1p-53;
}

/// Each run takes up to `noise` of its time more.
static bench_result *add(bench_record *record, const char *preset, int runs, double ms, double noise) {
    bench_result result = {.scene = "s", .preset = preset, .whole.counts.work = (uint64_t)(ms * 1000)};
    while (runs--)
        list_add(&scratch_memory, &result.whole.runs,
                 (bench_run){.figures.frame_ms.mean = ms * (1 + noise * draw())});
    list_add(&scratch_memory, &record->results, result);
    return &record->results.items[record->results.count - 1];
}

static verdict_record judge(const bench_record *old, const bench_record *new, verdict_rules rules) {
    return verdicts_between(&scratch_memory, old, new, &rules, false);
}

static verdict_entry judge_one(int runs, double old_ms, double new_ms, double noise, verdict_rules rules) {
    bench_record old = {0}, new = {0};
    add(&old, "high", runs, old_ms, noise);
    add(&new, "high", runs, new_ms, noise);
    return judge(&old, &new, rules).entries.items[0];
}

static void a_change_must_be_both_significant_and_past_the_threshold(void **state) {
    (void)state;
    assert_int_equal(judge_one(10, 1, 1.1, 0.01, usual).verdict, VERDICT_SLOWER);
    assert_int_equal(judge_one(10, 1.1, 1, 0.01, usual).verdict, VERDICT_FASTER);
    verdict_entry small = judge_one(10, 1, 1.03, 0.01, usual);
    assert_true(small.verdict == VERDICT_UNCHANGED && small.p_value < 0.001);
    assert_int_equal(judge_one(10, 1, 1.03, 0.01, (verdict_rules){.threshold_percent = 1}).verdict,
                     VERDICT_SLOWER);
    assert_contains(judge_one(6, 1, 1.1, 3, usual).remark, "too noisy");
}

static void zero_times_and_a_single_tick_of_the_log_are_judged_sensibly(void **state) {
    (void)state;
    assert_int_equal(judge_one(10, 0, 0, 0, usual).verdict, VERDICT_UNCHANGED);
    assert_int_equal(judge_one(10, 0.0003, 0.0004, 0, usual).verdict, VERDICT_UNCHANGED);
    verdict_entry from_zero = judge_one(10, 0, 1, 0, usual);
    assert_true(from_zero.verdict == VERDICT_SLOWER && from_zero.ratio.value == 0);
}

static void work_needs_one_run_and_ignores_noise(void **state) {
    (void)state;
    verdict_rules rules = {.metric = METRIC_WORK, .threshold_percent = 5};
    assert_int_equal(judge_one(1, 1, 1.06, 9, rules).verdict, VERDICT_SLOWER);
    assert_int_equal(judge_one(1, 1, 1.04, 9, rules).verdict, VERDICT_UNCHANGED);
    assert_int_equal(judge_one(1, 0, 0, 9, rules).verdict, VERDICT_UNCHANGED);
}

static void many_noisy_comparisons_raise_no_more_alarms_than_one(void **state) {
    (void)state;
    int alarms = 0;
    for (int trial = 0; trial < 100; trial++) {
        bench_record old = {0}, new = {0};
        for (int i = 0; i < 20; i++) {
            const char *preset = pool_format(&scratch_memory, "p%d", i);
            add(&old, preset, 10, 1, 1);
            add(&new, preset, 10, 1, 1);
        }
        alarms += !judge(&old, &new, usual).passed;
    }
    assert_in_range(alarms, 0, 5); // Uncorrected, about 35 are expected.
}

static void pairs_see_through_a_drift_that_both_sides_share(void **state) {
    (void)state;
    bench_record old = {0}, new = {0};
    const bench_result *before = add(&old, "high", 10, 1, 2);
    bench_result *after = add(&new, "high", 10, 1.1, 0.01);
    for (int run = 0; run < 10; run++)
        after->whole.runs.items[run].figures.frame_ms.mean *=
            before->whole.runs.items[run].figures.frame_ms.mean;
    assert_int_equal(verdicts_between(&scratch_memory, &old, &new, &usual, true).entries.items->verdict,
                     VERDICT_SLOWER);
    assert_int_equal(judge(&old, &new, usual).entries.items->verdict, VERDICT_INCONCLUSIVE);
}

static void a_slower_or_busier_machine_is_not_a_slower_build(void **state) {
    (void)state;
    bench_record old = {0}, new = {0};
    const bench_result *before = add(&old, "high", 10, 1, 0.01), *after = add(&new, "high", 10, 1.2, 0.01);
    list_each (run, &before->whole.runs) run->machine_speed = 120;
    list_each (run, &after->whole.runs) run->machine_speed = 100;
    assert_contains(judge(&old, &new, usual).entries.items->remark, "the machine itself");
    assert_true(judge(&old, &new, usual).passed);
    assert_false(
        judge(&old, &new, (verdict_rules){.threshold_percent = 5, .fail_inconclusive = true}).passed);
    list_each (run, &after->whole.runs) run->machine_speed = 120;
    assert_false(judge(&old, &new, usual).passed);
    list_each (run, &after->whole.runs) run->figures.waited_ms.mean = 0.2;
    assert_int_equal(judge(&old, &new, usual).entries.items->verdict, VERDICT_UNCHANGED);
}

static void with_too_few_runs_the_threshold_decides(void **state) {
    (void)state;
    verdict_entry slower = judge_one(3, 1, 1.1, 0.01, usual);
    assert_true(slower.verdict == VERDICT_SLOWER && slower.by_threshold);
    assert_contains(slower.remark, "take 4 a side, so the threshold alone decides");
    assert_int_equal(judge_one(1, 1, 1.04, 0, usual).verdict, VERDICT_UNCHANGED);
    assert_int_equal(judge_one(1, 1, 0.9, 0, usual).verdict, VERDICT_FASTER);

    bench_record old = {0}, new = {0};
    add(&old, "high", 20, 1, 0.01);
    add(&new, "high", 1, 1.2, 0.01);
    assert_false(judge(&old, &new, usual).passed);
}

static void many_comparisons_cannot_put_significance_out_of_reach(void **state) {
    (void)state;
    bench_record old = {0}, new = {0};
    for (int i = 0; i < 100; i++) {
        const char *preset = pool_format(&scratch_memory, "p%d", i);
        add(&old, preset, 6, 1, 0.01);
        add(&new, preset, 6, i ? 1 : 1.2, 0.01);
    }
    for (int paired = 0; paired < 2; paired++) {
        verdict_record found = verdicts_between(&scratch_memory, &old, &new, &usual, paired);
        assert_true(found.entries.items[0].verdict == VERDICT_SLOWER &&
                    found.entries.items[1].verdict == VERDICT_UNCHANGED);
        assert_contains(found.entries.items->remark, "too few runs");
    }
}

static void neither_a_stray_run_nor_the_machine_hides_a_large_slowdown(void **state) {
    (void)state;
    bench_record old = {0}, new = {0};
    const bench_result *before = add(&old, "high", 5, 1, 0.01), *after = add(&new, "high", 5, 7, 0.01);
    before->whole.runs.items->figures.frame_ms.mean = 9;
    verdict_entry stray = judge(&old, &new, usual).entries.items[0];
    assert_true(stray.verdict == VERDICT_SLOWER && stray.p_value > SIGNIFICANCE);

    before->whole.runs.items->figures.frame_ms.mean = 1;
    list_each (run, &before->whole.runs) run->machine_speed = 100;
    list_each (run, &after->whole.runs) run->machine_speed = 10;
    assert_false(judge(&old, &new, usual).passed);

    list_each (run, &after->whole.runs) run->figures.frame_ms.mean = 1, run->machine_speed = 300;
    verdict_entry hidden = judge(&old, &new, usual).entries.items[0];
    assert_int_equal(hidden.verdict, VERDICT_SLOWER);
    assert_contains(hidden.remark, "the machine itself was faster");
}

static void with_nothing_to_compare_it_does_not_pass(void **state) {
    (void)state;
    verdict_rules work = {.metric = METRIC_WORK}, cpu = {.metric = METRIC_CPU};
    bench_record old = {0}, new = {0};
    add(&old, "off", 6, 0, 0);
    add(&new, "off", 6, 0, 0);
    assert_true(judge(&old, &new, usual).incomparable && judge(&old, &new, work).incomparable);
    bench_result *before = add(&old, "high", 6, 1, 0), *after = add(&new, "high", 6, 1, 0);
    before->whole.counts.frames = after->whole.counts.frames = 1;
    assert_true(judge(&old, &new, usual).passed && judge(&old, &new, work).passed);
    assert_true(judge(&old, &new, cpu).incomparable);
    after->whole.counts.work = 0;
    verdict_record lacking = judge(&old, &new, work);
    assert_true(lacking.incomparable && !lacking.passed);
    assert_string_equal(lacking.problems.items[0], "there is no work to compare in the logs of s/high");
    old.setting.rendered = true;
    assert_contains(judge(&old, &new, usual).problems.items[0], "--render");
}

static void slower_fails_unless_it_is_accepted(void **state) {
    (void)state;
    bench_record old = {0}, new = {0};
    add(&old, "high", 10, 1, 0.01);
    add(&new, "high", 10, 2, 0.01);
    const char *globs[] = {"s", "s/high", "*/h*", "s/low"};
    for (int i = 0; i < 4; i++) {
        verdict_record found = judge(&old, &new, (verdict_rules){.accept = {&globs[i], 1, 0}});
        assert_int_equal(found.passed, i < 3);
        assert_int_equal(found.differences.count, i == 3);
    }
}

static void new_passes_but_gone_broken_and_nothing_in_common_fail(void **state) {
    (void)state;
    bench_record old = {0}, new = {0};
    add(&old, "low", 6, 1, 0);
    add(&new, "ultra", 6, 1, 0);
    verdict_record found = judge(&old, &new, usual);
    assert_true(found.entries.items[0].verdict == VERDICT_NEW &&
                found.entries.items[1].verdict == VERDICT_GONE);
    assert_true(!found.passed && found.incomparable);
    add(&old, "high", 6, 1, 0);
    add(&new, "high", 6, 1, 0);
    assert_true(!judge(&old, &new, usual).passed && !judge(&old, &new, usual).incomparable);
    assert_true(judge(&old, &new, (verdict_rules){.accept = {(const char *[]){"s/low"}, 1, 0}}).passed);
    add(&new, "low", 0, 0, 0)->status = RUN_ERROR;
    found = judge(&old, &new, usual);
    assert_true(found.entries.items[2].verdict == VERDICT_BROKEN && !found.passed);
}

static void all_else_that_differs_is_said(void **state) {
    (void)state;
    bench_record old = {.setting = {.started = "then",
                                    .machine = {"Quick", "Linux", 2, 1024},
                                    .build = {.version = "1", .id = 1}}};
    bench_record new = old;
    bench_result *before = add(&old, "high", 6, 1, 0), *after = add(&new, "high", 6, 1, 0);
    before->source = after->source = before->hash.outcome = after->hash.outcome = 1;
    assert_int_equal(judge(&old, &new, usual).differences.count, 0);
    new.setting.machine.cpu = "Slow";
    new.setting.build.id = after->source = after->hash.outcome = 2;
    new.setting.rendered = true;
    text_list differences = judge(&old, &new, usual).differences;
    const char *subjects[] = {"machines differ: was Quick", "builds differ", "--render",
                              "scene files differ: s", "outcomes differ"};
    assert_int_equal(differences.count, 5);
    for (int i = 0; i < 5; i++) assert_contains(differences.items[i], subjects[i]);
}

static void the_change_is_that_of_the_two_values_beside_it(void **state) {
    (void)state;
    for (int trial = 0; trial < 40; trial++) {
        bench_record old = {0}, new = {0};
        add(&old, "high", 3 + trial / 4, 1, 1);
        const bench_result *after = add(&new, "high", 3 + trial / 4, 1.1, 1);
        verdict_entry entry = *verdicts_between(&scratch_memory, &old, &new, &usual, trial % 2).entries.items;
        assert_true(fabs(entry.ratio.value - entry.new_value / entry.old_value) < 1e-12);
        assert_true(entry.ratio.low <= entry.ratio.value && entry.ratio.value <= entry.ratio.high);
        assert_true(entry.new_value ==
                    median_of(verdict_sample(&scratch_memory, &after->whole, METRIC_MEAN)).value);
        if (entry.verdict == VERDICT_SLOWER) assert_true(entry.new_value > 1.05 * entry.old_value);
    }
}

static void idle_frames_at_the_end_hide_no_slowdown(void **state) {
    (void)state;
    for (int slowdown = 1; slowdown <= 3; slowdown += 2) {
        bench_record old = {0}, new = {0};
        bench_result *before = add(&old, "high", 10, 1, 0.01),
                     *after = add(&new, "high", 10, slowdown / 5.0, 0.01);
        before->whole.counts.frames = 60;
        after->whole.counts.frames = 300;
        list_each (run, &before->whole.runs) run->figures.frame_ms.p99 = 2;
        list_each (run, &after->whole.runs) run->figures.frame_ms.p99 = 1;
        assert_int_equal(judge(&old, &new, usual).entries.items->verdict,
                         VERDICT_FASTER); // Another program's logs.

        before->hash.state = after->hash.state = 1;
        verdict_entry entry = *judge(&old, &new, usual).entries.items;
        assert_int_equal(entry.verdict, slowdown > 1 ? VERDICT_SLOWER : VERDICT_UNCHANGED);
        assert_true(fabs(entry.new_value / entry.old_value / slowdown - 1) < 0.01);
        assert_contains(entry.remark, "300 frames where it had 60");
        assert_true(judge(&old, &new, (verdict_rules){.metric = METRIC_P99}).incomparable);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_change_must_be_both_significant_and_past_the_threshold),
        scratch_test(zero_times_and_a_single_tick_of_the_log_are_judged_sensibly),
        scratch_test(work_needs_one_run_and_ignores_noise),
        scratch_test(many_noisy_comparisons_raise_no_more_alarms_than_one),
        scratch_test(pairs_see_through_a_drift_that_both_sides_share),
        scratch_test(a_slower_or_busier_machine_is_not_a_slower_build),
        scratch_test(with_too_few_runs_the_threshold_decides),
        scratch_test(many_comparisons_cannot_put_significance_out_of_reach),
        scratch_test(neither_a_stray_run_nor_the_machine_hides_a_large_slowdown),
        scratch_test(with_nothing_to_compare_it_does_not_pass),
        scratch_test(slower_fails_unless_it_is_accepted),
        scratch_test(new_passes_but_gone_broken_and_nothing_in_common_fail),
        scratch_test(all_else_that_differs_is_said),
        scratch_test(the_change_is_that_of_the_two_values_beside_it),
        scratch_test(idle_frames_at_the_end_hide_no_slowdown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
