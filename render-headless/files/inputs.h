/// The files and folders that a command reads, which nothing may then overwrite or remove.
///
/// They are known by device and inode, so links and other spellings of a path change nothing. Processes that
/// are forked after inputs_begin share one set, since it is a child that learns which files a scene reads.
#pragma once

#include "rubble/error.h"

/// Until this is called, nothing is an input.
bool inputs_begin(rbl_error *error);

/// Does nothing if there is no such file or folder.
void inputs_add(const char *path);

/// Fails if the path leads to an input. A folder is one only if it was added itself.
bool inputs_spare(const char *path, rbl_error *error);

/// The same for a folder and all that it holds.
bool inputs_spare_all(const char *folder, rbl_error *error);
