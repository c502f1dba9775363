#include "bench/timing/report.h"

#include <inttypes.h>
#include <string.h>

#include "bench/play/frame_log.h"
#include "bench/timing/bench_record.h"
#include "bench/timing/log_search.h"
#include "core/base/hash.h"
#include "render-headless/files/inputs.h"
#include "reports/io/files.h"
#include "reports/timing/log_reader.h"

/// What is kept of a log that is in the record, to hold later ones against it.
typedef struct {
    const char *path;
    const char *result;     ///< Its name, and which build of --against it is of.
    const char *conditions; ///< All that must be the same in two runs of a result.
    const char *identity;   ///< The same only in a copy of it. Empty if it has no notes.
} known_log;

typedef struct {
    const char *from, *to;
} file_to_copy;

typedef struct {
    pool *memory;
    const observer *observer;
    const report_def *def;
    bench_record *record;
    text_list paths;
    LIST(known_log) known;
    LIST(file_to_copy) copies;
} report;

/// `rubble run` says in result.json what its frames.csv is of.
static bool name_from_result(pool *scratch, timing_log *log) {
    run_result result = {0};
    rbl_error none;
    const char *beside = path_join(scratch, path_folder(scratch, log->path), RESULT_FILE);
    if (strcmp(path_name(log->path), FRAME_LOG_FILE) != 0 ||
        !json_read(scratch, beside, &result_format, &result, &none))
        return false;
    text_list changes = result.sets;
    list_each (param, &result.params) list_add(scratch, &changes, *param);
    log->notes = (run_notes){.scene = result.scene,
                             .preset = result.preset,
                             .variant = text_join(scratch, &changes, ","),
                             .status = result.status == RUN_PASSED ? RUN_PASSED : RUN_FAILED,
                             .message = result.message,
                             .seed = result.seed,
                             .instruction_set = result.instruction_set,
                             .hash = result.hash,
                             .setup_ms = result.timing.setup_ms,
                             .peak_memory_mb = result.peak_memory_mb,
                             .setting.threads = result.threads};
    list_each (shot, &result.screenshots) list_add(scratch, &log->notes.screenshots, shot->name);
    return true;
}

/// A file's name, or its whole path if another file has that name too.
static const char *name_of_file(const report *self, pool *scratch, const char *path) {
    const char *name = path_without_extension(scratch, path_name(path));
    list_each (other, &self->paths)
        if (*other != path && strcmp(path_without_extension(scratch, path_name(*other)), name) == 0)
            return path;
    return name;
}

static void name_from_file(const report *self, pool *scratch, timing_log *log) {
    const char *name = name_of_file(self, scratch, log->path);
    log->notes.file = log->path;
    log->notes.position = UINT32_MAX; // After the scenes that they stand beside.
    log->notes.scene = self->def->scene ? self->def->scene : name;
    if (!log->notes.captured) log->notes.preset = self->def->scene ? name : "log";
}

static known_log describe(pool *memory, const timing_log *log) {
    const run_notes *notes = &log->notes;
    const bench_setting *setting = &notes->setting;
    const char *name = bench_result_name(
        memory, &(bench_result){.scene = notes->scene, .preset = notes->preset, .variant = notes->variant});
    // Runs of one benchmark that end in different states are for the analysis to fail.
    bool is_benchmark = text_is_set(setting->started);
    run_notes conditions = {.seed = notes->seed, .source = notes->source, .setting = *setting};
    conditions.hash.state = is_benchmark ? 0 : notes->hash.state;
    conditions.setting.started = NULL;
    conditions.setting.budget_ms = 0;
    return (known_log){.path = log->path,
                       .result =
                           pool_format(memory, "%s%s", name, notes->is_baseline ? " in the old build" : ""),
                       .conditions = run_notes_cell(memory, &conditions),
                       .identity = notes->setup_ms > 0 ? run_notes_cell(memory, notes) : ""};
}

/// Where `rubble bench` would put a log, unless its names would lead out of the output folder, or hide it.
static const char *folder_for(const report *self, const run_notes *notes) {
    pool *memory = self->memory;
    const char *folder = path_join(memory, notes->scene, notes->preset);
    if (text_is_set(notes->variant))
        folder = path_join(memory, folder, text_percent_escaped(memory, notes->variant, "/\\:*?\"<>|"));
    bool is_plain = path_stays_below(folder) && *folder != '.' && !strstr(folder, "/.");
    return is_plain ? folder : pool_format(memory, "log-%zu", self->known.count);
}

