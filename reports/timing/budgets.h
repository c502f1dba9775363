/// Holds figures against budgets: a scene's own, and the benchmark's for one frame.
#pragma once

#include "reports/timing/benchmark.h"

/// Sets the `fit` and `budgets` of a result whose spans are added up. Gives a sentence for each `budget{}`
/// that is broken, or that the logs cannot check.
text_list budgets_judge(pool *memory, bench_result *result, double budget_ms);

/// The check that decides whether a result fits: the broken `budget{}` that is furthest over, or else `fit`.
const budget_check *budgets_deciding(const bench_result *result);

/// `span` is the name of a `measure{}`, or empty.
budget_check budget_check_of(verdict_metric metric, const char *span, double value, double limit);

/// "work in blast is 50 units, over its budget of 49".
const char *budget_word(pool *memory, const budget_check *check);

/// A span's worst quiet frame, with the digits that it has in a check against `budget_ms`.
const char *budget_word_worst_frame(pool *memory, const bench_span *span, double budget_ms);

/// Only the value, with enough digits to tell it from a limit that it is over.
const char *budget_word_value(pool *memory, const budget_check *check);
