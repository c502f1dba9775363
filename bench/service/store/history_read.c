/// Reading the history, for the trends and for the verdict on a job.
#include <sys/param.h>

#include "bench/service/store/history.h"

enum { MOST_POINTS_READ = 50000 };

/// From a row that has the columns of a point and of its series.
static trend_verdict read_verdict(const sql_rows *row) {
    trend_verdict self = {
        .verdict = (verdict_kind)sql_choice_at(row, "verdict", verdict_names),
        .metric = (verdict_metric)sql_choice_at(row, "metric", verdict_metric_names),
        .scene = sql_text_at(row, "scene"),
        .span = sql_text_at(row, "span"),
        .old_value = sql_real_at(row, "old_value"),
        .new_value = sql_real_at(row, "new_value"),
        .ratio = sql_real_at(row, "ratio"),
        .since_job = sql_whole_at(row, "since_job"),
        .since_commit = sql_text_at(row, "since_revision"),
        .creep = sql_whole_at(row, "creep"),
    };
    pool *memory = row->within->memory;
    bench_result named = {
        .scene = self.scene, .preset = sql_text_at(row, "preset"), .variant = sql_text_at(row, "variant")};
    trend_complete(memory, bench_result_name(memory, &named), &self);
    return self;
}

void history_read_job(transaction *within, job_record *job) {
    sql_rows rows = sql_query(
        within,
        "SELECT points.*, scene, preset, variant FROM points JOIN series ON series.id = points.series"
        "  WHERE job = ? AND decides_job",
        SQL_VALUES(sql_whole(job->id)));
    while (sql_next(&rows)) job->trend = read_verdict(&rows);
    if (job->trend.regression)
        job->summary = pool_format(within->memory, "%s; %s", job->trend.summary, job->summary);
}
static history_point read_point(const sql_rows *row) {
    pool *memory = row->within->memory;
    history_point point = {
        .job = sql_whole_at(row, "job"),
        .commit = sql_text_at(row, "revision"),
        .label = sql_text_at(row, "label"),
        .time = sql_text_at(row, "time"),
        .runs = (uint32_t)sql_whole_at(row, "runs"),
        .value = sql_real_at(row, "value"),
        .low = sql_real_at(row, "low"),
        .high = sql_real_at(row, "high"),
        .trend = read_verdict(row),
        .remark = sql_text_at(row, "remark"),
        .outcome = sql_whole_at(row, "outcome"),
    };
    const char *report = sql_text_at(row, "report");
    if (*report)
        point.report = pool_format(memory, JOB_VIEW_PREFIX "%s/%s", sql_text_at(row, "view_key"),
                                   text_percent_escaped(memory, report, " ?#\\"));
    return point;
}

static history_series read_series(const sql_rows *row, verdict_metric metric, uint64_t limit) {
    history_series series = {sql_text_at(row, "project"), sql_text_at(row, "branch"),
                             sql_text_at(row, "scene"),   sql_text_at(row, "preset"),
                             sql_text_at(row, "variant"), .options = sql_text_at(row, "options")};
    sql_rows points = sql_query(
        row->within,
        "SELECT newest.*, scene, preset, variant, view_key, report FROM ("
        "  SELECT * FROM points WHERE series = ? AND metric = ? ORDER BY job DESC LIMIT ?"
        ") AS newest JOIN series ON series.id = newest.series LEFT JOIN jobs ON jobs.id = job ORDER BY job",
        SQL_VALUES(sql_whole(sql_whole_at(row, "id")), sql_text(verdict_metric_names[metric]),
                   sql_whole(limit)));
    while (sql_next(&points)) list_add(row->within->memory, &series.points, read_point(&points));
    return series;
}

/// The verdict that decides among the points of the newest job.
static void sum_up(history_trends *trends) {
    list_each (series, &trends->series) {
        if (!series->points.count) continue;
        const history_point *last = &series->points.items[series->points.count - 1];
        if (last->job < trends->latest_job ||
            (last->job == trends->latest_job && !trend_outranks(&last->trend, &trends->latest)))
            continue;
        trends->latest_job = last->job;
        trends->latest = last->trend;
    }
}

history_trends history_read(transaction *within, const history_filter *filter) {
    sql_rows rows = sql_query(
        within,
        "SELECT id, project, branch, scene, preset, variant, options, count(*) OVER () AS found FROM series"
        "  WHERE project = coalesce(?, project) AND branch = coalesce(?, branch)"
        "  AND scene = coalesce(?, scene) AND preset = coalesce(?, preset)"
        "  ORDER BY project, branch, scene, preset, variant, options",
        SQL_VALUES(sql_text(filter->project), sql_text(filter->branch), sql_text(filter->scene),
                   sql_text(filter->preset)));
    history_trends trends = {.metric = filter->metric};
    while (sql_next(&rows)) {
        uint64_t share = MOST_POINTS_READ / sql_whole_at(&rows, "found");
        list_add(within->memory, &trends.series,
                 read_series(&rows, filter->metric, MIN(filter->limit, share)));
    }
    sum_up(&trends);
    return trends;
}

static const json_field point_fields[] = {
    JSON_FIELD(history_point, job, &json_large_count),
    JSON_FIELD(history_point, commit, &json_text),
    JSON_FIELD(history_point, label, &json_text),
    JSON_FIELD(history_point, time, &json_text),
    JSON_FIELD(history_point, runs, &json_count),
    JSON_FIELD(history_point, value, &json_mean),
    JSON_FIELD(history_point, low, &json_mean),
    JSON_FIELD(history_point, high, &json_mean),
    JSON_INLINE(history_point, trend, &trend_verdict_json),
    JSON_FIELD(history_point, remark, &json_text),
    JSON_FIELD(history_point, outcome, &json_hash),
    JSON_OPTIONAL(history_point, report, &json_text),
    {0},
};
static const json_type point_json = JSON_RECORD_OF(history_point, point_fields);

static const json_field series_fields[] = {
    JSON_FIELD(history_series, project, &json_text),
    JSON_FIELD(history_series, branch, &json_text),
    JSON_FIELD(history_series, scene, &json_text),
    JSON_FIELD(history_series, preset, &json_text),
    JSON_FIELD(history_series, variant, &json_text),
    JSON_FIELD(history_series, options, &json_text),
    JSON_FIELD(history_series, points, JSON_LIST_OF(&point_json)),
    {0},
};
static const json_type series_json = JSON_RECORD_OF(history_series, series_fields);

static const json_field trends_fields[] = {
    JSON_FIELD(history_trends, metric, JSON_CHOICE_OF(verdict_metric_names)),
    JSON_OPTIONAL(history_trends, latest_job, &json_large_count),
    JSON_OPTIONAL(history_trends, latest, &trend_verdict_json),
    JSON_FIELD(history_trends, series, JSON_LIST_OF(&series_json)),
    {0},
};
const json_format history_trends_format = {"rubble.trends", trends_fields};
