#include "reports/statistics/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reports/io/pool.h"

/// Past this many values the normal curve stands in for the exact chances.
enum { LARGEST_EXACT_SAMPLE = 50 };

static const double LEAST_TIME_MS = 0.00005;

static int compare_values(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

double percentile_of(const double *sorted, size_t count, double fraction) {
    double rank = fraction * (double)(count - 1);
    size_t below = (size_t)rank, above = below + 1 < count ? below + 1 : below;
    return sorted[below] + (rank - (double)below) * (sorted[above] - sorted[below]);
}

distribution distribution_of(double *values, size_t count) {
    if (count == 0) return (distribution){0};
    qsort(values, count, sizeof *values, compare_values);
    double sum = 0;
    for (size_t i = 0; i < count; i++) sum += values[i];
    return (distribution){
        .mean = sum / (double)count,
        .p50 = percentile_of(values, count, 0.5),
        .p95 = percentile_of(values, count, 0.95),
        .p99 = percentile_of(values, count, 0.99),
        .max = values[count - 1],
    };
}

// The three tests here are one. Each makes a list of terms from its values: the values themselves, the means
// of every two, or every difference between two samples. The terms' median is the estimate. How many of them
// lie below the truth is the test's statistic, and its chances do not depend on the shape of the noise.

typedef enum { TEST_SIGN, TEST_SIGNED_RANK, TEST_RANK_SUM } test_kind;

/// The chances of each count of terms below the truth.
typedef struct {
    size_t terms;
    double variance;
    double *at_most; ///< Cumulative, up to half of the terms. NULL for a large sample.
} chances;

/// The ways to get each count are the coefficients of a product of n polynomials in q, for i from 1 to n:
/// (1 + q), (1 + q^i), or (1 - q^(m + i)) / (1 - q^i).
static double *exact_chances(pool *memory, test_kind kind, size_t n, size_t m, size_t highest) {
    double *ways = pool_take(memory, (highest + 1) * sizeof *ways), all_ways = 1;
    ways[0] = 1;
    for (size_t i = 1; i <= n; i++) {
        size_t power = kind == TEST_SIGN ? 1 : kind == TEST_SIGNED_RANK ? i : m + i;
        for (size_t k = highest; k >= power; k--)
            ways[k] += kind == TEST_RANK_SUM ? -ways[k - power] : ways[k - power];
        for (size_t k = i; kind == TEST_RANK_SUM && k <= highest; k++) ways[k] += ways[k - i];
        all_ways *= kind == TEST_RANK_SUM ? (double)(m + i) / (double)i : 2;
    }
    for (size_t k = 0; k <= highest; k++) ways[k] = ways[k] / all_ways + (k ? ways[k - 1] : 0);
    return ways;
}

/// `m` is the size of the second sample of a rank sum.
static chances chances_of(pool *memory, test_kind kind, size_t n, size_t m) {
    chances self = {.terms = kind == TEST_SIGN ? n : kind == TEST_SIGNED_RANK ? n * (n + 1) / 2 : n * m};
    size_t twelfths = kind == TEST_SIGN ? 3 : kind == TEST_SIGNED_RANK ? 2 * n + 1 : n + m + 1;
    self.variance = (double)self.terms * (double)twelfths / 12;
    if (n <= LARGEST_EXACT_SAMPLE && m <= LARGEST_EXACT_SAMPLE)
        self.at_most = exact_chances(memory, kind, n, m, self.terms / 2);
    return self;
}

/// The chance that no more than `count` terms lie on one side of the truth or the other.
static double tail_chance(const chances *self, size_t count) {
    if (2 * count + 1 >= self->terms) return 1;
    if (self->at_most) return 2 * self->at_most[count];
    return erfc(((double)self->terms / 2 - (double)count - 0.5) / sqrt(2 * self->variance));
}

/// Sorts the terms.
static estimate estimate_from(const chances *odds, double *terms) {
    size_t outside = 0;
    while (tail_chance(odds, outside + 1) <= SIGNIFICANCE) outside++;
    double median = distribution_of(terms, odds->terms).p50;
    return (estimate){median, terms[outside], terms[odds->terms - 1 - outside],
                      1 - tail_chance(odds, outside)};
}

estimate median_of(sample values) {
    if (values.count == 0) return (estimate){0};
    pool scratch = {0};
    chances odds = chances_of(&scratch, TEST_SIGN, values.count, 0);
    size_t size = values.count * sizeof(double);
    estimate median = estimate_from(&odds, memcpy(pool_take(&scratch, size), values.values, size));
    pool_free(&scratch);
    return median;
}

static sample logarithms(pool *memory, sample times) {
    size_t count = times.count < MOST_RUNS ? times.count : MOST_RUNS;
    double *values = pool_take(memory, count * sizeof *values);
    for (size_t i = 0; i < count; i++) values[i] = log(fmax(times.values[i], LEAST_TIME_MS));
    return (sample){values, count};
}

/// A term of zero counts half to each side.
static double p_value_of(const chances *odds, const double *terms) {
    size_t halves_below = 0;
    for (size_t i = 0; i < odds->terms; i++) halves_below += terms[i] < 0 ? 2 : terms[i] == 0;
    size_t halves = halves_below < odds->terms ? halves_below : 2 * odds->terms - halves_below;
    return tail_chance(odds, (halves + 1) / 2);
}

ratio_test ratio_between(sample before, sample after, bool paired) {
    pool scratch = {0};
    paired &= before.count == after.count;
    sample a = logarithms(&scratch, before), b = logarithms(&scratch, after);
    chances odds = chances_of(&scratch, paired ? TEST_SIGNED_RANK : TEST_RANK_SUM, a.count, b.count);
    double *terms = pool_take(&scratch, odds.terms * sizeof *terms), *next = terms;
    for (size_t i = 0; i < a.count; i++)
        for (size_t j = paired ? i : 0; j < b.count; j++)
            *next++ = paired ? ((b.values[i] - a.values[i]) + (b.values[j] - a.values[j])) / 2
                             : b.values[j] - a.values[i];
    estimate shift = estimate_from(&odds, terms);
    ratio_test test = {{exp(shift.value), exp(shift.low), exp(shift.high), shift.confidence},
                       p_value_of(&odds, terms)};
    pool_free(&scratch);
    return test;
}

estimate ratio_as_shown(double before, double after, estimate tested) {
    double ratio = after / before;
    return (estimate){ratio, fmin(tested.low, ratio), fmax(tested.high, ratio), tested.confidence};
}

double least_p_value(size_t before, size_t after, bool paired) {
    // Of all the ways in which the runs can fall, two are the most one-sided.
    double ways = 1;
    for (size_t i = 1; i <= before; i++)
        ways *= paired && before == after ? 2 : (double)(after + i) / (double)i;
    return fmin(1, 2 / ways);
}

size_t runs_for_significance(size_t comparisons, bool paired) {
    size_t runs = 1;
    while (least_p_value(runs, runs, paired) * (double)comparisons > SIGNIFICANCE) runs++;
    return runs;
}

static int compare_pointed_values(const void *first, const void *second) {
    return compare_values(*(double *const *)first, *(double *const *)second);
}

void correct_p_values(double *p_values, size_t count) {
    pool scratch = {0};
    double **rising = pool_take(&scratch, count * sizeof *rising), highest = 0;
    for (size_t i = 0; i < count; i++) rising[i] = &p_values[i];
    qsort(rising, count, sizeof *rising, compare_pointed_values);
    for (size_t i = 0; i < count; i++)
        *rising[i] = highest = fmin(1, fmax(highest, *rising[i] * (double)(count - i)));
    pool_free(&scratch);
}

bool power_law_exponent(const double *x, const double *y, size_t count, double *exponent) {
    double points = 0, mean_x = 0, mean_y = 0, xx = 0, xy = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(x[i] > 0 && y[i] > 0)) continue;
        double from_mean = log(x[i]) - mean_x; // Welford's update.
        mean_x += from_mean / ++points;
        mean_y += (log(y[i]) - mean_y) / points;
        xx += from_mean * (log(x[i]) - mean_x);
        xy += from_mean * (log(y[i]) - mean_y);
    }
    if (xx > 0) *exponent = xy / xx;
    return xx > 0;
}
