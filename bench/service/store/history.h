/// The history of benchmarks: a series for each scene and preset, with a point for each job that timed it.
#pragma once

#include "bench/service/jobs/job.h"
#include "bench/service/store/database.h"
#include "reports/timing/benchmark.h"

enum { HISTORY_MOST_POINTS = 1000 }; ///< In a series. Older ones are dropped.

/// Adds a point to the series of each result, judged beside the series' last point that has runs and,
/// to find a creep, beside an older one.
void history_add(transaction *change, const job_record *job, const bench_record *record);

/// Sets the `trend` of a finished bench job, and leads its summary with it if it is a regression.
void history_read_job(transaction *within, job_record *job);

typedef struct {
    uint64_t job;
    const char *commit, *label, *time;
    uint32_t runs;
    double value, low, high; ///< The median, least and most of the runs, over the whole scene.
    trend_verdict trend;
    const char *remark;
    uint64_t outcome;
    const char *report; ///< Its address, while the job is kept.
} history_point;

typedef struct {
    const char *project, *branch, *scene, *preset, *variant, *options;
    LIST(history_point) points; ///< Oldest first.
} history_series;

typedef struct {
    verdict_metric metric;
    uint64_t latest_job;  ///< The newest with a point in these series, or 0.
    trend_verdict latest; ///< The gravest of its points.
    LIST(history_series) series;
} history_trends;

extern const json_format history_trends_format;

typedef struct {
    const char *project, *branch, *scene, *preset; ///< NULL is any.
    verdict_metric metric;
    uint32_t limit; ///< The newest points of each series. Very many series get fewer.
} history_filter;

history_trends history_read(transaction *within, const history_filter *filter);
