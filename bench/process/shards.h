/// The output folders of shards, for merging: whether they belong together, and their files.
#pragma once

#include "bench/process/workspace.h"

typedef struct {
    const char *folder;
    size_t position;        ///< Among the arguments.
    uint32_t number, count; ///< From 1.
    uint64_t plan;          ///< 0 for the output of `rubble report`, which goes with any other such.
    text_list files;
    void *record; ///< That the fields above come from.
} shard;
typedef LIST(shard) shard_list;

/// Fills a shard, whose folder is set, from its record at `path`.
typedef bool shard_reader(pool *memory, const char *path, shard *into, rbl_error *error);

/// Makes the shards inputs of the command. Call it before the output folder is opened.
void shards_add_inputs(pool *memory, const text_list *folders, const char *record_file);

/// Reads the workspace's kind of record in each folder. Gives those that belong with the first, each once and
/// in order, and copies their subfolders into the draft. Adds a problem for each other one, and each that is
/// missing.
bool shards_collect(const workspace *place, const text_list *folders, shard_reader *read, shard_list *shards,
                    text_list *problems, rbl_error *error);
