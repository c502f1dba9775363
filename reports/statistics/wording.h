/// Figures and verdicts in words, the same on the terminal and in the pages.
#pragma once

#include "reports/statistics/verdicts.h"

/// By verdict_metric: "Mean milliseconds a frame".
extern const char *const metric_wording[];

/// Three digits, or as many as a time in milliseconds has before its point.
const char *word_ms(pool *memory, double ms);

/// "0.62", with two or three digits.
const char *word_ratio(pool *memory, double ratio);

/// 1.1 gives "+10.0%".
const char *word_change(pool *memory, double ratio);

/// A whole number of work units, or else as word_ms.
const char *word_metric(pool *memory, verdict_metric metric, double value);

/// "slower", or "slower, accepted".
const char *word_verdict(pool *memory, const verdict_entry *entry);

/// " in blast" for a `measure{}`, and nothing for the whole scene.
const char *word_span(pool *memory, const char *span);

/// "1 slower, 4 unchanged".
const char *word_totals(pool *memory, const verdict_record *record);
