/// Adding to the history.
///
/// A result is judged beside two earlier ones. The last finds a step. The anchor, which stays where it is
/// until a verdict moves it, finds a creep of steps that are each too small.
#include "bench/service/store/history.h"

#include <math.h>
#include <string.h>

#include "reports/statistics/bench_differences.h"
#include "rubble/settings.h"

enum { MOST_SERIES = 10000 };

/// An earlier result of a series. All zeros is none.
typedef struct {
    uint64_t job;
    const char *commit;
    bench_record alone;
} landmark;

/// What the comparison with a landmark shows.
typedef struct {
    landmark beside;
    verdict_entry whole; ///< The entry of the whole scene.
    trend_verdict trend; ///< Of the entry that decides, which may be a span's.
    const char *remark;  ///< Of that entry.
    bool is_outdated;    ///< Some span has changed, come or gone, so the landmark no longer stands for the
                         ///< result.
} comparison;

/// A result on its way into its series.
typedef struct {
    uint64_t series;
    bench_record alone; ///< The job's record with this result only.
    const char *text;   ///< That record as JSON, or NULL if it has no runs to judge others by.
    landmark last;
} arrival;
typedef LIST(arrival) arrival_list;

static const char *or_empty(const char *text) { return text ? text : ""; }

/// A record that cannot be read is none, so the series starts anew.
static landmark read_landmark(sql_rows rows) {
    landmark found = {0};
    while (sql_next(&rows)) {
        found = (landmark){sql_whole_at(&rows, "job"), .commit = sql_text_at(&rows, "revision")};
        if (!json_read_line(rows.within->memory, sql_text_at(&rows, "record"), bench_format.fields,
                            &found.alone, &(rbl_error){0}))
            found = (landmark){0};
    }
    return found;
}

/// Finds or starts the series, and makes the result its last if it has runs.
static arrival join_series(transaction *change, const job_record *job, const bench_record *record,
                           bench_result *result) {
    pool *memory = change->memory;
    arrival self = {.alone = {.setting = record->setting, .results = {result, 1, 1}}};
    self.series = sql_run(
        change,
        "INSERT INTO series (project, branch, scene, preset, variant, options, last_job)"
        "  VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET last_job = excluded.last_job RETURNING id",
        SQL_VALUES(sql_text(job->request.project), sql_text(job->request.branch), sql_text(result->scene),
                   sql_text(result->preset), sql_text(or_empty(result->variant)),
                   sql_text(bench_word_options(memory, &record->setting)), sql_whole(job->id)));
    self.last = read_landmark(sql_query(change,
                                        "SELECT reference_job AS job, reference_revision AS revision, "
                                        "reference AS record FROM series WHERE id = ?",
                                        SQL_VALUES(sql_whole(self.series))));
    if (!result->whole.runs.count) return self;
    self.text = json_as_line(memory, bench_format.fields, &self.alone);
    sql_run(change, "UPDATE series SET reference = ?, reference_job = ?, reference_revision = ? WHERE id = ?",
            SQL_VALUES(sql_text(self.text), sql_whole(job->id), sql_text(job->request.commit),
                       sql_whole(self.series)));
    return self;
}

static void weigh_entry(comparison *self, const verdict_entry *entry, verdict_metric metric) {
    trend_verdict trend = {
        entry->verdict,     metric,           entry->scene,
        entry->span,        entry->old_value, entry->new_value,
        entry->ratio.value, self->beside.job, .since_commit = or_empty(self->beside.commit)};
    self->is_outdated |= entry->verdict != VERDICT_UNCHANGED && entry->verdict != VERDICT_INCONCLUSIVE;
    if (!*entry->span)
        self->whole = *entry;
    else if (!trend_outranks(&trend, &self->trend))
        return;
    self->trend = trend;
    self->remark = entry->verdict == VERDICT_GONE ? "the span is no longer timed" : entry->remark;
}

