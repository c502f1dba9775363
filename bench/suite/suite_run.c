#include "bench/suite/suite_run.h"

#include <string.h>

#include "bench/play/play.h"
#include "bench/process/clock.h"
#include "bench/process/machine.h"
#include "bench/suite/baselines.h"
#include "bench/suite/dead_baselines.h"
#include "bench/suite/scene_check.h"
#include "core/base/hash.h"
#include "render-headless/files/inputs.h"
#include "reports/io/files.h"
#include "reports/suite/findings.h"
#include "reports/suite/outcome.h"
#include "reports/suite/suite_pages.h"

typedef struct {
    const suite_def *def;
    pool *memory;
    workspace place;
    suite_record *suite;
    LIST(size_t) jobs;     ///< Entries to run. The others failed to load.
    LIST(bool) is_pending; ///< By entry.
    size_t settled;        ///< Entries whose verdict is final. They are the first ones.
    bool has_failed;       ///< To write a file, which stops the run.
    rbl_error failure;
} tester;

void suite_compare_presets(pool *memory, suite_entry *entries, size_t count) {
    const suite_entry *first = NULL;
    for (suite_entry *entry = entries; entry < entries + count; entry++) {
        if (entry->status == RUN_ERROR) continue;
        if (!first) first = entry;
        if (entry->outcome_hash == first->outcome_hash) continue;
        entry->status = RUN_FAILED;
        entry->message = checks_word_preset_mismatch(memory, entry->file, entry->preset, first->preset);
    }
}

size_t suite_entries_of_scene(const suite_record *suite, size_t first) {
    const suite_entry *entries = suite->entries.items;
    size_t end = first;
    while (end < suite->entries.count && strcmp(entries[end].scene, entries[first].scene) == 0) end++;
    return end - first;
}

/// Settles, in order, each scene whose entries have all run.
static void settle(tester *self) {
    suite_record *suite = self->suite;
    while (self->settled < suite->entries.count && !self->has_failed) {
        size_t count = suite_entries_of_scene(suite, self->settled);
        if (memchr(&self->is_pending.items[self->settled], true, count)) return;
        suite_entry *entries = &suite->entries.items[self->settled];
        suite_compare_presets(self->memory, entries, count);
        for (size_t i = 0; i < count && !self->has_failed; i++) {
            acceptance update = {
                .root = suite->baselines, .out = self->place.draft, .is_update = self->def->update};
            self->has_failed = !(update.is_update ? baselines_accept : baselines_check_claim)(
                self->memory, &update, &entries[i], &self->failure);
            if (self->def->on_entry) self->def->on_entry(suite, &entries[i]);
        }
        self->settled += count;
    }
}

static void check_in_child(void *context, size_t job, pool *memory, void *answer) {
    const tester *self = context;
    suite_entry *entry = answer;
    *entry = self->suite->entries.items[self->jobs.items[job]];
    scene_check_def def = {self->def->options, baselines_of_entry(memory, self->suite->baselines, entry),
                           self->place.draft, self->def->exact, self->def->prune};
    scene_check(memory, &def, entry);
}

static void keep_entry(void *context, size_t job, void *answer, const child_end *end) {
    tester *self = context;
    suite_entry *entry = &self->suite->entries.items[self->jobs.items[job]], planned = *entry;
    *entry = *(suite_entry *)answer;
    entry->scene = planned.scene;
    entry->file = planned.file;
    entry->preset = planned.preset;
    entry->folder = planned.folder;
    entry->wall_s = end->wall_s;
    entry->cpu_s = end->cpu_s;
    if (end->error.status) {
        scene_check_set_error(self->memory, entry, end->error.status,
                              play_explain_end(entry->file, end).message);
        entry->frames = end->steps_taken;
    }
    if (entry->crashed && workspace_is_full(entry->message)) {
        self->has_failed = true;
        rbl_fail(&self->failure, RBL_FAULT, "%s", entry->message);
    }
    self->is_pending.items[self->jobs.items[job]] = false;
    settle(self);
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    return rbl_hash_bytes(hash, text, strlen(text) + 1);
}

/// Of what decides a result, and not of what only decides how fast it comes.
static uint64_t hash_options(pool *memory, const scene_options *options) {
    uint64_t hash = hash_text(0, RBL_VERSION);
    hash = hash_text(hash, text_join(memory, &options->sets, "\n"));
    hash = hash_text(hash, text_join(memory, &options->params, "\n"));
    uint64_t numbers[] = {options->seed.given, options->seed.value, options->size[0], options->size[1],
                          options->no_render};
    return rbl_hash(hash, numbers);
}

static void add_entry(tester *self, const found_file *scene, const char *preset) {
    pool *memory = self->memory;
    suite_entry entry = {.scene = scene->name,
                         .file = scene->file,
                         .preset = preset,
                         .folder = path_join(memory, scene->name, preset)};
    if (scene->error)
        scene_check_set_error(memory, &entry, scene->error, scene->message);
    else
        list_add(memory, &self->jobs, self->suite->entries.count);
    list_add(memory, &self->is_pending, !scene->error);
    list_add(memory, &self->suite->entries, entry);
}

