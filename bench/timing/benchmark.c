#include "bench/timing/benchmark.h"

#include <math.h>

#include "bench/process/clock.h"
#include "bench/process/machine.h"
#include "bench/timing/bench_plan.h"
#include "bench/timing/bench_record.h"
#include "bench/timing/sweep.h"
#include "bench/timing/timed_run.h"
#include "render-headless/files/inputs.h"
#include "reports/io/files.h"

enum { RUNS_A_REVIEW = 10, MOST_RUNS_AGAINST = 100 };

/// Runs for verdicts that are in doubt may take this many times as long as the first ones, or else this long.
static const double MOST_OVERTIME = 4, LEAST_OVERTIME_S = 120;

/// A timed run keeps its own time limit, and gives the better message.
static const double WATCHDOG_SLACK_S = 10;

typedef struct {
    bench_case *subject;
    bench_side side;
    uint32_t run; ///< From 1. A warm-up is 0.
} bench_job;

typedef struct {
    const benchmark_def *def;
    pool *memory;
    workspace place;
    bench_plan plan;
    bench_setting settings[SIDE_COUNT];
    LIST(bench_job) jobs;
} bench;

/// A side is not run if it lacks the scene, or once it or the new side has erred.
static bool sits_out(const bench_case *subject, bench_side side) {
    return !subject->sides[side].file || subject->sides[NEW_SIDE].status == RUN_ERROR ||
           subject->sides[side].status == RUN_ERROR;
}

/// The old side has the new one's spans and events, unless this build has played an older scene to its end.
static const warm_up *warm_up_of(bench_job job) {
    const warm_up *own = &job.subject->warmed[job.side];
    return own->settings.count ? own : &job.subject->warmed[NEW_SIDE];
}

/// Within the output folder. NULL for a run that leaves none.
static const char *log_path(const bench *self, bench_job job) {
    if (!job.run || !warm_up_of(job)->run.frames) return NULL;
    return pool_format(self->memory, "%s/%s-%u.csv", job.subject->folder,
                       job.side == NEW_SIDE ? "run" : "against", job.run);
}

static play_def describe_play(const bench *self, bench_job job) {
    const bench_case *subject = job.subject;
    bool draws = job.side == NEW_SIDE && !self->def->options->no_render;
    return (play_def){.scene = subject->sides[job.side].file,
                      .preset = subject->sides[job.side].preset,
                      .options = subject->options[job.side],
                      .draws = draws,
                      .ends_with_picture = draws,
                      .picture_folder = workspace_draft_path(&self->place, subject->folder)};
}

/// Gives an error to the result, unless the run reached its end.
static void keep_status(bench *self, bench_job job, run_result *run, const child_end *end) {
    play_def play = describe_play(self, job);
    play_complete(self->memory, &play, end, run);
    bench_result *result = &job.subject->sides[job.side];
    if (run->status <= result->status) return;
    result->status = run->status;
    result->error = run->error;
    result->message = pool_format(self->memory, "%s%s", run->message,
                                  sweep_hint(self->memory, &self->def->sweeps, run->message));
}

static void warm_up_in_child(void *context, size_t index, pool *memory, void *answer) {
    const bench *self = context;
    *(warm_up *)answer = warm_up_play(memory, describe_play(self, self->jobs.items[index]));
}

static void keep_warm_up(void *context, size_t index, void *answer, const child_end *end) {
    bench *self = context;
    bench_job job = self->jobs.items[index];
    warm_up *warmed = &job.subject->warmed[job.side];
    *warmed = *(warm_up *)answer;
    if (job.side == NEW_SIDE) keep_status(self, job, &warmed->run, end);
}

static bool warm_up_all(bench *self, rbl_error *error) {
    list_each (subject, &self->plan.cases)
        for (bench_side side = 0; side < SIDE_COUNT; side++)
            if (!sits_out(subject, side) && (side == NEW_SIDE || self->def->against_scenes))
                list_add(self->memory, &self->jobs, (bench_job){subject, side, 0});
    child_batch batch = {
        .label = "warming up",
        .limits = self->def->options,
        .count = self->jobs.count,
        .parallel = machine_jobs(self->def->options->threads),
        .answer_format = &warm_up_format,
        .answer_size = sizeof(warm_up),
        .work = warm_up_in_child,
        .done = keep_warm_up,
        .context = self,
    };
    return child_run_batch(&self->place, &batch, error);
}

