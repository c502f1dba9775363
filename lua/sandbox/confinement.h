/// Keeping a scene to one folder, as the service does with its jobs.
///
/// It is set by the environment, so that it also holds in every process that a command starts.
#pragma once

#include <stdbool.h>

/// Names the folder, with every link resolved. The working folder must be within it.
#define CONFINEMENT_VARIABLE "RUBBLE_JOB_FOLDER"

/// Whether `path` is relative and, taken from `start`, never climbs above the folder that `start` is relative
/// to. Only the text is looked at.
bool path_stays_within(const char *start, const char *path);

/// Whether a scene may read the file. For a path that leads out, it makes no difference whether one is there.
bool confinement_allows(const char *path);
