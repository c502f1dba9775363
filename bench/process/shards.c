#include "bench/process/shards.h"

#include <stdlib.h>
#include <string.h>

#include "render-headless/files/inputs.h"
#include "reports/io/files.h"

enum { MOST_SHARDS_NAMED = 20 };

static int compare_shards(const void *first, const void *second) {
    const shard *a = first, *b = second;
    if (a->number != b->number) return a->number < b->number ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

/// Leaves those that belong with the first, each once and in order, and says what is wrong with the others.
static void keep_sound_shards(pool *memory, shard_list *shards, text_list *problems) {
    shard first = shards->items[0];
    qsort(shards->items, shards->count, sizeof(shard), compare_shards);
    size_t kept = 0;
    list_each (each, shards) {
        const char *problem = NULL;
        if (!each->plan != !first.plan)
            problem = pool_format(memory,
                                  "only one of %s and %s is from `rubble report`, which can join their logs",
                                  first.folder, each->folder);
        else if (each->count != first.count)
            problem = pool_format(memory, "%s is one of %s, but %s is one of %u", each->folder,
                                  text_count(memory, each->count, "shard"), first.folder, first.count);
        else if (each->plan != first.plan)
            problem =
                pool_format(memory, "%s and %s ran different scenes or options", first.folder, each->folder);
        else if (kept && shards->items[kept - 1].number == each->number)
            problem = pool_format(memory, "shard %u/%u is given twice: %s and %s", each->number, each->count,
                                  shards->items[kept - 1].folder, each->folder);
        if (problem)
            list_add(memory, problems, problem);
        else
            shards->items[kept++] = *each;
    }
    shards->count = kept;
}

static void name_missing_shards(pool *memory, const shard_list *shards, text_list *problems) {
    uint32_t count = shards->items->count, named = 0;
    size_t next = 0;
    for (uint32_t number = 1; number <= count && named < MOST_SHARDS_NAMED; number++) {
        if (next < shards->count && shards->items[next].number == number) {
            next++;
            continue;
        }
        list_add(memory, problems, pool_format(memory, "shard %u/%u is missing", number, count));
        named++;
    }
    size_t missing = count - shards->count;
    if (missing > named)
        list_add(memory, problems, pool_format(memory, "%zu more shards are missing", missing - named));
}

/// The pages at the top are made anew, so only the entries' folders are copied.
static bool copy_files(const workspace *place, const shard *from, rbl_error *error) {
    list_each (file, &from->files) {
        if (!strchr(*file, '/')) continue;
        if (workspace_interrupted(place)) return rbl_fail(error, RBL_FAULT, "interrupted");
        const char *path = path_join(place->memory, from->folder, *file);
        if (!path_really_below(place->memory, from->folder, *file))
            return rbl_fail(error, RBL_BAD_INPUT, "%s is missing, or is not in the shard's folder itself",
                            path);
        inputs_add(path);
        if (!file_copy(path, workspace_draft_path(place, *file), error)) return false;
    }
    return true;
}

void shards_add_inputs(pool *memory, const text_list *folders, const char *record_file) {
    list_each (folder, folders) {
        inputs_add(*folder);
        inputs_add(path_join(memory, *folder, record_file));
    }
}

bool shards_collect(const workspace *place, const text_list *folders, shard_reader *read, shard_list *shards,
                    text_list *problems, rbl_error *error) {
    pool *memory = place->memory;
    list_each (folder, folders) {
        shard next = {.folder = *folder, .position = shards->count};
        const char *path = path_join(memory, *folder, place->record_file);
        if (!read(memory, path, &next, error)) return false;
        if (next.number < 1 || next.number > next.count)
            return rbl_fail(error, RBL_BAD_INPUT, "%s: shard must be from 1 to shard_count", path);
        if (!next.plan && next.count == 1)
            next.number = (uint32_t)next.position + 1, next.count = (uint32_t)folders->count;
        list_add(memory, shards, next);
    }
    if (!shards->count) return rbl_fail(error, RBL_BAD_INPUT, "there are no shards to merge");
    keep_sound_shards(memory, shards, problems);
    name_missing_shards(memory, shards, problems);
    list_each (each, shards)
        if (!copy_files(place, each, error)) return false;
    return true;
}
