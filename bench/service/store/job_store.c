#include "bench/service/store/job_store.h"

#include <string.h>

#include "bench/process/clock.h"
#include "bench/service/store/history.h"

enum { MOST_CRASHES = 5 };

#define SELECT_JOBS                                                               \
    "SELECT *, CASE state WHEN 'queued' THEN (SELECT count(*) FROM jobs AS other" \
    "  WHERE other.state IN ('queued', 'running') AND other.id < jobs.id) END AS ahead FROM jobs "

uint64_t job_store_add(transaction *change, const job_request *request, const char *key, const char *body) {
    pool *memory = change->memory;
    uint64_t id = sql_run(change,
                          "INSERT INTO jobs (key, view_key, command, request, bytes, submitted)"
                          "VALUES (?, lower(hex(randomblob(16))), ?, ?, ?, ?) RETURNING id",
                          SQL_VALUES(sql_text(key), sql_text(job_command_names[request->command]),
                                     sql_text(json_as_line(memory, job_request_json.fields, request)),
                                     sql_whole(strlen(body)), sql_text(clock_date(memory))));
    sql_run(change, "INSERT INTO submissions VALUES (?, ?)", SQL_VALUES(sql_whole(id), sql_text(body)));
    return id;
}

uint64_t job_store_find_key(transaction *within, const char *key) {
    return sql_run(within, "SELECT id FROM jobs WHERE key = ?", SQL_VALUES(sql_text(key)));
}

uint64_t job_store_find_view_key(transaction *within, const char *view_key) {
    return sql_run(within, "SELECT id FROM jobs WHERE view_key = ? AND state = 'finished'",
                   SQL_VALUES(sql_text(view_key)));
}

uint64_t job_store_first_queued(transaction *within) {
    return sql_run(within, "SELECT min(id) FROM jobs WHERE state = 'queued'", NULL);
}

static job_record read_job(const sql_rows *row) {
    pool *memory = row->within->memory;
    job_record job = {
        .id = sql_whole_at(row, "id"),
        .state = (job_state)sql_choice_at(row, "state", job_state_names),
        .message = sql_text_at(row, "message"),
        .summary = sql_text_at(row, "summary"),
        .attempt = (uint32_t)sql_whole_at(row, "attempt"),
        .submitted = sql_text_at(row, "submitted"),
        .started = sql_text_at(row, "started"),
        .ended = sql_text_at(row, "ended"),
        .report = sql_text_at(row, "report"),
    };
    if (job.state == JOB_QUEUED) job.ahead = (known_count){(uint32_t)sql_whole_at(row, "ahead"), true};
    if (job_has_ended(job.state))
        job.exit_status = (known_count){(uint32_t)sql_whole_at(row, "exit_status"), true};
    if (job.state == JOB_FINISHED)
        job.view = pool_format(memory, JOB_VIEW_PREFIX "%s/", sql_text_at(row, "view_key"));
    rbl_error error;
    if (!json_read_line(memory, sql_text_at(row, "request"), job_request_json.fields, &job.request, &error))
        rbl_fail(&row->within->error, RBL_FAULT, "the record of job %ju: %s", (uintmax_t)job.id,
                 error.message);
    if (job.state == JOB_FINISHED && job.request.command == JOB_BENCH) history_read_job(row->within, &job);
    return job;
}

job_record job_store_get(transaction *within, uint64_t id) {
    sql_rows rows = sql_query(within, SELECT_JOBS "WHERE id = ?", SQL_VALUES(sql_whole(id)));
    job_record job = {0};
    while (sql_next(&rows)) job = read_job(&rows);
    return job;
}

job_list job_store_list(transaction *within, const job_filter *filter) {
    sql_rows rows =
        sql_query(within,
                  SELECT_JOBS "WHERE state = coalesce(?, state) AND command = coalesce(?, command)"
                              "  AND id < ? ORDER BY id DESC LIMIT ?",
                  SQL_VALUES(sql_text(filter->state), sql_text(filter->command), sql_whole(filter->before),
                             sql_whole(filter->limit)));
    job_list jobs = {0};
    while (sql_next(&rows)) list_add(within->memory, &jobs, read_job(&rows));
    return jobs;
}

