#include "bench/play/verify.h"

#include <errno.h>
#include <string.h>

#include "bench/play/play.h"
#include "bench/play/survey.h"
#include "bench/play/trace.h"
#include "bench/process/machine.h"
#include "render-headless/files/whole_file.h"

enum {
    MANY_THREADS = 5,   ///< Odd, and more than a small machine's cores, so that work is split another way.
    EXTRA_PICTURES = 4, ///< Drawn along the way, in case the scene takes none while things move.
    EXTRA_WIDTH = 160,
    EXTRA_HEIGHT = 90,
};

/// A run to make. Each stage needs the traces of the one before.
typedef struct {
    enum { STAGE_FIRST_PRESET, STAGE_OTHER_PRESETS, STAGE_VARIATIONS, STAGE_COUNT } stage;
    size_t preset;
    const char *variation;
    scene_options options;
    bool draws, reloads;
} trial;

typedef struct {
    pool *memory;
    workspace place;
    const char *scene;
    text_list presets;
    LIST(trial) trials; ///< One for each of the record's runs.
    LIST(size_t) jobs;  ///< The trials of a stage.
    verify_record *record;
} verifier;

/// A trial in its child process.
typedef struct {
    const trial *trial;
    trace own, other;
    verify_run *run;
} comparer;

static const char *word_difference(pool *memory, const rbl_world *world, trace_verdict verdict,
                                   rbl_part_id part) {
    if (verdict == TRACE_LENGTH_DIFFERS) return "one run ends here and the other goes on";
    if (verdict == TRACE_SHOW_DIFFERS) return "in debris or particles; the outcome is the same so far";
    if (!part.index) return "in events or bonds; every part is the same so far";
    if (part.index > rbl_world_part_count(world))
        return pool_format(memory, "only the other run has built a part number %u", part.index);
    return pool_format(memory, "first in part %s", rbl_world_part(world, part).path);
}

static void compare_moment(comparer *self, const rbl_world *world, bool is_last) {
    rbl_part_id part = {0};
    trace_verdict verdict = trace_compare_moment(&self->other, world, is_last, &part);
    if (verdict == TRACE_SAME || (verdict == TRACE_SHOW_DIFFERS && self->trial->stage != STAGE_VARIATIONS))
        return;
    pool *memory = self->other.memory;
    verify_run *run = self->run;
    const char *path = rbl_world_part(world, part).path;
    run->status = RUN_FAILED;
    run->part = path ? pool_copy(memory, path) : NULL;
    run->message = pool_format(memory, "differs at step %u (%.4g s), %s", run->step, run->time,
                               word_difference(memory, world, verdict, part));
}

static bool watch_moment(void *context, player *playing, rbl_error *error) {
    comparer *self = context;
    const rbl_world *world = script_world(player_script(playing));
    uint32_t step = rbl_world_steps(world), steps = player_steps(playing);
    if (self->trial->draws && step % (steps / EXTRA_PICTURES + 1) == 0) {
        image picture = {0};
        if (!player_draw(playing, EXTRA_WIDTH, EXTRA_HEIGHT, &picture, error)) return false;
        image_free(&picture);
    }
    if (self->own.stream) trace_write_moment(&self->own, world, step == steps);
    if (self->run->status == RUN_FAILED) return true;
    self->run->step = step;
    self->run->time = rbl_world_time(world);
    if (self->other.stream) compare_moment(self, world, step == steps);
    return true;
}

static const char *trace_path(const verifier *self, size_t preset) {
    return workspace_draft_path(&self->place, pool_format(self->memory, ".trace-%zu", preset));
}

static bool play_trial(const verifier *self, comparer *comparing, rbl_error *error) {
    const trial *chosen = comparing->trial;
    whole_file own = {0};
    if (chosen->stage != STAGE_VARIATIONS && !whole_file_open(&own, trace_path(self, chosen->preset), error))
        return false;
    comparing->own.stream = own.stream;
    play_def play = {.scene = self->scene,
                     .preset = self->presets.items[chosen->preset],
                     .options = &chosen->options,
                     .draws = chosen->draws,
                     .reloads = chosen->reloads,
                     .on_moment = watch_moment,
                     .context = comparing};
    run_result result = play_scene(self->memory, &play);
    if (result.status != RUN_ERROR) return !own.stream || whole_file_commit(&own, error);
    whole_file_discard(&own);
    return rbl_fail(error, result.error, "%s", result.message);
}

static void set_error(pool *memory, verify_run *run, const rbl_error *error) {
    *run = (verify_run){
        .status = RUN_ERROR, .error = error->status, .message = pool_copy(memory, error->message)};
}

static void try_in_child(void *context, size_t job, pool *memory, void *answer) {
    const verifier *self = context;
    const trial *chosen = &self->trials.items[self->jobs.items[job]];
    comparer comparing = {.trial = chosen, .own.memory = memory, .other.memory = memory, .run = answer};
    rbl_error error;
    bool ok = true;
    if (chosen->stage != STAGE_FIRST_PRESET) {
        const char *path = trace_path(self, chosen->stage == STAGE_VARIATIONS ? chosen->preset : 0);
        comparing.other.stream = fopen(path, "rbe");
        ok = comparing.other.stream ||
             rbl_fail(&error, RBL_FAULT, "cannot read %s: %s", path, strerror(errno));
    }
    if (!ok || !play_trial(self, &comparing, &error)) set_error(memory, answer, &error);
    if (comparing.other.stream) fclose(comparing.other.stream);
}

