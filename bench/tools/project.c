#include "bench/tools/project.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "bench/process/signals.h"
#include "bench/suite/suite_run.h"
#include "bench/tools/stripped_copy.h"
#include "bench/tools/workflow.h"
#include "lua/editor/definitions.h"
#include "render-headless/files/whole_file.h"
#include "reports/io/files.h"

extern const char embedded_cli_starter_gate_lua[], embedded_cli_starter_luarc_json[];

#define PROJECT_BASELINES "scenes/baselines/gate"
#define IMAGE_FOR_BUILDING "debian:trixie"

typedef struct {
    pool *memory;
    const project_def *def;
    project_files *files;
    rbl_error *error;
} starter;

bool project_print_definitions(FILE *stream, rbl_error *error) { return definitions_print(stream, error); }

static const char *path_of(const starter *self, const char *file) {
    return path_join(self->memory, self->def->folder, file);
}

/// Whether anything has the name, even a link that leads nowhere. It is then listed as kept.
static bool keeps(const starter *self, const char *file) {
    struct stat unused;
    if (lstat(path_of(self, file), &unused) != 0) return false;
    list_add(self->memory, &self->files->kept, file);
    return true;
}

static bool note_written(const starter *self, const char *file) {
    list_add(self->memory, &self->files->written, file);
    return true;
}

static bool add_text(const starter *self, const char *file, const char *text) {
    if (keeps(self, file)) return true;
    whole_file output;
    if (!whole_file_open(&output, path_of(self, file), self->error)) return false;
    fputs(text, output.stream);
    return whole_file_commit(&output, self->error) && note_written(self, file);
}

static bool add_definitions(const starter *self, const char *file) {
    if (keeps(self, file)) return true;
    whole_file output;
    if (!whole_file_open(&output, path_of(self, file), self->error)) return false;
    if (definitions_print(output.stream, self->error))
        return whole_file_commit(&output, self->error) && note_written(self, file);
    whole_file_discard(&output);
    return false;
}

static bool add_binary(const starter *self) {
    if (keeps(self, PROJECT_BINARY)) return true;
    return stripped_copy_write(self->memory, path_of(self, PROJECT_BINARY), self->error) &&
           note_written(self, PROJECT_BINARY);
}

static bool workflow_uses_binary(const starter *self) {
    file_content workflow;
    return file_read(self->memory, path_of(self, PROJECT_WORKFLOW), &workflow, NULL) &&
           strstr(workflow.bytes, PROJECT_BINARY " ");
}

static bool add_workflow(const starter *self) {
    if (keeps(self, PROJECT_WORKFLOW)) return !workflow_uses_binary(self) || add_binary(self);
    const project_def *def = self->def;
    const char *container = workflow_own_image(self->memory);
    self->files->lacks_workflow = !def->source && !(container && workflow_can_install_libraries());
    if (self->files->lacks_workflow) return true;
    if (!def->source && !add_binary(self)) return false;
    return add_text(self, PROJECT_WORKFLOW,
                    workflow_text(self->memory, container ? container : IMAGE_FOR_BUILDING, def->source,
                                  def->ref ? def->ref : "HEAD"));
}

/// Tests the scene with its baselines in `draft`, so that the project gets all of them or none.
static bool draft_baselines(const starter *self, const observer *watcher, const char *draft) {
    scene_options options = {.out = path_join(self->memory, draft, "out")};
    suite_def def = {.options = &options, .baselines = draft, .shard = {1, 1}, .parallel = 1, .update = true};
    list_add(self->memory, &def.paths, path_of(self, PROJECT_SCENE));
    suite_record suite;
    if (!suite_run(self->memory, watcher, &def, &suite, self->error)) return false;
    if (suite.status == RUN_PASSED) return true;
    const suite_entry *entry = suite.entries.items;
    if (entry && text_is_set(entry->message))
        return rbl_fail(self->error, entry->crashed ? RBL_FAULT : RBL_BAD_INPUT,
                        "%s\nThere are no baselines yet. Mend that, and run `rubble init` again",
                        entry->message);
    return rbl_fail(self->error, RBL_BAD_INPUT, "%.800s fails its checks, so it has no baselines",
                    def.paths.items[0]);
}

static bool add_baselines(const starter *self, const observer *watcher) {
    if (keeps(self, PROJECT_BASELINES)) return true;
    const char *path = path_of(self, PROJECT_BASELINES);
    char *draft = pool_copy(self->memory, path_of(self, "scenes/.draft-XXXXXX"));
    if (!mkdtemp(draft))
        return rbl_fail(self->error, RBL_BAD_INPUT, "cannot write %.800s: %s", path, strerror(errno));
    bool ok = draft_baselines(self, watcher, draft) &&
              folder_make(self->memory, path_folder(self->memory, path), self->error);
    if (ok && rename(path_join(self->memory, draft, path_name(path)), path) != 0)
        ok = rbl_fail(self->error, RBL_FAULT, "cannot write %.800s: %s", path, strerror(errno));
    folder_remove(draft);
    return ok && note_written(self, PROJECT_BASELINES);
}

static bool check_def(const project_def *def, rbl_error *error) {
    if (!*def->folder) return rbl_fail(error, RBL_BAD_INPUT, "the project's folder needs a name");
    if (def->ref && !def->source) return rbl_fail(error, RBL_BAD_INPUT, "--ref needs --source");
    return (!def->source || workflow_check_word("--source", def->source, error)) &&
           (!def->ref || workflow_check_word("--ref", def->ref, error));
}

bool project_start(pool *memory, const observer *watcher, const project_def *def, project_files *files,
                   rbl_error *error) {
    *files = (project_files){0};
    if (!check_def(def, error) || !folder_make(memory, def->folder, error)) return false;
    starter self = {memory, def, files, error};
    signal_hold hold = signals_hold();
    bool ok = add_text(&self, PROJECT_SCENE, embedded_cli_starter_gate_lua) &&
              add_text(&self, ".gitignore", "out/\n") &&
              add_text(&self, ".luarc.json", embedded_cli_starter_luarc_json) &&
              add_definitions(&self, ".rubble/rubble.lua") && add_workflow(&self) &&
              add_baselines(&self, watcher);
    signals_release(&hold);
    return ok;
}
