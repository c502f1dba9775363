#include "bench/service/client/remote.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "bench/process/machine.h"
#include "bench/service/client/remote_fetch.h"
#include "bench/service/client/remote_submission.h"
#include "bench/service/http_status.h"
#include "bench/service/jobs/job_output.h"
#include "bench/service/token.h"

enum { WAIT_S = 20, STATUS_BAD_INPUT = 2, STATUS_FAULT = 3 };

typedef struct {
    const char *rubble;
    service_limits limits;
} service;

static const json_field service_fields[] = {
    JSON_FIELD(service, rubble, &json_text), JSON_FIELD(service, limits, &service_limits_json), {0}};

typedef struct {
    pool *memory;
    const remote_def *def;
    workspace place;
    remote_api api;
    remote_inputs inputs;
    job_record
        job;       ///< As it was submitted, but for `attempt` and `ahead`, which are the last that were told.
    uint64_t from; ///< In its output.
    const char *stage; ///< The label of the progress on show.
    bool is_open;      ///< It is queued or running.
} client;

#define notify(self, ...) (self)->place.observer->notice(pool_format((self)->memory, __VA_ARGS__))

static const char *url_of(const client *self) { return remote_http_url(self->api.http); }

/// The first request is not tried again: a server that is not there from the start is more likely misspelt.
static bool submit(client *self, rbl_error *error) {
    service server = {0};
    if (!remote_api_ask(&self->api, self->memory, "/v1", NULL, service_fields, &server, error)) return false;
    self->api.retry_s = self->def->remote->retry_s;
    if (strcmp(server.rubble, RBL_VERSION) != 0)
        notify(self, "%s runs rubble %s, and this is " RBL_VERSION ": results may differ", url_of(self),
               server.rubble);
    if (!remote_gather(&self->place, self->def, &self->inputs, error)) return false;

    pool scratch = {0};
    const char *body = remote_submission(&scratch, self->def, &self->inputs.tree, server.limits, error);
    self->is_open = body && remote_api_ask(&self->api, self->memory, "/v1/jobs", body, job_json.fields,
                                           &self->job, error);
    self->job.ahead.value = 0;
    pool_free(&scratch);
    return self->is_open;
}

/// Each stage has a bar, and an estimate, of its own.
static void show_stage(client *self, job_progress stage) {
    const observer *watcher = self->place.observer;
    if (!text_same(stage.label, self->stage)) {
        watcher->progress(NULL, 1);
        self->stage = text_is_set(stage.label) ? pool_copy(self->memory, stage.label) : NULL;
    }
    if (self->stage) watcher->progress(self->stage, fmin(fmax(stage.fraction, 0), 1));
}

static void show_news(client *self, const output_reply *news) {
    const job_record *job = &news->job;
    if (job->attempt > self->job.attempt && job->attempt > 1)
        notify(self, "the server was restarted, so job %" PRIu64 " starts again", job->id);
    if (job->ahead.value && job->ahead.value != self->job.ahead.value)
        notify(self, "job %" PRIu64 " is queued behind %s", job->id,
               text_count(self->memory, job->ahead.value, "other"));
    list_each (each, &news->page.pieces)
        self->def->on_output(self->def->context, each->stream == STREAM_STDERR ? stderr : stdout, each->text);
    show_stage(self, job->progress);
    self->job.attempt = job->attempt;
    self->job.ahead.value = job->ahead.value;
    self->from = news->page.next;
}

static bool end_job(client *self, const job_record *job, remote_result *result, rbl_error *error) {
    self->is_open = false;
    result->exit_status = job->exit_status.value < STATUS_FAULT ? (int)job->exit_status.value : STATUS_FAULT;
    result->page = pool_format(self->memory, "%s/#job=%" PRIu64, url_of(self), job->id);
    result->trend = job->trend.summary ? pool_copy(self->memory, job->trend.summary) : NULL;
    result->is_regression = job->trend.regression;
    if (job->state == JOB_FINISHED) return true;
    if (job->state == JOB_CANCELLED)
        return rbl_fail(error, RBL_FAULT, "job %" PRIu64 " was cancelled on %s", job->id, url_of(self));
    return rbl_fail(error, result->exit_status == STATUS_BAD_INPUT ? RBL_OVER_LIMIT : RBL_FAULT,
                    "job %" PRIu64 " was stopped: %s", job->id,
                    text_is_set(job->message) ? job->message : "no reason was given");
}

static bool follow_once(client *self, pool *scratch, remote_result *result, rbl_error *error) {
    const char *path = pool_format(scratch, "/v1/jobs/%" PRIu64 "/output?from=%" PRIu64 "&attempt=%u&wait=%d",
                                   self->job.id, self->from, self->job.attempt, WAIT_S);
    output_reply news = {0};
    if (!remote_api_ask(&self->api, scratch, path, NULL, output_reply_format.fields, &news, error))
        return false;
    if (strcmp(news.job.submitted, self->job.submitted) != 0) {
        self->is_open = false;
        return rbl_fail(error, RBL_FAULT, "%s has lost job %" PRIu64 "; was it restarted with other --data?",
                        url_of(self), self->job.id);
    }
    show_news(self, &news);
    return !news.done || end_job(self, &news.job, result, error);
}

static bool follow(client *self, remote_result *result, rbl_error *error) {
    bool ok = true;
    while (ok && self->is_open) {
        pool scratch = {0};
        ok = follow_once(self, &scratch, result, error);
        pool_free(&scratch);
    }
    show_stage(self, (job_progress){0});
    return ok;
}

/// Nobody is left to fetch its files, and it holds up the queue.
static void cancel(client *self) {
    remote_request request = {pool_format(self->memory, "/v1/jobs/%" PRIu64 "/cancel", self->job.id),
                              .body = ""};
    remote_reply reply = {0};
    remote_http_ask(self->api.http, self->memory, &request, &reply, &(rbl_error){0});
    if (reply.status == HTTP_OK)
        notify(self, "cancelled job %" PRIu64 " on %s", self->job.id, url_of(self));
    else if (reply.status != HTTP_CONFLICT) // A conflict means that it has ended already.
        notify(self, "could not cancel job %" PRIu64 ", which may yet run: see %s/#job=%" PRIu64,
               self->job.id, url_of(self), self->job.id);
}

static bool run_job(client *self, remote_result *result, rbl_error *error) {
    // As here, `run` and `bench` go on when the reader of their output has gone.
    if (!self->def->suite) sigdelset(&self->place.hold.held, SIGPIPE);
    bool ok = submit(self, error) && follow(self, result, error) &&
              remote_fetch(&self->api, &self->place, self->def, &self->inputs, self->job.id, error);
    if (self->is_open) cancel(self);
    return ok;
}

bool remote_run(pool *memory, const observer *watcher, const remote_def *def, remote_result *result,
                rbl_error *error) {
    client self = {.memory = memory, .def = def};
    const char *token = NULL;
    if (!token_read(memory, def->remote->token_file, &token, error)) return false;
    self.api = (remote_api){remote_http_open(memory, def->remote->server, token, error), &self.place,
                            .has_token = text_is_set(token)};
    if (!self.api.http) return false;
    bool ok =
        workspace_open(&self.place, memory, watcher, def->options->out, def->record_file, def->format, error);
    if (ok) {
        ok = run_job(&self, result, error);
        workspace_close(&self.place);
    }
    remote_http_close(self.api.http);
    return ok;
}
