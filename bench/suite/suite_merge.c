#include "bench/suite/suite_merge.h"

#include <math.h>
#include <string.h>

#include "bench/process/shards.h"
#include "bench/suite/baselines.h"
#include "bench/suite/suite_run.h"

static bool read_shard(pool *memory, const char *path, shard *into, rbl_error *error) {
    suite_record *suite = into->record = pool_take(memory, sizeof *suite);
    if (!suite_read(memory, path, suite, error)) return false;
    into->number = suite->shard;
    into->count = suite->shard_count;
    into->plan = suite->plan;
    into->files = suite->files;
    return true;
}

/// Takes the entries back in the order in which they were dealt.
static void gather_entries(pool *memory, const shard_list *shards, suite_record *merged) {
    for (size_t round = 0, before = SIZE_MAX; before != merged->entries.count; round++) {
        before = merged->entries.count;
        list_each (each, shards) {
            const suite_record *suite = each->record;
            if (round < suite->entries.count) list_add(memory, &merged->entries, suite->entries.items[round]);
        }
    }
    for (size_t first = 0, count; first < merged->entries.count; first += count) {
        count = suite_entries_of_scene(merged, first);
        suite_compare_presets(memory, &merged->entries.items[first], count);
    }
}

static void add_new_texts(pool *memory, text_list *list, const text_list *more) {
    list_each (text, more)
        if (!text_list_has(list, *text)) list_add(memory, list, *text);
}

static bool merge_into(workspace *place, const text_list *folders, suite_record *merged, rbl_error *error) {
    pool *memory = place->memory;
    shard_list shards = {0};
    text_list problems = {0};
    if (!shards_collect(place, folders, read_shard, &shards, &problems, error)) return false;

    const suite_record *first = shards.items->record;
    *merged = (suite_record){.rubble_version = first->rubble_version,
                             .started = first->started,
                             .shard = 1,
                             .shard_count = 1,
                             .plan = first->plan,
                             .filter = first->filter,
                             .baselines = first->baselines,
                             .rendered = first->rendered,
                             .exact = first->exact,
                             .problems = problems,
                             .unclaimed_baselines = first->unclaimed_baselines,
                             .libraries = first->libraries};
    if (first->seal == baselines_seal(first->baselines, shards.items->folder))
        merged->seal = baselines_seal(merged->baselines, place->folder);
    list_each (each, &shards) {
        const suite_record *suite = each->record;
        if (strcmp(suite->started, merged->started) < 0) merged->started = suite->started;
        merged->wall_s = fmax(merged->wall_s, suite->wall_s);
        add_new_texts(memory, &merged->problems, &suite->problems);
        add_new_texts(memory, &merged->dead_baselines, &suite->dead_baselines);
    }
    text_list_sort(&merged->dead_baselines);
    gather_entries(memory, &shards, merged);
    if (!merged->entries.count) list_add(memory, &merged->problems, "no scene ran");
    return suite_publish(place, merged, error);
}

bool suite_merge(pool *memory, const observer *watcher, const text_list *folders, const char *out,
                 suite_record *merged, rbl_error *error) {
    shards_add_inputs(memory, folders, SUITE_FILE);
    workspace place;
    if (!workspace_open(&place, memory, watcher, out, SUITE_FILE, &suite_format, error)) return false;
    bool ok = merge_into(&place, folders, merged, error);
    workspace_close(&place);
    return ok;
}
