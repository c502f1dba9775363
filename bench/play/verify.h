/// Reruns a scene in every way that should change nothing, and compares the runs at every step.
///
/// Under each preset, a first run is held to the first preset's outcome. Then the whole state of other runs
/// is held to it: the same again, with other thread counts, with the other instruction set, and with
/// screenshots.
#pragma once

#include "bench/play/scene_options.h"
#include "bench/process/workspace.h"
#include "reports/run/verification.h"

/// `options` must have `out` set. Runs that differ or err are results.
bool verify_scene(pool *memory, const observer *watcher, const char *scene, const scene_options *options,
                  verify_record *record, rbl_error *error);
