/// Listing and fetching what a job wrote.
#include "bench/service/api/api.h"
#include "bench/service/jobs/job_folder.h"
#include "reports/io/files.h"

/// A job's files are a user's text. In a sandbox a page has an origin of its own, so its scripts can reach
/// neither the API nor the token that the service's page holds.
static const char FILE_POLICY[] =
    "sandbox allow-scripts allow-popups allow-downloads; default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; img-src 'self' data: blob:; form-action 'none'; frame-ancestors 'self'";

static bool check_ended(const api_call *call) {
    job_record job;
    if (!api_find_job(call, &job)) return false;
    return job_has_ended(job.state) || http_refuse(call->request, HTTP_CONFLICT, "job %ju is still %s",
                                                   (uintmax_t)job.id, job_state_names[job.state]);
}

void api_list_files(const api_call *call) {
    if (!check_ended(call)) return;
    job_folder folder = job_folder_of(call->memory, call->service->data->path, call->id);
    transaction look = api_look(call);
    job_listing found = {.removed = job_store_removed_files(&look, call->id)};
    if (!api_end_look(call, &look)) return;
    found.files = job_folder_list(call->memory, &folder);
    // If the job was dropped meanwhile, the list may be a part of its files.
    if (check_ended(call)) http_reply_json(call->request, HTTP_OK, &job_listing_format, &found);
}

static const char *type_of(const char *path) {
    if (text_ends_with(path, ".html")) return "text/html; charset=utf-8";
    if (text_ends_with(path, ".png")) return "image/png";
    return text_ends_with(path, ".json") ? "application/json" : "text/plain; charset=utf-8";
}

static void reply_with_file(const api_call *call, uint64_t id) {
    const char *files = job_folder_of(call->memory, call->service->data->path, id).files;
    if (path_really_below(call->memory, files, call->path) &&
        http_reply_file(call->request, type_of(call->path), path_join(call->memory, files, call->path)))
        http_add_header(call->request, "Content-Security-Policy", FILE_POLICY);
    else
        http_refuse(call->request, HTTP_NOT_FOUND, "the job wrote no file '%.200s'", call->path);
}

void api_get_file(const api_call *call) {
    if (check_ended(call)) reply_with_file(call, call->id);
}

void api_view_file(const api_call *call) {
    transaction look = api_look(call);
    uint64_t id = job_store_find_view_key(&look, call->key);
    if (!api_end_look(call, &look)) return;
    if (id)
        reply_with_file(call, id);
    else
        http_refuse(call->request, HTTP_NOT_FOUND,
                    "no job has this address; the server keeps only the newest");
}