static run_notes start_notes(const bench *self, bench_job job) {
    const bench_result *result = &job.subject->sides[job.side];
    const warm_up *warmed = warm_up_of(job);
    const uint32_t *shard = self->def->shard;
    run_notes notes = {
        .scene = result->scene,
        .file = result->file,
        .preset = result->preset,
        .variant = result->variant,
        .is_baseline = job.side == OLD_SIDE,
        .position = (uint32_t)(job.subject - self->plan.cases.items) * shard[1] + shard[0] - 1,
        .run = job.run,
        .quality = result->quality,
        .source = result->source,
        .spans = {.items = warmed->spans.items, .count = warmed->spans.count},
        .setting = self->settings[job.side],
    };
    if (job.side == OLD_SIDE) {
        notes.rules = self->def->rules;
    } else {
        notes.limits = warmed->limits;
        list_each (shot, &warmed->run.screenshots) list_add(self->memory, &notes.screenshots, shot->name);
    }
    return notes;
}

static void time_in_child(void *context, size_t index, pool *memory, void *answer) {
    const bench *self = context;
    bench_job job = self->jobs.items[index];
    if (sits_out(job.subject, job.side)) return;
    const char *log = log_path(self, job);
    timed_run_def def = {.binary =
                             job.side == OLD_SIDE && self->def->against ? self->def->against : OWN_BINARY,
                         .options = job.subject->options[job.side],
                         .renders = self->def->renders,
                         .scratch_folder = workspace_draft_path(&self->place, ".run"),
                         .log = log ? workspace_draft_path(&self->place, log) : NULL,
                         .notes = start_notes(self, job),
                         .warmed = warm_up_of(job)};
    *(run_result *)answer = timed_run(memory, &def);
}

static void keep_timed_run(void *context, size_t index, void *answer, const child_end *end) {
    bench *self = context;
    bench_job job = self->jobs.items[index];
    if (sits_out(job.subject, job.side)) return;
    run_result *run = answer;
    keep_status(self, job, run, end);
    bench_result *result = &job.subject->sides[job.side];
    result->seed = run->seed;
    result->hash = run->hash;
    if (run->status != RUN_ERROR) {
        if (job.run) list_add(self->memory, &result->whole.runs, (bench_run){.log = log_path(self, job)});
        return;
    }
    list_each (earlier, &result->whole.runs)
        if (earlier->log) file_remove_below(self->memory, self->place.draft, earlier->log, NULL);
    result->whole.runs.count = 0;
}

/// The two sides take turns at going first. Round 0 warms up the old one.
static bool run_rounds(bench *self, const char *label, uint32_t first, uint32_t last, rbl_error *error) {
    self->jobs.count = 0;
    for (uint32_t run = first; run <= last; run++)
        list_each (subject, &self->plan.cases)
            for (uint32_t turn = 0; turn < SIDE_COUNT; turn++) {
                bench_side side = (run + turn) % SIDE_COUNT;
                bool takes_part = side == OLD_SIDE || run > 0;
                if (takes_part && subject->wants_runs && !sits_out(subject, side))
                    list_add(self->memory, &self->jobs, (bench_job){subject, side, run});
            }
    scene_options limits = *self->def->options;
    limits.timeout_s = scene_timeout_s(&limits) + WATCHDOG_SLACK_S;
    child_batch batch = {
        .label = label,
        .limits = &limits,
        .count = self->jobs.count,
        .parallel = 1,
        .answer_format = &result_format,
        .answer_size = sizeof(run_result),
        .work = time_in_child,
        .done = keep_timed_run,
        .context = self,
    };
    return child_run_batch(&self->place, &batch, error);
}