/// Completes a comparison for each result. They are judged together, as `rubble compare` does it, so that
/// many scenes raise no more false alarms than one.
static void compare_all(pool *memory, const bench_record *record, verdict_metric metric, comparison *all) {
    bench_record earlier = {0};
    for (size_t i = 0; i < record->results.count; i++)
        list_each (old, &all[i].beside.alone.results) list_add(memory, &earlier.results, *old);
    verdict_rules rules = {.metric = metric, .threshold_percent = DEFAULT_THRESHOLD_PERCENT};
    verdict_record verdicts = verdicts_between(memory, &earlier, record, &rules, false);
    size_t begun = 0; // The entry of a whole scene comes first, and those of its spans follow it.
    list_each (entry, &verdicts.entries) {
        begun += !*entry->span;
        if (begun <= record->results.count) weigh_entry(&all[begun - 1], entry, metric);
    }
}

static const char *word_remark(pool *memory, const arrival *self, const comparison *found) {
    text_list remarks = {0}, differences = {0};
    if (*found->remark) list_add(memory, &remarks, found->remark);
    if (found->beside.job) differences = bench_differences(memory, &found->beside.alone, &self->alone);
    list_each (difference, &differences) list_add(memory, &remarks, *difference);
    return text_join(memory, &remarks, "; ");
}

static void add_point(transaction *change, const job_record *job, const arrival *self,
                      const comparison *found) {
    const bench_result *result = self->alone.results.items;
    const trend_verdict *trend = &found->trend;
    sample runs = verdict_sample(change->memory, &result->whole, trend->metric);
    double value = found->whole.new_value, low = value, high = value;
    for (size_t i = 0; i < runs.count; i++)
        low = fmin(low, runs.values[i]), high = fmax(high, runs.values[i]);
    sql_value series = sql_whole(self->series), metric = sql_text(verdict_metric_names[trend->metric]);
    sql_run(
        change,
        "INSERT OR REPLACE INTO points (series, metric, job, revision, label, time, runs, value, low, high,"
        "  verdict, ratio, remark, outcome, span, old_value, new_value, since_job, since_revision, creep)"
        "  VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        SQL_VALUES(series, metric, sql_whole(job->id), sql_text(job->request.commit),
                   sql_text(job->request.label), sql_text(job->started), sql_whole(found->whole.new_runs),
                   sql_real(value), sql_real(low), sql_real(high), sql_text(verdict_names[trend->verdict]),
                   sql_real(trend->ratio), sql_text(word_remark(change->memory, self, found)),
                   sql_whole(result->hash.outcome), sql_text(trend->span), sql_real(trend->old_value),
                   sql_real(trend->new_value), sql_whole(trend->since_job), sql_text(trend->since_commit),
                   sql_whole(trend->creep)));
    sql_run(change,
            "DELETE FROM points WHERE series = ?1 AND metric = ?2 AND job <= ("
            "  SELECT job FROM points WHERE series = ?1 AND metric = ?2 ORDER BY job DESC LIMIT 1 OFFSET ?3)",
            SQL_VALUES(series, metric, sql_whole(HISTORY_MOST_POINTS)));
}

/// The point whose verdict stands for a whole job. All zeros is none.
typedef struct {
    uint64_t series;
    trend_verdict trend;
} decider;

/// Adds each result's point for one metric.
static decider add_points(transaction *change, const job_record *job, const bench_record *record,
                          const arrival_list *arrivals, verdict_metric metric) {
    pool *memory = change->memory;
    sql_value name = sql_text(verdict_metric_names[metric]);
    comparison *steps = pool_take(memory, arrivals->count * sizeof *steps),
               *creeps = pool_take(memory, arrivals->count * sizeof *creeps);
    for (size_t i = 0; i < arrivals->count; i++) {
        steps[i].beside = arrivals->items[i].last;
        creeps[i].beside =
            read_landmark(sql_query(change, "SELECT * FROM anchors WHERE series = ? AND metric = ?",
                                    SQL_VALUES(sql_whole(arrivals->items[i].series), name)));
    }
    compare_all(memory, record, metric, steps);
    compare_all(memory, record, metric, creeps);

    decider gravest = {0};
    for (size_t i = 0; i < arrivals->count; i++) {
        const arrival *each = &arrivals->items[i];
        bool has_crept =
            creeps[i].trend.verdict == VERDICT_SLOWER && steps[i].trend.verdict != VERDICT_SLOWER;
        comparison *found = has_crept ? &creeps[i] : &steps[i];
        found->trend.creep = has_crept;
        trend_complete(memory, found->whole.name, &found->trend);
        add_point(change, job, each, found);
        if (each->text && (found->trend.regression || creeps[i].is_outdated))
            sql_run(change, "INSERT OR REPLACE INTO anchors VALUES (?, ?, ?, ?, ?)",
                    SQL_VALUES(sql_whole(each->series), name, sql_whole(job->id),
                               sql_text(job->request.commit), sql_text(each->text)));
        if (!gravest.series || trend_outranks(&found->trend, &gravest.trend))
            gravest = (decider){each->series, found->trend};
    }
    return gravest;
}

