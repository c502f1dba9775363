#include "bench/timing/bench_merge.h"

#include <string.h>

#include "bench/process/shards.h"
#include "bench/timing/bench_record.h"
#include "reports/io/files.h"

static bool read_shard(pool *memory, const char *path, shard *into, rbl_error *error) {
    bench_record *record = into->record = pool_take(memory, sizeof *record);
    if (!json_read(memory, path, &bench_format, record, error)) return false;
    into->number = record->shard;
    into->count = record->shard_count;
    into->plan = record->plan;
    into->files = record->files;
    if (!record->against.entries.count) return true;
    record->baseline = pool_take(memory, sizeof *record->baseline);
    return json_read(memory, path_join(memory, into->folder, AGAINST_FILE), &bench_format, record->baseline,
                     error);
}

/// Keeps the scenes in the order of their names, and each one's results in theirs.
static void add_results(pool *memory, bench_record *outline, const bench_record *share) {
    if (!outline->setting.started) outline->setting = share->setting;
    if (strcmp(share->setting.started, outline->setting.started) < 0)
        outline->setting.started = share->setting.started;
    list_each (result, &share->results) {
        list_add(memory, &outline->results, *result);
        bench_result *place = &outline->results.items[outline->results.count - 1];
        for (; place > outline->results.items && strcmp(place[-1].scene, result->scene) > 0; place--)
            *place = place[-1];
        *place = *result;
    }
}

static void note_other_machines(const workspace *place, const shard_list *shards) {
    const bench_setting *first = &((const bench_record *)shards->items->record)->setting;
    list_each (each, shards) {
        const bench_setting *own = &((const bench_record *)each->record)->setting;
        bool same_machine =
            text_same(own->machine.cpu, first->machine.cpu) && own->machine.cores == first->machine.cores;
        if (same_machine && own->build.id == first->build.id) continue;
        place->observer->notice(pool_format(
            place->memory, "%s ran %s than %s, which is the one that the report names", each->folder,
            same_machine ? "another build" : "on another kind of machine", shards->items->folder));
    }
}

/// Shards are dealt different scenes, but reports may have been made of anything.
static bool check_distinct(pool *memory, const shard_list *shards, rbl_error *error) {
    list_each (each, shards)
        for (const shard *earlier = shards->items; !each->plan && earlier < each; earlier++)
            list_each (result, &((const bench_record *)each->record)->results)
                if (bench_find_result(earlier->record, result))
                    return rbl_fail(
                        error, RBL_BAD_INPUT,
                        "%s and %s both hold %s: `rubble report` joins their logs as its runs, and "
                        "`rubble compare` compares them",
                        earlier->folder, each->folder, bench_result_name(memory, result));
    return true;
}

static bool are_same_rules(pool *memory, const verdict_rules *a, const verdict_rules *b) {
    return text_same(json_as_line(memory, verdict_rules_json.fields, a),
                     json_as_line(memory, verdict_rules_json.fields, b));
}

static bool merge_into(workspace *place, const text_list *folders, bench_record *merged, rbl_error *error) {
    pool *memory = place->memory;
    shard_list shards = {0};
    bench_record outline = {0}, baseline = {0};
    if (!shards_collect(place, folders, read_shard, &shards, &outline.problems, error) ||
        !check_distinct(memory, &shards, error))
        return false;
    note_other_machines(place, &shards);
    outline.plan = shards.items->plan;
    list_each (each, &shards) {
        const bench_record *share = each->record;
        add_results(memory, &outline, share);
        if (!share->baseline) continue;
        add_results(memory, &baseline, share->baseline);
        if (outline.baseline && !are_same_rules(memory, &outline.against.rules, &share->against.rules))
            return rbl_fail(
                error, RBL_BAD_INPUT,
                "%s was judged by another --metric, --threshold, --accept or --fail-inconclusive than %s",
                each->folder, shards.items->folder);
        outline.baseline = &baseline;
        outline.against.rules = share->against.rules;
    }
    if (!outline.results.count) list_add(memory, &outline.problems, "no scene ran");
    return bench_record_gather(memory, place->draft, &outline, merged, error) &&
           bench_record_write(place, merged, error);
}

bool bench_merge(pool *memory, const observer *watcher, const text_list *folders, const char *out,
                 bench_record *merged, rbl_error *error) {
    workspace place;
    shards_add_inputs(memory, folders, BENCH_FILE);
    if (!workspace_open(&place, memory, watcher, out, BENCH_FILE, &bench_format, error)) return false;
    bool ok = merge_into(&place, folders, merged, error);
    workspace_close(&place);
    return ok;
}