/// The log and its pictures are copied, so that the output folder stands alone.
static void plan_copies(report *self, timing_log *log, size_t run) {
    pool *memory = self->memory;
    const char *source = path_folder(memory, log->path), *folder = folder_for(self, &log->notes);
    const char *copy = path_join(
        memory, folder, pool_format(memory, "%s-%zu.csv", log->notes.is_baseline ? "against" : "run", run));
    list_add(memory, &self->copies, (file_to_copy){log->path, copy});
    log->path = copy;
    list_each (shot, &log->notes.screenshots) {
        const char *file = pool_format(memory, "%s.png", *shot);
        if (run == 1 && path_really_below(memory, source, file))
            list_add(memory, &self->copies,
                     (file_to_copy){path_join(memory, source, file), path_join(memory, folder, file)});
    }
}

/// A file that does not name its scene keeps its own name, in a folder that no other report would give it. It
/// is copied once, however many results it holds.
static void plan_plain_copy(report *self, timing_log *log) {
    pool *memory = self->memory;
    const char *key = pool_format(memory, "%s\n%s", log->notes.scene, log->path),
               *name = path_name(log->path);
    const char *copy = pool_format(memory, "logs/%016" PRIx64 "/%s%s", rbl_hash_bytes(0, key, strlen(key)),
                                   *name == '.' ? "_" : "", name);
    if (!self->copies.count || strcmp(self->copies.items[self->copies.count - 1].to, copy) != 0)
        list_add(memory, &self->copies, (file_to_copy){log->path, copy});
    log->path = copy;
}

static bool add_log(report *self, pool *scratch, timing_log *log, rbl_error *error) {
    bool names_itself =
        text_is_set(log->notes.scene) || (!log->notes.captured && name_from_result(scratch, log));
    if (!names_itself) name_from_file(self, scratch, log);

    known_log own = describe(self->memory, log);
    size_t run = 1;
    list_each (other, &self->known) {
        if (strcmp(other->result, own.result) != 0) continue;
        if (*own.identity && strcmp(other->identity, own.identity) == 0) {
            self->observer->notice(
                pool_format(scratch, "%s is a copy of %s, and is left out", own.path, other->path));
            return true;
        }
        if (strcmp(other->conditions, own.conditions) != 0)
            return rbl_fail(error, RBL_BAD_INPUT,
                            "%s and %s are both of %s, but differ in machine, build, scene or options: "
                            "report them apart, and use `rubble compare`",
                            other->path, own.path, own.result);
        run++;
    }
    list_add(self->memory, &self->known, own);
    if (names_itself)
        plan_copies(self, log, run);
    else
        plan_plain_copy(self, log);
    analysis_add_log(self->memory, self->record, log);
    return true;
}

static bool add_file(report *self, const char *path, rbl_error *error) {
    pool scratch = {0};
    timing_logs logs;
    bool ok = log_read(&scratch, path, &logs, error);
    list_each (log, &logs) ok = ok && add_log(self, &scratch, log, error);
    pool_free(&scratch);
    return ok;
}

/// A scene that erred leaves no log, so only the bench.json of its folder tells of it.
static void add_erred_scenes(const report *self, const char *folder) {
    bench_record earlier = {0};
    rbl_error none;
    if (!json_read(self->memory, path_join(self->memory, folder, BENCH_FILE), &bench_format, &earlier, &none))
        return;
    for (uint32_t position = 0; position < earlier.results.count; position++) {
        bench_result result = earlier.results.items[position];
        if (result.status != RUN_ERROR || bench_find_result(self->record, &result)) continue;
        result.position = position;
        if (!result.variant) result.variant = "";
        list_add(self->memory, &self->record->results, result);
    }
}

static bool write_output(const report *self, rbl_error *error) {
    list_each (copy, &self->copies) inputs_add(copy->from);
    workspace place;
    if (!workspace_open(&place, self->memory, self->observer, self->def->out, BENCH_FILE, &bench_format,
                        error))
        return false;
    bool ok = true;
    list_each (copy, &self->copies)
        ok = ok && file_copy(copy->from, workspace_draft_path(&place, copy->to), error);
    if (ok) analysis_finish(self->memory, self->record, place.draft);
    ok = ok && bench_record_write(&place, self->record, error);
    workspace_close(&place);
    return ok;
}

bool report_make(pool *memory, const observer *watcher, const report_def *def, bench_record *record,
                 rbl_error *error) {
    *record = (bench_record){.setting.budget_ms = def->budget_ms};
    report self = {.memory = memory, .observer = watcher, .def = def, .record = record};
    bool ok = log_search(memory, watcher, def, &self.paths, error);
    for (size_t i = 0; ok && i < self.paths.count; i++) {
        watcher->progress(self.paths.items[i], (double)i / (double)self.paths.count);
        ok = add_file(&self, self.paths.items[i], error);
    }
    watcher->progress(NULL, 1);
    list_each (path, &def->paths) add_erred_scenes(&self, *path);
    return ok && write_output(&self, error);
}