static bool names_presets(const job_request *request) {
    list_each (word, &request->arguments)
        if (text_same(*word, "--preset") || strncmp(*word, "--preset=", strlen("--preset=")) == 0)
            return true;
    return false;
}

/// A scene that does not load cannot say which presets it has, so its one result is under the default.
static bool stands_for_all_presets(const bench_record *record, const bench_result *result) {
    if (result->status != RUN_ERROR || !text_same(result->preset, RBL_DEFAULT_PRESET)) return false;
    list_each (other, &record->results)
        if (text_same(other->scene, result->scene) && !text_same(other->preset, result->preset)) return false;
    return true;
}

/// Those of the newest job that had the result's scene.
static text_list last_presets(transaction *change, const job_record *job, const bench_record *record,
                              const bench_result *result) {
    sql_rows rows =
        sql_query(change,
                  "SELECT preset FROM (SELECT preset, last_job, max(last_job) OVER () AS newest FROM series"
                  "  WHERE project = ? AND branch = ? AND scene = ? AND variant = ? AND options = ?"
                  ") WHERE last_job = newest",
                  SQL_VALUES(sql_text(job->request.project), sql_text(job->request.branch),
                             sql_text(result->scene), sql_text(or_empty(result->variant)),
                             sql_text(bench_word_options(change->memory, &record->setting))));
    text_list presets = {0};
    while (sql_next(&rows)) list_add(change->memory, &presets, sql_text_at(&rows, "preset"));
    return presets;
}

/// The record, with each scene that did not load broken under the presets that it last had.
static bench_record spread_failures(transaction *change, const job_record *job, const bench_record *record) {
    if (names_presets(&job->request)) return *record;
    bench_record spread = *record;
    memset(&spread.results, 0, sizeof spread.results);
    list_each (result, &record->results) {
        text_list presets = {0};
        if (stands_for_all_presets(record, result)) presets = last_presets(change, job, record, result);
        if (!presets.count) list_add(change->memory, &presets, result->preset);
        list_each (preset, &presets) {
            bench_result copy = *result;
            copy.preset = *preset;
            list_add(change->memory, &spread.results, copy);
        }
    }
    return spread;
}

void history_add(transaction *change, const job_record *job, const bench_record *record) {
    pool *memory = change->memory;
    const bench_record spread = spread_failures(change, job, record);
    arrival_list arrivals = {0};
    list_each (result, &spread.results)
        list_add(memory, &arrivals, join_series(change, job, &spread, result));

    // A job goes by the mean, as `rubble compare` does. Work has no noise, so it can add no false alarm to
    // that.
    decider chosen = {0};
    for (verdict_metric metric = 0; verdict_metric_names[metric]; metric++) {
        decider gravest = add_points(change, job, &spread, &arrivals, metric);
        if (metric == METRIC_MEAN ||
            (metric == METRIC_WORK && gravest.trend.regression && !chosen.trend.regression))
            chosen = gravest;
    }
    sql_run(change, "UPDATE points SET decides_job = 1 WHERE series = ? AND metric = ? AND job = ?",
            SQL_VALUES(sql_whole(chosen.series), sql_text(verdict_metric_names[chosen.trend.metric]),
                       sql_whole(job->id)));
    sql_run(change,
            "DELETE FROM series WHERE id IN (SELECT id FROM series ORDER BY last_job DESC LIMIT -1 OFFSET ?)",
            SQL_VALUES(sql_whole(MOST_SERIES)));
}
