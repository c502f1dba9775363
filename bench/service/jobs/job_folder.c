#include "bench/service/jobs/job_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "render-headless/files/whole_file.h"
#include "reports/io/files.h"

/// Submitted files are given this time, so any other marks a file that the job wrote.
static const struct timespec SUBMITTED_TIME = {.tv_sec = 1000000000};

job_folder job_folder_of(pool *memory, const char *data, uint64_t id) {
    const char *top = pool_format(memory, "%s/" JOBS_FOLDER "/%ju", data, (uintmax_t)id);
    return (job_folder){top, path_join(memory, top, "files"), path_join(memory, top, "cache")};
}

const char *job_folder_output(pool *memory, const job_folder *self, uint32_t attempt) {
    return pool_format(memory, "%s/output-%u", self->top, attempt);
}

static bool unpack_file(const char *path, const submitted_file *file, rbl_error *error) {
    whole_file copy;
    if (!whole_file_open(&copy, path, error)) return false;
    fwrite(file->bytes, 1, file->size, copy.stream);
    if (!whole_file_commit(&copy, error)) return false;
    utimensat(AT_FDCWD, path, (struct timespec[]){SUBMITTED_TIME, SUBMITTED_TIME}, 0);
    return true;
}

bool job_folder_unpack(pool *memory, const job_folder *self, const submission *job, rbl_error *error) {
    folder_remove(self->top);
    if (!folder_make(memory, self->cache, error) ||
        !folder_make(memory, path_join(memory, self->files, job->request.directory), error))
        return false;
    list_each (folder, &job->folders)
        if (!folder_make(memory, path_join(memory, self->files, *folder), error)) return false;
    list_each (file, &job->files)
        if (!unpack_file(path_join(memory, self->files, file->path), file, error)) return false;
    return true;
}

/// Visits each file, and each folder after what it holds, until `visit` gives false. Links are not followed.
static bool walk(const char *folder, bool (*visit)(const FTSENT *found, void *context), void *context) {
    FTS *tree = fts_open((char *[]){(char *)folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    bool ok = tree;
    for (const FTSENT *found; ok && (found = fts_read(tree));)
        if (found->fts_info == FTS_F || found->fts_info == FTS_DP) ok = visit(found, context);
    if (tree) fts_close(tree);
    return ok;
}

static bool add_size(const FTSENT *found, void *total) {
    *(uint64_t *)total += (uint64_t)found->fts_statp->st_blocks * S_BLKSIZE;
    return true;
}

uint64_t job_folder_size(const job_folder *self) {
    uint64_t total = 0;
    walk(self->top, add_size, &total);
    return total;
}

static bool remove_or_sync(const FTSENT *found, void *error) {
    bool is_unwanted = found->fts_info == FTS_DP || found->fts_statp->st_mtime == SUBMITTED_TIME.tv_sec;
    if (is_unwanted && remove(found->fts_path) == 0) return true; // A folder goes only if it is empty.
    int file = open(found->fts_path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    bool ok = (file >= 0 && fsync(file) == 0) ||
              rbl_fail(error, RBL_FAULT, "cannot keep %.800s: %s", found->fts_path, strerror(errno));
    if (file >= 0) close(file);
    return ok;
}

bool job_folder_settle(pool *memory, const job_folder *self, const submission *job, text_list *removed,
                       rbl_error *error) {
    list_each (file, &job->files)
        if (!path_is_file(path_join(memory, self->files, file->path))) list_add(memory, removed, file->path);
    folder_remove(self->cache);
    rbl_fail(error, RBL_FAULT, "cannot read %.800s", self->top);
    return walk(self->top, remove_or_sync, error);
}

void job_folder_discard_files(const job_folder *self) {
    folder_remove(self->files);
    folder_remove(self->cache);
}

typedef struct {
    pool *memory;
    size_t prefix;
    job_files files;
} listing;

static bool add_file(const FTSENT *found, void *context) {
    listing *self = context;
    if (found->fts_info == FTS_F)
        list_add(self->memory, &self->files,
                 (job_file){pool_copy(self->memory, found->fts_path + self->prefix),
                            (uint64_t)found->fts_statp->st_size});
    return true;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const job_file *)a)->path, ((const job_file *)b)->path);
}

job_files job_folder_list(pool *memory, const job_folder *self) {
    listing all = {memory, .prefix = strlen(self->files) + strlen("/")};
    walk(self->files, add_file, &all);
    if (all.files.count) qsort(all.files.items, all.files.count, sizeof(job_file), compare_paths);
    return all.files;
}
