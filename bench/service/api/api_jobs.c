/// Submitting, listing, following and cancelling jobs.
#include <string.h>

#include "bench/process/clock.h"
#include "bench/service/api/api.h"
#include "bench/service/jobs/job_folder.h"
#include "bench/service/jobs/job_output.h"

enum { LONGEST_WAIT_S = 60, USUAL_JOBS_LISTED = 50, MOST_JOBS_LISTED = 500 };

static void reply_with_job(const api_call *call, http_status status, const job_record *job) {
    http_reply_json(call->request, status, &(json_format){"rubble.job", job_json.fields}, job);
}

/// A form on another site can send only other types, and a script there must ask first, and is refused.
static bool check_type(http_request *request) {
    static const char json[] = "application/json";
    const char *type = http_header(request, "Content-Type");
    return (type && strcspn(type, "; ") == strlen(json) && strncasecmp(type, json, strlen(json)) == 0) ||
           http_refuse(request, HTTP_WRONG_TYPE, "the Content-Type must be %s", json);
}

void api_submit(const api_call *call) {
    http_request *request = call->request;
    if (!check_type(request)) return;
    submission submitted;
    rbl_error error;
    if (!submission_read(call->memory, request->body, request->body_size, &submitted, &error) ||
        !call->service->def->check_arguments(call->memory, &submitted.request, &error)) {
        api_refuse(call, &error);
        return;
    }
    job_record job;
    bool is_new;
    if (queue_submit(call->service->jobs, call->memory, &submitted, request->body, &job, &is_new, &error)) {
        reply_with_job(call, is_new ? HTTP_CREATED : HTTP_OK, &job);
        http_add_header(request, "Location", pool_format(call->memory, "/v1/jobs/%ju", (uintmax_t)job.id));
    } else if (error.status == RBL_OVER_LIMIT) {
        http_refuse(request, HTTP_BUSY, "%s", error.message);
    } else {
        api_refuse(call, &error);
    }
}

void api_list_jobs(const api_call *call) {
    typedef struct {
        job_list jobs;
        bool more;
    } reply;
    static const json_type list_json = {.kind = JSON_LIST, .item = &job_json};
    static const json_field fields[] = {
        JSON_FIELD(reply, jobs, &list_json), JSON_FIELD(reply, more, &json_bool), {0}};

    int state = -1, command = -1;
    uint64_t before = INT64_MAX, limit = USUAL_JOBS_LISTED;
    if (!api_read_choice(call, "state", job_state_names, &state) ||
        !api_read_choice(call, "command", job_command_names, &command) ||
        !api_read_count(call, "before", 0, INT64_MAX, &before) ||
        !api_read_count(call, "limit", 1, MOST_JOBS_LISTED, &limit))
        return;
    job_filter filter = {state < 0 ? NULL : job_state_names[state],
                         command < 0 ? NULL : job_command_names[command], before, (uint32_t)limit + 1};
    transaction look = api_look(call);
    reply found = {.jobs = job_store_list(&look, &filter)};
    if (!api_end_look(call, &look)) return;
    found.more = found.jobs.count > limit;
    found.jobs.count -= found.more;
    list_each (job, &found.jobs) queue_add_progress(call->service->jobs, call->memory, job);
    http_reply_json(call->request, HTTP_OK, &(json_format){"rubble.jobs", fields}, &found);
}

/// Gives the job when it has ended, or as it is after `wait_s`.
static bool await_end(const api_call *call, double wait_s, job_record *job) {
    queue *jobs = call->service->jobs;
    for (double deadline_s = clock_seconds() + wait_s;;) {
        uint64_t seen = queue_news(jobs, 0);
        if (!api_find_job(call, job)) return false;
        if (job_has_ended(job->state) || !queue_wait(jobs, 0, seen, deadline_s)) break;
    }
    queue_add_progress(jobs, call->memory, job);
    return true;
}

void api_get_job(const api_call *call) {
    double wait_s = 0;
    job_record job;
    if (api_read_number(call, "wait", LONGEST_WAIT_S, &wait_s) && await_end(call, wait_s, &job))
        reply_with_job(call, HTTP_OK, &job);
}

void api_cancel(const api_call *call) {
    rbl_error error;
    job_record job;
    if (!queue_cancel(call->service->jobs, call->memory, call->id, &error)) {
        api_refuse(call, &error);
        return;
    }
    if (!await_end(call, LONGEST_WAIT_S, &job)) return;
    if (job.state == JOB_CANCELLED)
        reply_with_job(call, HTTP_OK, &job);
    else if (job_has_ended(job.state))
        http_refuse(call->request, HTTP_CONFLICT, "job %ju has already %s", (uintmax_t)job.id,
                    job_state_names[job.state]);
    else
        http_refuse(call->request, HTTP_BUSY, "job %ju has not stopped yet; try again", (uintmax_t)job.id);
}

/// The job is read before its output, so that if it has ended, all of that is there.
static bool read_output(const api_call *call, uint64_t from, uint64_t attempt, output_reply *reply) {
    if (!api_find_job(call, &reply->job)) return false;
    job_folder folder = job_folder_of(call->memory, call->service->data->path, call->id);
    const char *path = job_folder_output(call->memory, &folder, reply->job.attempt);
    bool is_same_attempt = attempt == UINT64_MAX || attempt == reply->job.attempt;
    rbl_error error;
    if (!job_output_read(call->memory, path, is_same_attempt ? from : 0, &reply->page, &error))
        return api_refuse(call, &error);
    reply->done = job_has_ended(reply->job.state) && !reply->page.has_more;
    return true;
}

static bool has_moved_on(const job_record *before, const job_record *now) {
    return before->state != now->state || before->ahead.value != now->ahead.value ||
           before->progress.fraction != now->progress.fraction ||
           !text_same(before->progress.label, now->progress.label);
}

void api_follow(const api_call *call) {
    uint64_t from = 0, attempt = UINT64_MAX;
    double wait_s = 0;
    if (!api_read_count(call, "from", 0, INT64_MAX, &from) ||
        !api_read_count(call, "attempt", 0, UINT32_MAX, &attempt) ||
        !api_read_number(call, "wait", LONGEST_WAIT_S, &wait_s))
        return;
    queue *jobs = call->service->jobs;
    output_reply reply;
    job_record first = {0};
    for (double deadline_s = clock_seconds() + wait_s;;) {
        uint64_t seen = queue_news(jobs, call->id);
        if (!read_output(call, from, attempt, &reply)) return;
        if (!first.id) first = reply.job;
        if (reply.done || reply.page.pieces.count || has_moved_on(&first, &reply.job) ||
            !queue_wait(jobs, call->id, seen, deadline_s))
            break;
    }
    http_reply_json(call->request, HTTP_OK, &output_reply_format, &reply);
}
