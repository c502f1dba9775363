/// The files of a job, laid out as they are here, so that every relative path means the same on the server.
///
/// The tree's top is the deepest folder that holds the working folder and every path that was added. Links
/// become what they lead to.
#pragma once

#include <stdint.h>

#include "reports/io/text.h"
#include "rubble/error.h"

typedef struct {
    const char *path;  ///< From the working folder, as it was given.
    const char *place; ///< Absolute, with no "." or "..".
    uint64_t size;     ///< Of a file.
} tree_path;
typedef LIST(tree_path) tree_paths;

typedef struct {
    pool *memory;
    const char *here, *top; ///< Absolute, and empty for the root.
    tree_paths files, folders;
} remote_tree;

bool remote_tree_start(remote_tree *self, pool *memory, rbl_error *error);

/// Makes room for a relative path, and adds the file or bare folder that is there, if any.
void remote_tree_add(remote_tree *self, const char *path);

/// Makes room for a relative path, and gives its place.
tree_path remote_tree_reach(remote_tree *self, const char *path);

/// Sorts the files and folders by place, and leaves each once. The calls below are for a finished tree.
void remote_tree_finish(remote_tree *self);

/// What the server calls a place. Empty for the top.
const char *remote_tree_name(const remote_tree *self, const char *place);

/// Whether the server's name is that of one of the files.
bool remote_tree_has(const remote_tree *self, const char *name);

/// The rest of a name from the server after a folder that the tree has room for. NULL unless it is below that
/// folder by steps that are neither hidden nor links.
const char *remote_tree_below(const remote_tree *self, const tree_path *folder, const char *name);
