/// An output folder that a command is filling.
///
/// Files are written into a hidden draft folder and moved into place at the end, the command's record (such
/// as result.json) last. The record lists the other files, so the next command of its kind can remove those
/// and nothing else. While a workspace is open, signals that would end the process are held back; closing it
/// removes the draft and lets them through.
///
/// None of the command's inputs is removed or replaced. Which pictures and models a scene reads shows only as
/// it runs, so those of the earlier output stay until the end.
#pragma once

#include "bench/process/signals.h"
#include "reports/io/json.h"

/// Where a command says how it is getting on.
typedef struct {
    void (*progress)(const char *label, double fraction); ///< A NULL label ends it.
    void (*notice)(const char *message);
} observer;

typedef struct {
    pool *memory;
    const observer *observer;
    const char *folder, *draft;
    const char *record_file;
    const json_format *format;
    bool has_retired;  ///< The earlier output has yet to be removed in full.
    text_list earlier; ///< What is left of it.
    int lock;
    int lifeline[2]; ///< A pipe that every descendant inherits, so that it closes when the last is gone.
    signal_hold hold;
    bool is_published;
} workspace;

/// Makes the folder, waits for any other command that is using it, and removes what an earlier one left.
/// It fails, and removes nothing, if that or the folder is an input. The record's format must have a "files"
/// field.
bool workspace_open(workspace *self, pool *memory, const observer *watcher, const char *folder,
                    const char *record_file, const json_format *format, rbl_error *error);

/// Where a file of the output folder is until it is published.
const char *workspace_draft_path(const workspace *self, const char *file);

/// Whether a signal is waiting to end the process.
bool workspace_interrupted(const workspace *self);

/// Sets `files`, which is part of `record`, writes the record, and moves everything into place.
bool workspace_publish(workspace *self, const void *record, text_list *files, rbl_error *error);

/// Moves `files` and then the record, which are all in the draft, into place. Moves none after a signal, or
/// if one would replace an input.
bool workspace_move_in(workspace *self, const text_list *files, rbl_error *error);

void workspace_close(workspace *self);

/// Whether the message of an RBL_FAULT is that of a disk that takes no more, so that there is no use in going
/// on.
bool workspace_is_full(const char *fault);

/// Makes a message name a file as it would have been published, since the draft is gone when it is read.
void workspace_hide_draft(char *message);
