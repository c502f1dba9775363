#include "reports/timing/budgets.h"

#include <math.h>
#include <stdlib.h>

#include "reports/statistics/wording.h"

/// A log has times to four decimals. Figures are judged as they are stored, so that what is shown decides.
static const double TICKS_PER_MS = 1e4;

budget_check budget_check_of(verdict_metric metric, const char *span, double value, double limit) {
    if (metric != METRIC_WORK) value = round(value * TICKS_PER_MS) / TICKS_PER_MS;
    return (budget_check){
        .holds = value <= limit, .metric = metric, .value = value, .limit = limit, .span = span};
}

/// The name of the shortest `measure{}` that holds a frame, or "".
static const char *span_around(const bench_result *result, uint32_t frame) {
    const bench_span *shortest = NULL;
    list_each (span, &result->spans)
        if (frame > span->first_frame && frame <= span->first_frame + span->counts.frames &&
            (!shortest || span->counts.frames < shortest->counts.frames))
            shortest = span;
    return shortest ? shortest->name : "";
}

static budget_check check_worst_frame(const bench_result *result, const bench_span *span, double limit_ms) {
    uint32_t frame = span->worst_frames.count ? span->worst_frames.items->frame : 0;
    const char *name = text_is_set(span->name) ? span->name : span_around(result, frame);
    budget_check check = budget_check_of(METRIC_MAX, name, span->quiet.frame_ms.max, limit_ms);
    check.frame = frame;
    return check;
}

/// Gives the reason if the logs cannot check the limit, and else NULL.
static const char *check_limit(pool *memory, bench_result *result, const bench_limit *limit) {
    const bench_span *span = bench_find_span(result, limit->span);
    if (!span || !span->counts.frames)
        return pool_format(memory, "its logs have no frame%s, so its budget was not checked",
                           word_span(memory, limit->span));
    if (limit->max_ms > 0) list_add(memory, &result->budgets, check_worst_frame(result, span, limit->max_ms));
    if (limit->p99_ms > 0)
        list_add(memory, &result->budgets,
                 budget_check_of(METRIC_P99, limit->span, span->quiet.frame_ms.p99, limit->p99_ms));
    if (!limit->work) return NULL;
    if (result->lacks_work) return "its logs have no column work, so its budget was not checked";
    list_add(memory, &result->budgets,
             budget_check_of(METRIC_WORK, limit->span, (double)span->counts.work, (double)limit->work));
    return NULL;
}

text_list budgets_judge(pool *memory, bench_result *result, double budget_ms) {
    text_list failures = {0};
    if (result->whole.counts.frames) result->fit = check_worst_frame(result, &result->whole, budget_ms);
    list_each (limit, &result->limits) {
        const char *obstacle = check_limit(memory, result, limit);
        if (obstacle) list_add(memory, &failures, obstacle);
    }
    list_each (check, &result->budgets)
        if (!check->holds) list_add(memory, &failures, budget_word(memory, check));
    return failures;
}

const budget_check *budgets_deciding(const bench_result *result) {
    const budget_check *furthest = NULL;
    list_each (check, &result->budgets)
        if (!check->holds && (!furthest || check->value / check->limit > furthest->value / furthest->limit))
            furthest = check;
    return furthest ? furthest : &result->fit;
}

const char *budget_word_value(pool *memory, const budget_check *check) {
    const char *usual = word_metric(memory, check->metric, check->value);
    bool agrees = (strtod(usual, NULL) <= check->limit) == check->holds;
    return agrees ? usual : pool_format(memory, "%.4f", check->value);
}

const char *budget_word_worst_frame(pool *memory, const bench_span *span, double budget_ms) {
    budget_check check = budget_check_of(METRIC_MAX, "", span->quiet.frame_ms.max, budget_ms);
    return budget_word_value(memory, &check);
}

const char *budget_word(pool *memory, const budget_check *check) {
    bool is_work = check->metric == METRIC_WORK;
    const char *figure =
        check->metric == METRIC_MAX ? "the worst frame" : verdict_metric_names[check->metric];
    return pool_format(memory, "%s%s is %s %s, %s its budget of %.15g%s", figure,
                       word_span(memory, check->span), budget_word_value(memory, check),
                       is_work ? "units" : "ms", check->holds ? "within" : "over", check->limit,
                       is_work ? "" : " ms");
}