static bool gather(const bench *self, pool *memory, bench_record *record, rbl_error *error) {
    const benchmark_def *def = self->def;
    bench_record baseline = {.setting = self->settings[OLD_SIDE]};
    bench_record outline = {.setting = self->settings[NEW_SIDE],
                            .shard = def->shard[0],
                            .shard_count = def->shard[1],
                            .plan = self->plan.hash,
                            .against.rules = def->rules,
                            .baseline = benchmark_compares(def) && self->plan.cases.count ? &baseline : NULL};
    list_each (subject, &self->plan.cases) {
        if (subject->sides[NEW_SIDE].file) list_add(memory, &outline.results, subject->sides[NEW_SIDE]);
        if (subject->sides[OLD_SIDE].file) list_add(memory, &baseline.results, subject->sides[OLD_SIDE]);
    }
    return bench_record_gather(memory, self->place.draft, &outline, record, error);
}

/// On a noisy machine a verdict takes more runs than on a quiet one.
static bool settle_doubts(bench *self, uint32_t runs, double overtime_s, rbl_error *error) {
    double deadline_s = clock_seconds() + overtime_s;
    for (; runs + RUNS_A_REVIEW <= MOST_RUNS_AGAINST && clock_seconds() < deadline_s; runs += RUNS_A_REVIEW) {
        pool scratch = {0};
        bench_record so_far;
        bool ok = gather(self, &scratch, &so_far, error);
        bool any_in_doubt = ok && bench_plan_review(&self->plan, &so_far.against);
        pool_free(&scratch);
        if (!any_in_doubt) return ok;
        const char *label =
            pool_format(self->memory, "in doubt: runs %u to %u", runs + 1, runs + RUNS_A_REVIEW);
        if (!run_rounds(self, label, runs + 1, runs + RUNS_A_REVIEW, error)) return false;
    }
    return true;
}

static bool describe_builds(bench *self, rbl_error *error) {
    const benchmark_def *def = self->def;
    const scene_options *options = def->options;
    bench_setting setting = {
        .started = clock_date(self->memory),
        .machine = machine_describe(self->memory),
        .build = machine_describe_build(),
        .threads = options->threads ? options->threads : 1,
        .params = options->params,
        .sets = options->sets,
        .rendered = def->renders,
        .budget_ms = def->budget_ms,
    };
    if (def->renders) {
        setting.width = options->size[0] ? options->size[0] : DEFAULT_WIDTH;
        setting.height = options->size[1] ? options->size[1] : DEFAULT_HEIGHT;
    }
    self->settings[NEW_SIDE] = self->settings[OLD_SIDE] = setting;
    return !def->against ||
           timed_run_identify(self->memory, def->against, &self->settings[OLD_SIDE].build, error) ||
           rbl_fail(error, error->status, "--against: %s", error->message);
}

static bool time_all(bench *self, rbl_error *error) {
    if (!describe_builds(self, error) || !bench_plan_make(&self->place, self->def, &self->plan, error) ||
        !warm_up_all(self, error))
        return false;
    bench_plan_rank_presets(&self->plan);
    uint32_t runs = bench_plan_runs(&self->plan, self->def);
    double start_s = clock_seconds();
    if (!run_rounds(self, pool_format(self->memory, "timing %s each", text_count(self->memory, runs, "run")),
                    0, runs, error))
        return false;
    double overtime_s = fmax(LEAST_OVERTIME_S, MOST_OVERTIME * (clock_seconds() - start_s));
    return !benchmark_compares(self->def) || self->def->runs || settle_doubts(self, runs, overtime_s, error);
}

bool benchmark_run(pool *memory, const observer *watcher, const benchmark_def *def, bench_record *record,
                   rbl_error *error) {
    bench self = {.def = def, .memory = memory};
    if (def->against_scenes) inputs_add(def->against_scenes);
    if (!workspace_open(&self.place, memory, watcher, def->options->out, BENCH_FILE, &bench_format, error))
        return false;
    bool ok = time_all(&self, error) && gather(&self, memory, record, error) &&
              bench_record_write(&self.place, record, error);
    workspace_close(&self.place);
    return ok;
}
