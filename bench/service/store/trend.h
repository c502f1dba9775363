/// The verdict on a point of the history, with the figure and the span that decided it.
#pragma once

#include "reports/io/json.h"
#include "reports/statistics/verdicts.h"

typedef struct {
    verdict_kind verdict;
    verdict_metric metric;
    const char *scene;
    const char *span;            ///< That decided it. Empty for the whole scene.
    double old_value, new_value; ///< Medians of the metric in that span.
    double ratio;                ///< New over old, or 0.
    uint64_t since_job;          ///< Whose figure the old one is, or 0.
    const char *since_commit;
    bool creep;          ///< It is slower than an older point, though no single step since that one was.
    bool regression;     ///< `rubble compare` would fail it.
    const char *summary; ///< All of that in a line. NULL where there is no verdict.
} trend_verdict;

extern const json_type trend_verdict_json;

/// Sets `regression` and `summary` from the rest. `name` is the result's, such as "hut/high".
void trend_complete(pool *memory, const char *name, trend_verdict *self);

/// Whether `a` decides rather than `b`, as it would in `rubble compare`.
bool trend_outranks(const trend_verdict *a, const trend_verdict *b);
