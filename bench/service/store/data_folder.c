#include "bench/service/store/data_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/process/clock.h"
#include "bench/service/jobs/job_folder.h"
#include "bench/service/store/schema.h"
#include "reports/io/files.h"

#define DATABASE_FILE "rubble.db"

/// A server that was killed a moment ago may not be quite gone.
enum { LOCK_TRIES = 25, LOCK_PAUSE_US = 20000 };

/// A disk without this much room counts as full: it is about what a small job needs.
enum { PROBE_BYTES = 1 << 20 };

/// Anyone may ask for a check, and a commit waits for the disk, so one that succeeded stands for this long.
static const double COMMIT_STANDS_S = 1;

static bool lock_folder(pool *memory, const char *path, data_folder *self, rbl_error *error) {
    bool is_new = !path_is_folder(path);
    if (!folder_make(memory, path, error)) return false;
    if (is_new) chmod(path, S_IRWXU);
    char real[PATH_MAX];
    if (!realpath(path, real) || (self->lock = open(real, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return rbl_fail(error, RBL_BAD_INPUT, "cannot open %.800s: %s", path, strerror(errno));
    self->path = pool_copy(memory, real);
    for (int tries = 1; flock(self->lock, LOCK_EX | LOCK_NB) != 0; tries++) {
        if (errno != EWOULDBLOCK)
            return rbl_fail(error, RBL_FAULT, "cannot lock %.800s: %s", path, strerror(errno));
        if (tries == LOCK_TRIES)
            return rbl_fail(error, RBL_BAD_INPUT,
                            "another rubble serve is using %.800s; stop it, or choose another --data", path);
        usleep(LOCK_PAUSE_US);
    }
    return true;
}

bool data_folder_commit_end(const data_folder *self, transaction *change, const service_limits *limits,
                            uint64_t id, rbl_error *error) {
    job_ids dropped = job_store_drop_oldest(change, limits, id);
    if (!transaction_end(change, error)) return false;
    list_each (each, &dropped) folder_remove(job_folder_of(change->memory, self->path, *each).top);
    return true;
}

/// Removes the folders of jobs that are forgotten, and the files of those that did not finish.
static bool sweep(const data_folder *self, pool *memory, rbl_error *error) {
    DIR *jobs = opendir(path_join(memory, self->path, JOBS_FOLDER));
    if (!jobs) return true;
    transaction look = transaction_begin(self->records, memory, TO_READ);
    for (const struct dirent *entry; (entry = readdir(jobs));) {
        uint64_t id = strtoull(entry->d_name, NULL, 10);
        job_record job = job_store_get(&look, id);
        if (!id || look.error.status || job.state == JOB_FINISHED) continue;
        job_folder folder = job_folder_of(memory, self->path, id);
        if (job.id)
            job_folder_discard_files(&folder);
        else
            folder_remove(folder.top);
    }
    closedir(jobs);
    return transaction_end(&look, error);
}

static bool recover(const data_folder *self, const service_limits *limits, rbl_error *error) {
    pool scratch = {0};
    transaction change = transaction_begin(self->records, &scratch, TO_WRITE);
    job_store_recover(&change);
    bool ok = data_folder_commit_end(self, &change, limits, 0, error) && sweep(self, &scratch, error);
    pool_free(&scratch);
    return ok;
}

static bool open_records(pool *memory, data_folder *self, rbl_error *error) {
    const char *file = path_join(memory, self->path, DATABASE_FILE);
    if (!path_is_file(file) && path_is_folder(path_join(memory, self->path, JOBS_FOLDER)))
        return rbl_fail(error, RBL_BAD_INPUT,
                        "%.800s has a folder " JOBS_FOLDER " but no " DATABASE_FILE
                        "; remove that folder, or choose another --data",
                        self->path);
    return (self->records = database_open(file, schema_migrations, error));
}

bool data_folder_open(pool *memory, const char *path, const service_limits *limits, data_folder *self,
                      rbl_error *error) {
    *self = (data_folder){.lock = -1};
    if (lock_folder(memory, path, self, error) && open_records(memory, self, error) &&
        recover(self, limits, error))
        return true;
    data_folder_close(self);
    return false;
}

void data_folder_close(data_folder *self) {
    database_close(self->records);
    if (self->lock >= 0) close(self->lock);
}

/// Gives 0 or an errno.
static int try_to_write_in(pool *memory, const char *folder) {
    char *path = pool_format(memory, "%s/.probe-XXXXXX", folder);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0) return errno;
    unlink(path);
    int cause = posix_fallocate(file, 0, PROBE_BYTES);
    close(file);
    return cause;
}

static bool try_to_commit(const data_folder *self, pool *memory, rbl_error *error) {
    static _Atomic double stands_until_s;
    if (clock_seconds() < stands_until_s) return true;
    if (!database_check(self->records, memory, error)) return false;
    stands_until_s = clock_seconds() + COMMIT_STANDS_S;
    return true;
}

bool data_folder_check(const data_folder *self, pool *memory, rbl_error *error) {
    const char *jobs = path_join(memory, self->path, JOBS_FOLDER),
               *file = path_join(memory, self->path, DATABASE_FILE);
    int cause = try_to_write_in(memory, access(jobs, F_OK) == 0 ? jobs : self->path);
    if (cause) return rbl_fail(error, RBL_FAULT, "cannot write in the data folder: %s", strerror(cause));
    // SQLite would go on writing to a file that has been removed, and all of that would be lost.
    if (access(file, W_OK) != 0)
        return rbl_fail(error, RBL_FAULT, "cannot write to the database: %s", strerror(errno));
    return try_to_commit(self, memory, error) ||
           rbl_fail(error, RBL_FAULT, "cannot write to the database%s", error->message + strlen(file));
}