uint32_t job_store_count(transaction *within, job_state state) {
    return (uint32_t)sql_run(within, "SELECT count(*) FROM jobs WHERE state = ?",
                             SQL_VALUES(sql_text(job_state_names[state])));
}

uint64_t job_store_queued_bytes(transaction *within) {
    return sql_run(within, "SELECT sum(bytes) FROM jobs WHERE state = 'queued'", NULL);
}

char *job_store_submission(transaction *within, uint64_t id) {
    sql_rows rows =
        sql_query(within, "SELECT body FROM submissions WHERE job = ?", SQL_VALUES(sql_whole(id)));
    return sql_next(&rows) ? sql_text_at(&rows, "body") : NULL;
}

text_list job_store_removed_files(transaction *within, uint64_t id) {
    sql_rows rows = sql_query(within, "SELECT path FROM removed_files WHERE job = ? ORDER BY path",
                              SQL_VALUES(sql_whole(id)));
    text_list paths = {0};
    while (sql_next(&rows)) list_add(within->memory, &paths, sql_text_at(&rows, "path"));
    return paths;
}

bool job_store_start(transaction *change, uint64_t id) {
    return sql_run(change,
                   "UPDATE jobs SET state = 'running', attempt = attempt + 1, started = ?"
                   "WHERE id = ? AND state = 'queued' RETURNING id",
                   SQL_VALUES(sql_text(clock_date(change->memory)), sql_whole(id)));
}

void job_store_requeue(transaction *change, uint64_t id) {
    sql_run(change, "UPDATE jobs SET state = 'queued', started = NULL WHERE id = ?",
            SQL_VALUES(sql_whole(id)));
}

void job_store_end(transaction *change, uint64_t id, const job_end *end) {
    sql_run(change,
            "UPDATE jobs SET state = ?, exit_status = ?, message = ?, summary = ?, report = ?, bytes = ?, "
            "ended = ?"
            "WHERE id = ?",
            SQL_VALUES(sql_text(job_state_names[end->state]), sql_whole(end->exit_status),
                       sql_text(end->message), sql_text(end->summary), sql_text(end->report),
                       sql_whole(end->kept_bytes), sql_text(clock_date(change->memory)), sql_whole(id)));
    sql_run(change, "DELETE FROM submissions WHERE job = ?", SQL_VALUES(sql_whole(id)));
    list_each (path, &end->removed)
        sql_run(change, "INSERT INTO removed_files VALUES (?, ?)",
                SQL_VALUES(sql_whole(id), sql_text(*path)));
}

static job_ids read_ids(sql_rows rows) {
    job_ids ids = {0};
    while (sql_next(&rows)) list_add(rows.within->memory, &ids, sql_whole_at(&rows, "id"));
    return ids;
}

void job_store_recover(transaction *change) {
    sql_run(change,
            "UPDATE jobs SET state = 'queued', started = NULL, crashes = crashes + 1 WHERE state = 'running'",
            NULL);
    job_ids suspects =
        read_ids(sql_query(change, "SELECT id FROM jobs WHERE state = 'queued' AND crashes >= ?",
                           SQL_VALUES(sql_whole(MOST_CRASHES))));
    job_end end =
        job_failure(RBL_FAULT, pool_format(change->memory, "the server died %d times while it ran this job",
                                           MOST_CRASHES));
    list_each (id, &suspects) job_store_end(change, *id, &end);
}

job_ids job_store_drop_oldest(transaction *change, const service_limits *limits, uint64_t spared) {
    return read_ids(sql_query(change,
                              "DELETE FROM jobs WHERE id != ?1 AND id IN (SELECT id FROM ("
                              "  SELECT id, count(*) OVER newer AS jobs, sum(bytes) OVER newer AS total FROM "
                              "jobs WHERE ended IS NOT NULL"
                              "  WINDOW newer AS (ORDER BY id = ?1 DESC, ended DESC, id DESC)) WHERE jobs > "
                              "?2 OR total > ?3) RETURNING id",
                              SQL_VALUES(sql_whole(spared), sql_whole(limits->kept_jobs),
                                         sql_whole(bytes_in_mb(limits->kept_mb)))));
}
