/// Finds the files that a job needs, without running it.
///
/// Loading a scene shows what it reads while it builds, whatever computes the names. A file that it opens
/// only in mid-run must be named with --upload, and the server says so if it was not.
#pragma once

#include "bench/service/client/remote.h"
#include "bench/service/client/remote_tree.h"

typedef struct {
    remote_tree tree;
    tree_path out;
    tree_paths baseline_roots; ///< Folders in which `test` may write and remove baselines.
} remote_inputs;

/// A mistake in a scene is no error: the server will say the same of it.
bool remote_gather(workspace *place, const remote_def *def, remote_inputs *inputs, rbl_error *error);

/// By its name alone.
bool remote_is_baseline(const char *path);