/// Deals the entries out to the shards like cards, so that their counts differ by one at most.
static bool plan(tester *self, const survey *found, rbl_error *error) {
    suite_record *suite = self->suite;
    suite->plan = hash_options(self->memory, self->def->options) + suite->exact;
    size_t dealt = 0;
    list_each (scene, &found->files) {
        if (scene->selected && scene->is_library) list_add(self->memory, &suite->libraries, scene->file);
        if (!survey_is_scene(scene)) continue;
        uint64_t source = 0;
        if (baselines_hash_source(scene->file, &source, NULL)) suite->plan = rbl_hash(suite->plan, source);
        text_list presets = survey_presets(scene, self->def->options, survey_default_preset);
        list_each (preset, &presets) {
            // The presets of a scene that does not load are not known, so no filter rules it out by them.
            if (!scene->error && !survey_filter_matches(suite->filter, scene->name, scene->file, *preset))
                continue;
            suite->plan = hash_text(hash_text(suite->plan, scene->name), *preset);
            if (dealt++ % suite->shard_count == suite->shard - 1) add_entry(self, scene, *preset);
        }
    }
    return dealt || rbl_fail(error, RBL_BAD_INPUT, "no scenes match the filter '%s'", suite->filter);
}

/// The folders are inputs, and not the files, which an update may replace; but what a linked file leads to
/// is.
void suite_add_inputs(pool *memory, const suite_def *def) {
    if (def->baselines) inputs_add(def->baselines);
    survey found;
    if (!survey_find(memory, &def->paths, &found, NULL)) return; // The run itself says why.
    list_each (scene, &found.files) {
        const char *folder = baselines_of_scene(memory, def->baselines, scene->name, scene->file);
        if (!def->baselines) inputs_add(path_folder(memory, folder));
        inputs_add(folder);
        text_list files = {0};
        if (path_is_folder(folder)) folder_list(memory, folder, &files, NULL);
        list_each (file, &files) {
            const char *path = path_join(memory, folder, *file);
            const char *real_folder = path_real(memory, path_folder(memory, path));
            inputs_add(real_folder);
            if (!path_really_below(memory, real_folder, path_name(path))) inputs_add(path);
        }
    }
}

static bool run_entries(tester *self, rbl_error *error) {
    child_batch batch = {
        .label = "testing",
        .limits = self->def->options,
        .count = self->jobs.count,
        .parallel = self->def->parallel,
        .answer_format = &suite_entry_format,
        .answer_size = sizeof(suite_entry),
        .work = check_in_child,
        .done = keep_entry,
        .context = self,
        .enough = &self->has_failed,
    };
    settle(self);
    if (!child_run_batch(&self->place, &batch, error)) return false;
    if (self->has_failed) *error = self->failure;
    return !self->has_failed;
}

/// From all that an approval would write, so that only a run with the very same changes has the same name.
static bool name_run(const workspace *place, suite_record *suite, rbl_error *error) {
    suite->run = hash_text(suite->plan, text_is_set(suite->baselines) ? suite->baselines : "");
    text_list files = {0};
    list_each (entry, &suite->entries) {
        if (entry->status != RUN_PASSED && !baselines_can_accept(entry)) continue;
        suite->run = rbl_hash(hash_text(suite->run, entry->file), entry->outcome);
        list_add(place->memory, &files, path_join(place->memory, entry->folder, OUTCOME_FILE));
        list_each (shot, &entry->screenshots) {
            if (shot->verdict == SHOT_REMOVED) suite->run = hash_text(suite->run, shot->name);
            if (shot_verdict_fails(shot->verdict) && text_is_set(shot->actual))
                list_add(place->memory, &files, shot->actual);
        }
    }
    list_each (file, &files) {
        uint64_t content = 0;
        if (!baselines_hash_source(workspace_draft_path(place, *file), &content, error)) return false;
        suite->run = rbl_hash(hash_text(suite->run, *file), content);
    }
    return true;
}

bool suite_publish(workspace *place, suite_record *suite, rbl_error *error) {
    if (!name_run(place, suite, error)) return false;
    suite_add_up(suite);
    findings_add_notes(place->memory, suite);
    baselines_offer_approval(place->memory, suite, place->folder);
    return suite_pages_write(place->draft, suite, error) &&
           workspace_publish(place, suite, &suite->files, error);
}

static bool run_and_publish(tester *self, rbl_error *error) {
    const suite_def *def = self->def;
    suite_record *suite = self->suite;
    double start_s = clock_seconds();
    survey found;
    survey_def loading = {def->options, def->parallel, def->filter, suite->baselines};
    if (!survey_find(self->memory, &def->paths, &found, error) ||
        !survey_load(&self->place, &loading, &found, error) || !plan(self, &found, error) ||
        !run_entries(self, error))
        return false;

    suite_add_up(suite);
    bool prune = def->prune && suite->totals.errors == 0;
    if (!dead_baselines_find(self->memory, &found, def->options, prune, suite, error)) return false;
    if (def->prune && !prune)
        list_add(self->memory, &suite->notes, "nothing was pruned, since a scene did not reach its end");
    if (def->update && suite->totals.passed < suite->totals.entries)
        list_add(self->memory, &suite->notes, "what still fails was not updated");
    suite->wall_s = clock_seconds() - start_s;
    suite->seal = baselines_seal(suite->baselines, self->place.folder);
    return suite_publish(&self->place, suite, error);
}

bool suite_run(pool *memory, const observer *watcher, const suite_def *def, suite_record *suite,
               rbl_error *error) {
    *suite = (suite_record){
        .rubble_version = RBL_VERSION,
        .started = clock_date(memory),
        .shard = def->shard[0],
        .shard_count = def->shard[1],
        .filter = def->filter,
        .baselines = def->baselines ? path_tidy(memory, def->baselines) : NULL,
        .rendered = !def->options->no_render,
        .exact = def->exact,
    };
    tester self = {.def = def, .memory = memory, .suite = suite};
    if (!workspace_open(&self.place, memory, watcher, def->options->out, SUITE_FILE, &suite_format, error))
        return false;
    bool ok = run_and_publish(&self, error);
    workspace_close(&self.place);
    return ok;
}
