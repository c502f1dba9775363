/// Figures that sum up a sample, and tests between two. None assumes a shape for the noise, which on a busy
/// machine has a long tail. docs/reference/tools/benchmarks.md has the formulas.
#pragma once

#include <stdbool.h>
#include <stddef.h>

/// The chance of a false alarm that is put up with. Intervals aim at a confidence of 1 less this.
#define SIGNIFICANCE 0.05

/// Tests between two samples pass over the values after these.
#define MOST_RUNS 1000

/// Percentiles interpolate linearly between the two nearest values (R's type 7, and NumPy's default).
typedef struct {
    double mean, p50, p95, p99, max;
} distribution;

/// Of at least one value.
double percentile_of(const double *sorted, size_t count, double fraction);

/// Sorts the values. No values give all zeros.
distribution distribution_of(double *values, size_t count);

/// A figure with its confidence interval.
typedef struct {
    double value, low, high;
    /// The chance that such an interval holds the truth. Under what was asked if the sample is too small.
    double confidence;
} estimate;

typedef struct {
    const double *values;
    size_t count;
} sample;

/// The median, between two of the values: the interval of the sign test. No values give all zeros.
estimate median_of(sample values);

typedef struct {
    estimate ratio; ///< The Hodges-Lehmann estimate, on logarithms.
    double p_value; ///< Two-sided, for a ratio of 1.
} ratio_test;

/// How many times larger `after` is than `before`: by Wilcoxon's signed ranks if they are `paired`, value by
/// value, and else by Mann and Whitney's U. Neither may be empty. A time too short for a log to show counts
/// as half of the least that it can.
ratio_test ratio_between(sample before, sample after, bool paired);

/// The ratio of two figures that are shown beside it, in place of the value of `tested`, whose interval is
/// widened to hold it.
estimate ratio_as_shown(double before, double after, estimate tested);

/// The p-value of ratio_between where every value of one sample is above every value of the other.
double least_p_value(size_t before, size_t after, bool paired);

/// The fewest values a side with which ratio_between can be significant as one of so many comparisons.
size_t runs_for_significance(size_t comparisons, bool paired);

/// Holm's correction for making all these comparisons at once.
void correct_p_values(double *p_values, size_t count);

/// The least-squares slope of log y on log x. Points with a value not above 0 are passed over. False if
/// that leaves fewer than two different x.
bool power_law_exponent(const double *x, const double *y, size_t count, double *exponent);
