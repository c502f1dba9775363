#include "bench/process/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "render-headless/files/inputs.h"
#include "reports/io/files.h"

#define DRAFT_FOLDER ".rubble-draft"

enum { LAST_BREATH_MS = 2000 };

/// Child processes inherit the lock, so it lasts until the last of them is gone. A file system that has no
/// locks goes without.
static bool lock_folder(workspace *self, rbl_error *error) {
    self->lock = open(self->folder, O_RDONLY | O_DIRECTORY);
    if (self->lock < 0)
        return rbl_fail(error, RBL_BAD_INPUT, "cannot open %s: %s", self->folder, strerror(errno));
    if (flock(self->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        self->observer->notice(
            pool_format(self->memory, "waiting for another rubble that is writing to %s", self->folder));
        flock(self->lock, LOCK_EX);
    }
    return true;
}

/// Where the earlier record waits, no longer a verdict, for as long as some of the files that it lists do.
static const char *retired_record(const workspace *self) {
    return pool_format(self->memory, "%s/.earlier-%s", self->folder, self->record_file);
}

static bool may_be_read_by_scene(const char *file) {
    return text_ends_with(file, ".png") || text_ends_with(file, ".glb");
}

/// Fails if the file, or a folder between it and the output folder, is an input.
static bool spare_inputs(const workspace *self, const char *file, rbl_error *error) {
    for (; strcmp(file, ".") != 0; file = path_folder(self->memory, file))
        if (!inputs_spare(path_join(self->memory, self->folder, file), error)) return false;
    return inputs_spare(self->folder, error);
}

/// The folder may have been downloaded, so neither its record nor its links are trusted.
static bool list_earlier_output(const workspace *self, const char *record, text_list *files) {
    static const json_field fields[] = {{"files", 0, &json_texts, true}, {0}};
    text_list listed = {0};
    if (!json_read(self->memory, record, &(json_format){self->format->name, fields}, &listed,
                   &(rbl_error){0}))
        return false;
    list_each (file, &listed)
        if (path_really_below(self->memory, self->folder, *file)) list_add(self->memory, files, *file);
    return true;
}

/// Those that have turned out to be inputs stay.
static bool remove_earlier_output(workspace *self, rbl_error *error) {
    if (!self->has_retired) return true;
    self->has_retired = false;
    list_each (file, &self->earlier)
        if (spare_inputs(self, *file, NULL) && !file_remove_below(self->memory, self->folder, *file, error))
            return false;
    unlink(retired_record(self));
    return true;
}

static bool retire_earlier_output(workspace *self, rbl_error *error) {
    const char *record = path_join(self->memory, self->folder, self->record_file);
    text_list files = {0};
    bool has_record = list_earlier_output(self, record, &files);
    if (!has_record) list_earlier_output(self, retired_record(self), &files);
    if (!inputs_spare(record, error)) return false;
    list_each (file, &files)
        if (!spare_inputs(self, *file, error)) return false;

    if (has_record && rename(record, retired_record(self)) != 0)
        return rbl_fail(error, RBL_BAD_INPUT, "cannot remove %s: %s", record, strerror(errno));
    self->has_retired = true;
    list_each (file, &files) {
        if (may_be_read_by_scene(*file))
            list_add(self->memory, &self->earlier, *file);
        else if (!file_remove_below(self->memory, self->folder, *file, error))
            return false;
    }
    return self->earlier.count || remove_earlier_output(self, error);
}

bool workspace_open(workspace *self, pool *memory, const observer *watcher, const char *folder,
                    const char *record_file, const json_format *format, rbl_error *error) {
    *self = (workspace){.memory = memory,
                        .observer = watcher,
                        .folder = folder,
                        .draft = path_join(memory, folder, DRAFT_FOLDER),
                        .record_file = record_file,
                        .format = format};
    if (!inputs_spare(folder, error) || !inputs_spare_all(self->draft, error) ||
        !folder_make(memory, folder, error) || !lock_folder(self, error))
        return false;
    self->hold = signals_hold();
    if (pipe(self->lifeline) != 0) self->lifeline[0] = self->lifeline[1] = -1;
    folder_remove(self->draft);
    if (retire_earlier_output(self, error) && folder_make(memory, self->draft, error)) return true;
    workspace_close(self);
    return false;
}

const char *workspace_draft_path(const workspace *self, const char *file) {
    return path_join(self->memory, self->draft, file);
}

bool workspace_interrupted(const workspace *self) { return signals_pending(&self->hold); }

bool workspace_is_full(const char *fault) { return strstr(fault, "cannot write ") != NULL; }

void workspace_hide_draft(char *message) {
    static const char step[] = DRAFT_FOLDER "/";
    char *draft = strstr(message, step);
    if (!draft) return;
    const char *rest = draft + strlen(step);
    if (strncmp(rest, "./", 2) == 0) rest += 2;
    memmove(draft, rest, strlen(rest) + 1);
}

static bool move_into_place(const workspace *self, const char *file, rbl_error *error) {
    const char *path = path_join(self->memory, self->folder, file);
    if (!folder_make(self->memory, path_folder(self->memory, path), error)) return false;
    return rename(workspace_draft_path(self, file), path) == 0 ||
           rbl_fail(error, RBL_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
}

bool workspace_publish(workspace *self, const void *record, text_list *files, rbl_error *error) {
    if (!folder_list(self->memory, self->draft, files, error) ||
        !json_write(workspace_draft_path(self, self->record_file), self->format, record, error))
        return false;
    return workspace_move_in(self, files, error);
}

bool workspace_move_in(workspace *self, const text_list *files, rbl_error *error) {
    if (workspace_interrupted(self)) return rbl_fail(error, RBL_FAULT, "interrupted");
    list_each (file, files)
        if (!spare_inputs(self, *file, error)) return false;
    if (!spare_inputs(self, self->record_file, error) || !remove_earlier_output(self, error)) return false;
    list_each (file, files)
        if (!move_into_place(self, *file, error)) return false;
    return self->is_published = move_into_place(self, self->record_file, error);
}

/// The children of a child that was killed end a moment after it, and could yet write into the draft.
static void outlive_descendants(const workspace *self) {
    if (self->lifeline[0] < 0) return;
    close(self->lifeline[1]);
    poll(&(struct pollfd){.fd = self->lifeline[0]}, 1, LAST_BREATH_MS);
    close(self->lifeline[0]);
}

void workspace_close(workspace *self) {
    outlive_descendants(self);
    folder_remove(self->draft);
    remove_earlier_output(self, NULL);
    close(self->lock);
    if (workspace_interrupted(self) && !self->is_published)
        self->observer->notice(
            pool_format(self->memory, "stopped early: no results were written to %s", self->folder));
    signals_release(&self->hold);
}
