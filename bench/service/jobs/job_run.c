#include "bench/service/jobs/job_run.h"

#include <string.h>

#include "bench/service/jobs/job_records.h"
#include "bench/service/store/history.h"

static bool read_submission(pool *memory, const queue_def *def, uint64_t id, submission *job,
                            rbl_error *error) {
    pool scratch = {0};
    transaction look = transaction_begin(def->data->records, &scratch, TO_READ);
    const char *body = job_store_submission(&look, id);
    bool ok = transaction_end(&look, error) && (body ? submission_read(memory, body, strlen(body), job, error)
                                                     : rbl_fail(error, RBL_FAULT, "its submission is lost"));
    pool_free(&scratch);
    return ok;
}

static job_result fault(pool *memory, const job_folder *folder, const rbl_error *error) {
    job_folder_discard_files(folder);
    return (job_result){
        .end = job_failure(RBL_FAULT, pool_format(memory, "the server failed: %s", error->message))};
}

job_result job_run(pool *memory, const queue_def *def, const job_record *job, job_watch_def watch) {
    job_folder folder = job_folder_of(memory, def->data->path, job->id);
    submission submitted = {0};
    rbl_error error;
    if (!read_submission(memory, def, job->id, &submitted, &error) ||
        !job_folder_unpack(memory, &folder, &submitted, &error))
        return fault(memory, &folder, &error);
    watch.folder = &folder;
    watch.job = &submitted;
    watch.attempt = job->attempt;
    watch.limits = &def->limits;
    watch.with_landlock = def->with_landlock;
    job_result result = {.end = job_watch(memory, &watch)};
    if (result.end.state != JOB_FINISHED)
        job_folder_discard_files(&folder);
    else if (job_folder_settle(memory, &folder, &submitted, &result.end.removed, &error))
        result.benchmark = job_records_read(memory, &folder, job->request.command, &result.end);
    else
        result = fault(memory, &folder, &error);
    return result;
}

bool job_run_record(pool *memory, const queue_def *def, const job_record *job, job_result *result,
                    rbl_error *error) {
    job_folder folder = job_folder_of(memory, def->data->path, job->id);
    result->end.kept_bytes = job_folder_size(&folder);
    list_each (path, &result->end.removed) result->end.kept_bytes += strlen(*path);
    transaction change = transaction_begin(def->data->records, memory, TO_WRITE);
    job_store_end(&change, job->id, &result->end);
    if (result->benchmark) history_add(&change, job, result->benchmark);
    if (data_folder_commit_end(def->data, &change, &def->limits, job->id, error)) return true;
    *result = fault(memory, &folder, error);
    return false;
}