static void keep_run(void *context, size_t job, void *answer, const child_end *end) {
    verifier *self = context;
    const trial *chosen = &self->trials.items[self->jobs.items[job]];
    verify_run *run = &self->record->runs.items[self->jobs.items[job]];
    *run = *(verify_run *)answer;
    if (end->error.status) {
        rbl_error error = play_explain_end(self->scene, end);
        set_error(self->memory, run, &error);
    }
    run->preset = self->presets.items[chosen->preset];
    run->variation = chosen->variation;
    if (run->status > self->record->status) self->record->status = run->status;
}

static bool has_other_instruction_set(void) {
    rbl_world_def def = rbl_world_def_default();
    rbl_world *world = rbl_world_create(&def, NULL);
    bool has_other = world && strcmp(rbl_world_instruction_set(world), "portable") != 0;
    rbl_world_destroy(world);
    return has_other;
}

static void plan_variations(verifier *self, trial base, bool flips_portable) {
    pool *memory = self->memory;
    base.stage = STAGE_VARIATIONS;
    base.variation = "again";
    list_add(memory, &self->trials, base);

    const uint32_t thread_counts[] = {1, 2, MANY_THREADS};
    for (size_t i = 0; i < sizeof thread_counts / sizeof *thread_counts; i++) {
        trial threaded = base;
        threaded.options.threads = thread_counts[i];
        threaded.variation = text_count(memory, thread_counts[i], "thread");
        if (thread_counts[i] != base.options.threads) list_add(memory, &self->trials, threaded);
    }
    trial flipped = base, reloaded = base, drawn = base;
    flipped.options.portable = !base.options.portable;
    flipped.variation = flipped.options.portable ? "portable" : "AVX2";
    if (flips_portable) list_add(memory, &self->trials, flipped);
    reloaded.reloads = true;
    reloaded.variation = "reloaded";
    list_add(memory, &self->trials, reloaded);
    drawn.draws = true;
    drawn.variation = "screenshots";
    if (!base.options.no_render) list_add(memory, &self->trials, drawn);
}

static void plan(verifier *self, const scene_options *options) {
    pool *memory = self->memory;
    bool flips_portable = has_other_instruction_set();
    for (size_t preset = 0; preset < self->presets.count; preset++) {
        trial base = {preset ? STAGE_OTHER_PRESETS : STAGE_FIRST_PRESET, preset, "outcome",
                      .options = *options};
        if (!base.options.threads) base.options.threads = 1;
        list_add(memory, &self->trials, base);
        plan_variations(self, base, flips_portable);
    }
    text_list *left_out = &self->record->not_checked;
    if (!flips_portable) list_add(memory, left_out, "AVX2, which this processor does not have");
    if (options->no_render) list_add(memory, left_out, "screenshots, because of --no-render");
    if (self->presets.count == 1) list_add(memory, left_out, "other presets, since only one was asked for");
    while (self->record->runs.count < self->trials.count)
        list_add(memory, &self->record->runs, (verify_run){0});
}

static bool run_stage(verifier *self, unsigned stage, const scene_options *options, rbl_error *error) {
    self->jobs.count = 0;
    for (size_t i = 0; i < self->trials.count; i++)
        if (self->trials.items[i].stage == stage) list_add(self->memory, &self->jobs, i);
    static const char *const labels[] = {"first run", "other presets", "variations"};
    child_batch batch = {
        .label = labels[stage],
        .limits = options,
        .count = self->jobs.count,
        .parallel = machine_jobs(options->threads),
        .answer_format = &verify_run_format,
        .answer_size = sizeof(verify_run),
        .work = try_in_child,
        .done = keep_run,
        .context = self,
    };
    return child_run_batch(&self->place, &batch, error);
}

static bool run_and_publish(verifier *self, const scene_options *options, rbl_error *error) {
    verify_record *record = self->record;
    survey found;
    if (!survey_find(self->memory, &(text_list){.items = &self->scene, .count = 1}, &found, error) ||
        !survey_load(&self->place, &(survey_def){.options = options, .parallel = 1}, &found, error))
        return false;
    const found_file *scene = found.files.items;
    if (scene->error) return rbl_fail(error, scene->error, "%s", scene->message);
    self->presets = survey_presets(scene, options, rbl_preset_names);
    plan(self, options);
    for (unsigned stage = 0; stage < STAGE_COUNT && record->status != RUN_ERROR; stage++)
        if (!run_stage(self, stage, options, error)) return false;

    size_t made = 0; // After an error, later stages are not.
    list_each (run, &record->runs)
        if (run->preset) record->runs.items[made++] = *run;
    record->runs.count = made;
    return workspace_publish(&self->place, record, &record->files, error);
}

bool verify_scene(pool *memory, const observer *watcher, const char *scene, const scene_options *options,
                  verify_record *record, rbl_error *error) {
    *record = (verify_record){.scene = scene};
    verifier self = {.memory = memory, .scene = scene, .record = record};
    if (!workspace_open(&self.place, memory, watcher, options->out, VERIFY_FILE, &verify_format, error))
        return false;
    bool ok = run_and_publish(&self, options, error);
    workspace_close(&self.place);
    return ok;
}
