#include "bench/timing/log_search.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "render-headless/files/inputs.h"
#include "reports/io/files.h"
#include "reports/timing/log_reader.h"

typedef struct {
    pool *memory;
    const observer *observer;
    const char *out;
    text_list *logs;
    text_list taken, replaced; ///< Real paths: of `logs`, and of the earlier output.
} search;

static const char *real_path(pool *memory, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? pool_copy(memory, real) : path;
}

static void list_earlier_output(search *self) {
    static const json_field fields[] = {{"files", 0, &json_texts, true}, {0}};
    const char *record = path_join(self->memory, self->out, BENCH_FILE);
    rbl_error not_ours;
    if (!json_read(self->memory, record, &(json_format){bench_format.name, fields}, &self->replaced,
                   &not_ours))
        self->replaced.count = 0;
    list_each (file, &self->replaced)
        *file = real_path(self->memory, path_join(self->memory, self->out, *file));
}

/// False if it is part of the earlier output.
static bool take(search *self, const char *path) {
    const char *real = real_path(self->memory, path);
    if (text_list_has(&self->replaced, real)) return false;
    if (text_list_has(&self->taken, real)) return true;
    inputs_add(path);
    list_add(self->memory, &self->taken, real);
    list_add(self->memory, self->logs, path_tidy(self->memory, path));
    return true;
}

static bool fail_as_replaced(const search *self, const char *path, rbl_error *error) {
    return rbl_fail(error, RBL_BAD_INPUT,
                    "%s is earlier output in %s, which this would replace: give another --out", path,
                    self->out);
}

static bool search_folder(search *self, const char *folder, rbl_error *error) {
    text_list files;
    if (!folder_list(self->memory, folder, &files, error)) return false;
    size_t found = 0, taken = 0;
    list_each (file, &files) {
        const char *extension = strrchr(*file, '.'), *path = path_join(self->memory, folder, *file);
        if (!extension || strcasecmp(extension, ".csv") != 0) continue;
        if (log_is_other_table(path)) {
            self->observer->notice(pool_format(self->memory, "%s has no frame times, and is left out", path));
            continue;
        }
        found++;
        taken += take(self, path);
    }
    if (!found) return rbl_fail(error, RBL_BAD_INPUT, "%s has no timing log or capture (*.csv)", folder);
    if (!taken || (taken < found && path_is_same(folder, self->out)))
        return fail_as_replaced(self, folder, error);
    return true;
}

static int compare_paths(const void *a, const void *b) {
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

bool log_search(pool *memory, const observer *watcher, const report_def *def, text_list *logs,
                rbl_error *error) {
    *logs = (text_list){0};
    search self = {.memory = memory, .observer = watcher, .out = def->out, .logs = logs};
    list_earlier_output(&self);
    list_each (path, &def->paths) {
        bool ok = path_is_folder(*path) ? search_folder(&self, *path, error)
                                        : take(&self, *path) || fail_as_replaced(&self, *path, error);
        if (!ok) return false;
    }
    if (logs->count) qsort(logs->items, logs->count, sizeof *logs->items, compare_paths);
    return true;
}
