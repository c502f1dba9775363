#include "bench/service/client/remote_fetch.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "bench/suite/baseline_claims.h"
#include "bench/suite/baselines.h"
#include "reports/io/files.h"

typedef struct {
    job_file file;
    const char *in_draft; ///< Where it is fetched to.
    const char *baseline; ///< That it is to replace. NULL for a file of the output folder.
} download;

typedef struct {
    const char *root, *file;
} baseline_path;

typedef struct {
    pool *memory;
    const remote_api *api;
    workspace *place;
    const remote_def *def;
    remote_inputs *inputs;
    LIST(download) downloads;
    LIST(baseline_path) dead;
    text_list published; ///< All of the output folder but its record.
    bool has_record;
} fetcher;

/// `file` is NULL unless the name is that of a baseline.
static baseline_path find_baseline(const fetcher *self, const char *name) {
    list_each (root, &self->inputs->baseline_roots) {
        const char *file = remote_tree_below(&self->inputs->tree, root, name);
        if (file && remote_is_baseline(file)) return (baseline_path){root->path, file};
    }
    return (baseline_path){0};
}

static bool place_file(fetcher *self, const job_file *file, rbl_error *error) {
    const suite_def *suite = self->def->suite;
    baseline_path baseline = suite && suite->update ? find_baseline(self, file->path) : (baseline_path){0};
    const char *output = remote_tree_below(&self->inputs->tree, &self->inputs->out, file->path);
    download planned = {.file = *file};
    if (baseline.file) {
        planned.baseline = path_join(self->memory, baseline.root, baseline.file);
        planned.in_draft = pool_format(self->memory, ".baseline-%zu", self->downloads.count);
    } else if (output) {
        planned.in_draft = output;
        if (strcmp(output, self->place->record_file) == 0)
            self->has_record = true;
        else
            list_add(self->memory, &self->published, output);
    }
    list_add(self->memory, &self->downloads, planned);
    return planned.in_draft ||
           rbl_fail(error, RBL_FAULT,
                    "the server sent '%.300s', which is not a plain path within %s; nothing was fetched",
                    file->path, self->place->folder);
}

/// Only what was sent may be removed. Like the local command, it leaves what lies behind a link.
static bool place_removal(fetcher *self, const char *name, rbl_error *error) {
    const suite_def *suite = self->def->suite;
    bool was_asked = suite && (suite->prune || (suite->update && text_ends_with(name, ".png")));
    if (!remote_tree_has(&self->inputs->tree, name) || !was_asked)
        return rbl_fail(error, RBL_FAULT,
                        "the server removed '%.300s', which it was not asked to; nothing was fetched", name);
    baseline_path baseline = find_baseline(self, name);
    if (baseline.file && path_really_below(self->memory, baseline.root, baseline.file))
        list_add(self->memory, &self->dead, baseline);
    return true;
}

/// All but letters, digits, slashes and "-._~" is escaped.
static const char *as_url_path(pool *memory, const char *path) {
    char *escaped = pool_take(memory, 3 * strlen(path) + 1), *end = escaped;
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        end += sprintf(end, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    return escaped;
}

static bool download_all(const fetcher *self, const char *address, rbl_error *error) {
    const observer *watcher = self->place->observer;
    size_t count = self->downloads.count;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const download *next = &self->downloads.items[i];
        watcher->progress("fetching", (double)i / (double)count);
        ok = remote_api_download(self->api,
                                 path_join(self->memory, address, as_url_path(self->memory, next->file.path)),
                                 next->file.size, workspace_draft_path(self->place, next->in_draft), error);
    }
    watcher->progress(NULL, 1);
    return ok;
}

/// The server saw only the scenes that were sent, and so took any other for one that has gone.
static bool check_claim(const fetcher *self, const char *baseline, rbl_error *error) {
    baseline_claim claim = claim_read(self->memory, path_folder(self->memory, baseline));
    list_each (scene, &claim.scenes) {
        bool is_unseen = path_is_file(*scene);
        list_each (sent, &self->inputs->tree.files)
            is_unseen = is_unseen && !path_is_same(sent->path, *scene);
        if (is_unseen)
            return rbl_fail(error, RBL_BAD_INPUT,
                            "%s holds the baselines of %s, which was not sent, so nothing was fetched; give "
                            "each suite its own --baselines DIR",
                            claim.folder, path_tidy(self->memory, *scene));
    }
    return true;
}

static bool change_baselines(const fetcher *self, rbl_error *error) {
    if (workspace_interrupted(self->place)) return rbl_fail(error, RBL_FAULT, "interrupted");
    list_each (file, &self->downloads)
        if (file->baseline && !check_claim(self, file->baseline, error)) return false;
    list_each (dead, &self->dead)
        if (!check_claim(self, path_join(self->memory, dead->root, dead->file), error)) return false;
    list_each (file, &self->downloads)
        if (file->baseline &&
            !file_copy(workspace_draft_path(self->place, file->in_draft), file->baseline, error))
            return false;
    list_each (dead, &self->dead)
        if (!file_remove_below(self->memory, dead->root, dead->file, error)) return false;
    return true;
}

/// `rubble approve` believes the --baselines of a suite that this machine sealed, so that must be our own.
static bool seal_suite(const fetcher *self, rbl_error *error) {
    if (!self->def->suite || !self->def->suite->baselines) return true;
    const char *path = workspace_draft_path(self->place, SUITE_FILE);
    suite_record suite;
    if (!suite_read(self->memory, path, &suite, error)) return false;
    suite.baselines = path_tidy(self->memory, self->def->suite->baselines);
    suite.seal = baselines_seal(suite.baselines, self->place->folder);
    return suite_write(path, &suite, error);
}

bool remote_fetch(const remote_api *api, workspace *place, const remote_def *def, remote_inputs *inputs,
                  uint64_t job, rbl_error *error) {
    fetcher self = {.memory = place->memory, .api = api, .place = place, .def = def, .inputs = inputs};
    const char *address = pool_format(self.memory, "/v1/jobs/%" PRIu64 "/files", job);
    job_listing listed = {0};
    if (!remote_api_ask(api, self.memory, address, NULL, job_listing_format.fields, &listed, error))
        return false;
    list_each (file, &listed.files)
        if (!place_file(&self, file, error)) return false;
    list_each (name, &listed.removed)
        if (!place_removal(&self, *name, error)) return false;
    if (!download_all(&self, address, error) || !change_baselines(&self, error)) return false;
    return !self.has_record || (seal_suite(&self, error) && workspace_move_in(place, &self.published, error));
}
