/// The answers to the API's routes, which docs/schema/openapi.json describes.
#pragma once

#include "bench/service/api/guard.h"
#include "bench/service/jobs/queue.h"
#include "bench/service/service.h"

typedef struct {
    const service_def *def;
    const data_folder *data;
    queue *jobs;
} api_context;

/// A request that has found its route.
typedef struct {
    http_request *request;
    pool *memory;
    const api_context *service;
    uint64_t id;            ///< What stands for {id} in the route.
    const char *key, *path; ///< And for {key} and {path}.
} api_call;

typedef struct {
    const char *method, *pattern;
    route_access access;
    void (*answer)(const api_call *call);
} api_route;

/// Ends with a NULL method.
extern const api_route api_routes[];

/// For an http_def whose context is an api_context.
void api_admit(http_request *request);
void api_answer(http_request *request);

void api_submit(const api_call *call);
void api_list_jobs(const api_call *call);
void api_get_job(const api_call *call);
void api_follow(const api_call *call);
void api_cancel(const api_call *call);
void api_list_files(const api_call *call);
void api_get_file(const api_call *call);
void api_view_file(const api_call *call);

// Those that follow give false after refusing the request.

bool api_refuse(const api_call *call, const rbl_error *error);

/// The job that the route names.
bool api_find_job(const api_call *call, job_record *job);

/// These leave the value as it is if the query does not have the parameter.
bool api_read_number(const api_call *call, const char *name, double max, double *value);
bool api_read_count(const api_call *call, const char *name, uint64_t min, uint64_t max, uint64_t *value);
bool api_read_choice(const api_call *call, const char *name, const char *const *names, int *value);

static inline transaction api_look(const api_call *call) {
    return transaction_begin(call->service->data->records, call->memory, TO_READ);
}

bool api_end_look(const api_call *call, transaction *look);
