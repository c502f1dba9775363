/// Paths, folders and whole files. Results live in the pool.
#pragma once

#include "reports/io/text.h"
#include "rubble/error.h"

/// "a" and "b" give "a/b". A folder of "." or "" adds nothing.
const char *path_join(pool *memory, const char *folder, const char *name);

/// "a/b.lua" gives "a", and "b.lua" gives ".".
const char *path_folder(pool *memory, const char *path);

/// "a/b.lua" gives "b.lua".
const char *path_name(const char *path);

/// "a/b.lua" gives "a/b".
const char *path_without_extension(pool *memory, const char *path);

/// Drops "./" and spare slashes, and the working folder from the front of an absolute path.
const char *path_tidy(pool *memory, const char *path);

/// From the root, with the links followed as far as the path exists, and no "." or ".." step.
const char *path_real(pool *memory, const char *path);

/// The way from a folder to a path, such as "../b/c". Both are as path_real gives them.
const char *path_from(pool *memory, const char *folder, const char *path);

/// Whether a path is the folder or lies below it. Both are as path_real gives them.
bool path_is_within(const char *path, const char *folder);

/// Whether the path is relative and has no empty, "." or ".." step, so that it stays below any folder.
bool path_stays_below(const char *path);

/// Whether `file` exists below `folder` with no link on the way. For names that a downloaded file gives.
bool path_really_below(pool *memory, const char *folder, const char *file);

bool path_is_file(const char *path);
bool path_is_folder(const char *path);

/// Whether both exist, and are one file or folder.
bool path_is_same(const char *a, const char *b);

/// With the folders above it.
bool folder_make(pool *memory, const char *path, rbl_error *error);

/// Every file below a folder, relative to it and sorted. Links are followed. Hidden names are left out.
bool folder_list(pool *memory, const char *folder, text_list *files, rbl_error *error);

/// With all that it holds. Links are not followed.
void folder_remove(const char *path);

/// Removes a file, and then each folder that this leaves empty, up to but not including `folder`. It refuses
/// one of the command's inputs.
bool file_remove_below(pool *memory, const char *folder, const char *file, rbl_error *error);

typedef struct {
    char *bytes; ///< With a NUL after them.
    size_t size;
} file_content;

enum { FILE_MAX_MB = 1024 };

/// Reads an ordinary file of at most FILE_MAX_MB.
bool file_read(pool *memory, const char *path, file_content *content, rbl_error *error);

/// Writes the whole copy or nothing.
bool file_copy(const char *from, const char *to, rbl_error *error);
