// The expected figures are SciPy 1.10's: wilcoxon and mannwhitneyu, on logarithms. An interval is the shifts
// that its test does not reject at 5%.
#include "tests/e2e/support.h"

#include <math.h>

#include "reports/statistics/statistics.h"

#define assert_near(value, expected) assert_true(fabs((value) - (expected)) < 1e-9)

static const double old_times[] = {10.2, 9.8, 10.5, 11.9, 10.1, 9.7, 10.4, 14.0, 10.0, 10.3};
static const double new_times[] = {11.0, 11.3, 10.6, 12.1, 11.6, 9.5, 11.2, 12.9, 11.45, 10.9};
static const sample before = {old_times, 10}, after = {new_times, 10};

static void assert_test(ratio_test found, ratio_test expected) {
    assert_near(found.ratio.value, expected.ratio.value);
    assert_near(found.ratio.low, expected.ratio.low);
    assert_near(found.ratio.high, expected.ratio.high);
    assert_near(found.ratio.confidence, expected.ratio.confidence);
    assert_near(found.p_value, expected.p_value);
}

static void percentiles_interpolate_between_ranks(void **state) {
    (void)state;
    distribution figures =
        distribution_of((double[]){10.2, 9.8, 10.5, 11.9, 10.1, 9.7, 10.4, 14.0, 10.0, 10.3}, 10);
    assert_near(figures.mean, 10.69);
    assert_near(figures.p50, 10.25);
    assert_near(figures.p95, 13.055);
    assert_near(figures.p99, 13.811);
    assert_near(figures.max, 14);
    assert_true(distribution_of((double[]){7}, 1).p99 == 7);
    assert_true(distribution_of(NULL, 0).mean == 0);
}

static void a_median_lies_between_two_of_the_values(void **state) {
    (void)state;
    estimate ten = median_of(before), three = median_of((sample){old_times, 3}),
             one = median_of((sample){old_times, 1});
    assert_true(ten.value == 10.25 && ten.low == 9.8 && ten.high == 11.9);
    assert_near(ten.confidence, 0.978515625);
    assert_true(three.low == 9.8 && three.high == 10.5 && three.confidence == 0.75);
    assert_true(one.low == 10.2 && one.high == 10.2 && one.confidence == 0);
}

static void small_samples_match_the_exact_tests(void **state) {
    (void)state;
    assert_test(
        ratio_between(before, after, true),
        (ratio_test){{1.0605819783957418, 0.996843758565803, 1.1129215819994067, 0.951171875}, 0.083984375});
    assert_test(ratio_between(before, after, false),
                (ratio_test){{1.0895543643486942, 0.9693877551020408, 1.1523809523809525, 0.9567429474550218},
                             0.07525601333650869});
    // Samples of two sizes cannot be paired.
    assert_near(ratio_between(before, (sample){new_times, 7}, true).p_value, 0.19323323735088443);
}

static void large_samples_match_on_both_sides_of_the_switch_to_the_normal_curve(void **state) {
    (void)state;
    double a[60], b[60];
    for (int i = 0; i < 60; i++) {
        a[i] = 10 + sin(i * 1.7);
        b[i] = 10.3 + cos(i * 2.3);
    }
    assert_near(ratio_between((sample){a, 50}, (sample){b, 50}, false).p_value, 0.024384232455503425);
    assert_near(ratio_between((sample){a, 50}, (sample){b, 50}, true).p_value, 0.04610038786489312);
    assert_test(ratio_between((sample){a, 60}, (sample){b, 60}, true),
                (ratio_test){{1.0338503003801172, 1.0040598957638514, 1.0636775065428508, 0.950222052567406},
                             0.0259549667397667});
    assert_test(ratio_between((sample){a, 60}, (sample){b, 60}, false),
                (ratio_test){{1.0300926807344915, 1.007119852401087, 1.0529631612754822, 0.9500470427264741},
                             0.013932955312510228});
}

static void zeros_and_single_runs_prove_nothing(void **state) {
    (void)state;
    const double zeros[10] = {0};
    for (int paired = 0; paired < 2; paired++) {
        ratio_test test = ratio_between((sample){zeros, 10}, (sample){zeros, 10}, paired);
        assert_true(test.p_value == 1 && test.ratio.value == 1);
        test = ratio_between((sample){zeros, 1}, (sample){new_times, 1}, paired);
        assert_true(test.p_value == 1 && test.ratio.confidence == 0 && isfinite(test.ratio.high));
    }
}

static void the_runs_asked_for_are_just_enough(void **state) {
    (void)state;
    double slow[20], quick[20];
    for (int i = 0; i < 20; i++) slow[i] = 2 * (quick[i] = 100 + i);
    for (int paired = 0; paired < 2; paired++)
        for (size_t comparisons = 1; comparisons < 1000; comparisons *= 3) {
            size_t runs = runs_for_significance(comparisons, paired);
            double needed = SIGNIFICANCE / (double)comparisons;
            assert_true(ratio_between((sample){quick, runs}, (sample){slow, runs}, paired).p_value <= needed);
            assert_true(ratio_between((sample){quick, runs - 1}, (sample){slow, runs - 1}, paired).p_value >
                        needed);
        }
}

static void holm_multiplies_by_the_comparisons_left_and_keeps_the_order(void **state) {
    (void)state;
    double p[] = {0.04, 0.01, 0.7, 0.011, 0.6};
    const double expected[] = {0.12, 0.05, 1, 0.05, 1};
    correct_p_values(p, 5);
    for (int i = 0; i < 5; i++) assert_near(p[i], expected[i]);
}

static void a_power_law_is_a_slope_of_logarithms(void **state) {
    (void)state;
    double exponent = 0;
    assert_true(
        power_law_exponent((double[]){0, 400, 1200, 3000}, (double[]){0.1, 0.5, 1.1, 3.2}, 4, &exponent));
    assert_near(exponent, 0.9146055929963393); // linregress
    assert_false(power_law_exponent((double[]){7, 7, 7}, (double[]){1, 2, 3}, 3, &exponent));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_interpolate_between_ranks),
        cmocka_unit_test(a_median_lies_between_two_of_the_values),
        cmocka_unit_test(small_samples_match_the_exact_tests),
        cmocka_unit_test(large_samples_match_on_both_sides_of_the_switch_to_the_normal_curve),
        cmocka_unit_test(zeros_and_single_runs_prove_nothing),
        cmocka_unit_test(the_runs_asked_for_are_just_enough),
        cmocka_unit_test(holm_multiplies_by_the_comparisons_left_and_keeps_the_order),
        cmocka_unit_test(a_power_law_is_a_slope_of_logarithms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
