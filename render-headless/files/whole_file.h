/// Writing a file so that a reader sees all of it or none: under another name first, then renamed.
#pragma once

#include <limits.h>
#include <stdio.h>

#include "rubble/error.h"

typedef struct {
    FILE *stream; ///< Write here. Errors need no checking before the commit.
    char path[PATH_MAX], draft[PATH_MAX];
} whole_file;

/// Makes the folders on the way too. It refuses one of the command's inputs.
bool whole_file_open(whole_file *file, const char *path, rbl_error *error);

/// Closes the file and gives it its name. If any write failed, it is discarded.
bool whole_file_commit(whole_file *file, rbl_error *error);

/// Does nothing to a file that is not open.
void whole_file_discard(whole_file *file);
