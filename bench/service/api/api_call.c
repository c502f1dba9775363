/// What the answers share: reading a query, finding a job, and refusing.
#include <stdlib.h>
#include <string.h>

#include "bench/service/api/api.h"

bool api_refuse(const api_call *call, const rbl_error *error) {
    static const http_status statuses[] = {
        [RBL_BAD_INPUT] = HTTP_BAD_REQUEST, [RBL_OVER_LIMIT] = HTTP_TOO_LARGE, [RBL_FAULT] = HTTP_FAULT};
    if (error->status == RBL_FAULT) call->service->def->log(error->message);
    return http_refuse(call->request, statuses[error->status], "%s", error->message);
}

bool api_end_look(const api_call *call, transaction *look) {
    rbl_error error;
    return transaction_end(look, &error) || api_refuse(call, &error);
}

bool api_find_job(const api_call *call, job_record *job) {
    transaction look = api_look(call);
    *job = job_store_get(&look, call->id);
    if (!api_end_look(call, &look)) return false;
    queue_add_progress(call->service->jobs, call->memory, job);
    return job->id ||
           http_refuse(call->request, HTTP_NOT_FOUND, "there is no job %ju; the server keeps only the newest",
                       (uintmax_t)call->id);
}

bool api_read_number(const api_call *call, const char *name, double max, double *value) {
    const char *text = http_parameter(call->request, name);
    if (!text) return true;
    char *rest;
    *value = strtod(text, &rest);
    return (*text && !*rest && *value >= 0 && *value <= max) ||
           http_refuse(call->request, HTTP_BAD_REQUEST, "%s must be a number from 0 to %g, got '%.200s'",
                       name, max, text);
}

bool api_read_count(const api_call *call, const char *name, uint64_t min, uint64_t max, uint64_t *value) {
    const char *text = http_parameter(call->request, name);
    if (!text) return true;
    *value = strtoull(text, NULL, 10);
    return (*text && !text[strspn(text, "0123456789")] && *value >= min && *value <= max) ||
           http_refuse(call->request, HTTP_BAD_REQUEST,
                       "%s must be a whole number from %ju to %ju, got '%.200s'", name, (uintmax_t)min,
                       (uintmax_t)max, text);
}

bool api_read_choice(const api_call *call, const char *name, const char *const *names, int *value) {
    const char *text = http_parameter(call->request, name);
    rbl_error error;
    return !text || (*value = rbl_choose(names, name, text, &error)) >= 0 || api_refuse(call, &error);
}
