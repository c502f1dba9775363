#include "bench/play/play.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/play/event_log.h"
#include "bench/play/frame_log.h"
#include "bench/play/work_budgets.h"
#include "bench/process/clock.h"
#include "bench/process/machine.h"
#include "render-headless/files/inputs.h"
#include "render-headless/files/whole_file.h"
#include "render-headless/image/png_file.h"
#include "render-headless/renderer.h"
#include "reports/io/files.h"

enum { MOST_PRINTED_BYTES = 16384, LEAST_WAIT_US = 20 };

enum { MEAN_STEPS_BETWEEN_RELOADS = 8 };

struct player {
    pool *memory;
    const play_def *def;
    run_result result;

    script_def script_def;
    script *script;
    rbl_world *world;
    renderer *renderer; ///< NULL until the first picture.
    uint32_t steps;
    double deadline_s;

    frame_record frame;   ///< The one being gathered.
    double screenshot_ms; ///< Spent in that frame on drawing, saving and comparing.
    uint64_t waited_us;   ///< As the machine last told it.
    frame_work work;      ///< Kept only to judge it.
    csv_columns columns;
    whole_file frame_log, event_log;
    uint64_t events_seen;
    size_t events_matched;      ///< Of a replayed log.
    named_numbers event_counts; ///< By type.
    text_list printed;
    size_t printed_bytes;
};

const script *player_script(const player *self) { return self->script; }
uint32_t player_steps(const player *self) { return self->steps; }

static bool draw(player *self, const rbl_world *world, const rbl_shot *shot, image *picture,
                 rbl_error *error) {
    child_note_activity(CHILD_DRAWING);
    if (!self->renderer && !(self->renderer = renderer_create(error))) return false;
    double start_ms = clock_ms();
    bool ok = renderer_draw(self->renderer, world, shot, picture, error);
    double took_ms = clock_ms() - start_ms;
    self->frame.render_ms += took_ms;
    self->result.timing.render_ms += took_ms;
    return ok;
}

bool player_draw(player *self, uint32_t width, uint32_t height, image *picture, rbl_error *error) {
    rbl_shot shot = script_default_shot(self->script, width, height);
    return draw(self, self->world, &shot, picture, error);
}

/// Sets `path` if it saves the picture.
static bool draw_and_save(player *self, const rbl_world *world, const script_screenshot *due,
                          const char **path, rbl_error *error) {
    image picture = {0};
    bool ok = draw(self, world, &due->shot, &picture, error);
    if (ok && self->def->picture_folder) {
        result_shot saved = {pool_copy(self->memory, due->name),
                             pool_format(self->memory, "%s.png", due->name), rbl_world_time(world),
                             picture.width, picture.height};
        *path = path_join(self->memory, self->def->picture_folder, saved.file);
        ok = png_file_write(*path, &picture, error);
        if (ok) list_add(self->memory, &self->result.screenshots, saved);
    }
    image_free(&picture);
    return ok;
}

static bool take_screenshot(void *context, const rbl_world *world, const script_screenshot *due,
                            rbl_error *error) {
    player *self = context;
    const play_def *def = self->def;
    double start_ms = clock_ms();
    const char *path = NULL;
    bool ok =
        (!def->draws || draw_and_save(self, world, due, &path, error)) &&
        (!def->on_screenshot || def->on_screenshot(def->context, due, rbl_world_time(world), path, error));
    self->screenshot_ms += clock_ms() - start_ms;
    child_note_activity(CHILD_IN_SCRIPT);
    return ok;
}

static void print_line(void *context, const char *line, size_t length) {
    player *self = context;
    pool scratch = {0};
    const char *text = pool_format(&scratch, "%.*s", (int)length, line);
    if (self->def->on_print) self->def->on_print(text);
    if (self->printed_bytes < MOST_PRINTED_BYTES) {
        int room = (int)(MOST_PRINTED_BYTES - self->printed_bytes);
        self->printed_bytes += length + 1;
        const char *ending = self->printed_bytes < MOST_PRINTED_BYTES ? "" : " [the rest is left out]";
        list_add(self->memory, &self->printed, pool_format(self->memory, "%.*s%s", room, text, ending));
    }
    pool_free(&scratch);
}

/// Notes the first line of a replayed log at which its events and the world's part ways. A NULL event is the
/// end of the run.
static void follow_replay(player *self, const rbl_event *event) {
    const replay_log *log = self->def->replay;
    if (!log || !log->has_every_event || self->result.replay_departs_at) return;
    if (self->events_matched == log->events.count) {
        if (event) self->result.replay_departs_at = log->last_line + 1;
        return;
    }
    const logged_event *next = &log->events.items[self->events_matched++];
    if (!event || !event_log_matches(next->text, self->world, event))
        self->result.replay_departs_at = next->line;
}

/// Reads the world's events, as far as the first `end` of its life.
static void read_events(player *self, uint64_t end) {
    uint64_t seen = self->events_seen;
    rbl_events events = rbl_world_events(self->world, &seen);
    for (uint32_t i = 0; i < events.count && self->events_seen < end; i++, self->events_seen++) {
        const rbl_event *event = &events.items[i];
        self->event_counts.items[event->type].value++;
        follow_replay(self, event);
        if (self->event_log.stream) event_log_write(self->event_log.stream, self->world, event);
        if (self->def->on_event) self->def->on_event(self->def->context, self->frame.frame + 1, event);
    }
}

/// An action stands in the log just before what it caused.
static void log_action(void *context, rbl_world *world, const script_deed *deed) {
    player *self = context;
    self->world = world;
    read_events(self, deed->events_before);
    event_log_write_action(self->event_log.stream, world, deed);
}

static void add_input(void *context, const char *path) {
    (void)context;
    inputs_add(path);
}

static script_strings borrow(const text_list *list) { return (script_strings){list->items, list->count}; }

script_def play_script_def(const char *scene, const char *preset, const scene_options *options) {
    script_def def = {
        .path = scene,
        .includes = borrow(&options->includes),
        .params = borrow(&options->params),
        .preset = preset,
        .sets = borrow(&options->sets),
        .has_seed = options->seed.given,
        .seed = options->seed.value,
        .width = options->size[0] ? options->size[0] : DEFAULT_WIDTH,
        .height = options->size[1] ? options->size[1] : DEFAULT_HEIGHT,
        .world = rbl_world_def_default(),
        .timeout_s = scene_timeout_s(options),
        .file = add_input,
    };
    rbl_world_def *world = &def.world;
    if (options->threads) world->threads = options->threads;
    if (options->max_parts) world->max_parts = options->max_parts;
    world->portable = options->portable;
    world->max_memory = (size_t)scene_max_memory_mb(options) << 20;
    return def;
}

static bool load(player *self, rbl_error *error) {
    const scene_options *options = self->def->options;
    self->script_def = play_script_def(self->def->scene, self->def->preset, options);
    self->script_def.screenshot = take_screenshot;
    self->script_def.print = print_line;
    if (self->event_log.stream) self->script_def.acted = log_action;
    const replay_log *log = self->def->replay;
    if (log) self->script_def.replay = &log->actions;
    if (log && log->seed_line && !options->seed.given) {
        self->script_def.has_seed = true;
        self->script_def.seed = log->seed;
    }
    self->script_def.context = self;

    double start_s = clock_seconds();
    self->deadline_s = start_s + scene_timeout_s(options);
    child_note_activity(CHILD_IN_SCRIPT);
    self->script = script_load(&self->script_def, error);
    child_note_activity(CHILD_BUSY);
    self->result.timing.setup_ms = (clock_seconds() - start_s) * 1e3;
    if (!self->script) return false;
    self->world = script_world(self->script);
    if (log && log->seed_line && log->seed != rbl_world_rules(self->world)->seed)
        self->result.replay_departs_at = log->seed_line;
    self->steps = script_describe(self->script).steps;
    rbl_world_take_profile(self->world); // Building is set-up, and no part of the first frame.
    return true;
}

/// The scene may act while it loads, but the seed that heads the log is known only afterwards. So those lines
/// wait in memory.
static bool load_into_log(player *self, rbl_error *error) {
    char *early = NULL;
    size_t size = 0;
    self->event_log.stream = open_memstream(&early, &size);
    if (!self->event_log.stream) return rbl_fail(error, RBL_FAULT, "out of memory");
    bool ok = load(self, error);
    if (fclose(self->event_log.stream) != 0 && ok) ok = rbl_fail(error, RBL_FAULT, "out of memory");
    self->event_log.stream = NULL;
    ok = ok && whole_file_open(&self->event_log, self->def->event_log, error);
    if (ok) {
        event_log_write_start(self->event_log.stream, self->world);
        fwrite(early, 1, size, self->event_log.stream);
    }
    free(early);
    return ok;
}

static bool begin(player *self, rbl_error *error) {
    const play_def *def = self->def;
    if (!(def->event_log ? load_into_log : load)(self, error)) return false;
    if (!def->frame_log) return true;
    if (!whole_file_open(&self->frame_log, def->frame_log, error)) return false;
    self->waited_us = machine_waited_us();
    self->columns = frame_log_columns(self->memory);
    csv_log_write_header(self->frame_log.stream, &self->columns);
    return true;
}

/// Calls into the script. The core's time and the screenshots' are taken off when the frame ends.
static bool run_timed(player *self, bool (*call)(script *, rbl_error *), child_activity activity,
                      rbl_error *error) {
    child_note_activity(activity);
    double start_ms = clock_ms();
    bool ok = call(self->script, error);
    self->frame.script_ms += clock_ms() - start_ms;
    child_note_activity(CHILD_BUSY);
    read_events(self, UINT64_MAX);
    return ok;
}

static void add_up_frame(player *self) {
    frame_record *frame = &self->frame;
    frame->profile = rbl_world_take_profile(self->world);
    frame->script_ms = fmax(0, frame->script_ms - frame->profile.wall_ms - self->screenshot_ms);
    self->result.work += frame->profile.work;
    self->result.timing.sim_ms += frame->profile.wall_ms;
    self->result.timing.script_ms += frame->script_ms;
}

/// Wall time that was not processor time may also be sleep or a page fault, so the scheduler must confirm it.
static uint64_t find_wait(player *self) {
    double gap_us = (self->frame.profile.wall_ms - self->frame.profile.cpu_ms) * 1e3;
    if (gap_us < LEAST_WAIT_US) return 0;
    uint64_t before_us = self->waited_us;
    self->waited_us = machine_waited_us();
    return self->waited_us > before_us ? (uint64_t)fmin(gap_us, (double)(self->waited_us - before_us)) : 0;
}

/// Which steps those are follows from the scene's seed, so that a difference can be found again.
static bool reload_now_and_then(player *self, rbl_error *error) {
    rbl_random random =
        rbl_random_stream(rbl_world_rules(self->world)->seed + rbl_world_steps(self->world), "reload");
    if (rbl_random_bits(&random) % MEAN_STEPS_BETWEEN_RELOADS) return true;
    if (!script_reload(self->script, error))
        return rbl_fail(error, RBL_FAULT, "%s: cannot save and load after step %u: %s", self->def->scene,
                        rbl_world_steps(self->world), error->message);
    self->world = script_world(self->script);
    return true;
}

static bool step(player *self, rbl_error *error) {
    if (clock_seconds() > self->deadline_s) {
        child_fail_timeout(self->def->options, error);
        return rbl_fail(error, error->status, "%s: after step %u of %u: %s", self->def->scene,
                        rbl_world_steps(self->world), self->steps, error->message);
    }
    if (self->def->reloads && !reload_now_and_then(self, error)) return false;
    if (!run_timed(self, script_step, CHILD_BUSY, error)) return false;
    add_up_frame(self);

    frame_record *frame = &self->frame;
    frame->frame = rbl_world_steps(self->world);
    self->result.timing.worst_frame_ms = fmax(self->result.timing.worst_frame_ms, frame->profile.wall_ms);
    if (self->def->judges_work) list_add(self->memory, &self->work, frame->profile.work);
    child_note_step(frame->frame, self->steps);
    if (self->frame_log.stream) {
        frame->time_s = rbl_world_time(self->world);
        frame->waited_us = find_wait(self);
        frame->stats = rbl_world_stats(self->world);
        csv_log_write_row(self->frame_log.stream, &self->columns, frame);
    }
    frame->script_ms = frame->render_ms = self->screenshot_ms = 0;
    return true;
}

static bool finish(player *self, rbl_error *error) {
    if (!run_timed(self, script_finish, CHILD_IN_SCRIPT, error)) return false;
    follow_replay(self, NULL);
    add_up_frame(self);
    if (!self->def->ends_with_picture || script_describe(self->script).screenshots.count) return true;
    script_screenshot last = {
        .name = "final",
        .shot = script_default_shot(self->script, self->script_def.width, self->script_def.height)};
    return take_screenshot(self, self->world, &last, error);
}

static bool draw_frame(player *self, rbl_error *error) {
    image picture = {0};
    bool ok = player_draw(self, self->script_def.width, self->script_def.height, &picture, error);
    image_free(&picture);
    return ok;
}

/// The first picture compiles the shaders, which is set-up and no part of the first frame.
static bool warm_renderer(player *self, rbl_error *error) {
    if (!draw_frame(self, error)) return false;
    self->frame.render_ms = self->result.timing.render_ms = 0;
    return true;
}

static bool play_through(player *self, rbl_error *error) {
    const play_def *def = self->def;
    if (def->draws_frames && !warm_renderer(self, error)) return false;
    for (;;) {
        bool is_last = rbl_world_steps(self->world) >= self->steps;
        if (!run_timed(self, script_play_moment, CHILD_IN_SCRIPT, error)) return false;
        if (is_last && !finish(self, error)) return false;
        if (def->on_moment && !def->on_moment(def->context, self, error)) return false;
        if (is_last) return true;
        if (def->draws_frames && !draw_frame(self, error)) return false;
        if (!step(self, error)) return false;
    }
}

static void record_world(player *self) {
    run_result *result = &self->result;
    result->seed = rbl_world_rules(self->world)->seed;
    result->instruction_set = pool_copy(self->memory, rbl_world_instruction_set(self->world));
    result->frames = rbl_world_steps(self->world);
    result->time = rbl_world_time(self->world);
    list_each (count, &self->event_counts)
        if (count->value > 0) list_add(self->memory, &result->events, *count);
    if (result->status == RUN_ERROR) return; // The world may be half changed.

    rbl_hashes hashes = rbl_world_hashes(self->world);
    result->hash = (result_hashes){hashes.outcome, hashes.state};
    rbl_stats stats = rbl_world_stats(self->world);
    for (const rbl_stat *stat = rbl_stat_table; stat->name; stat++)
        list_add(self->memory, &result->stats, (named_number){stat->name, rbl_stats_get(&stats, stat)});
}

static void record_expectations(player *self) {
    pool *memory = self->memory;
    script_info info = script_describe(self->script);
    for (size_t i = 0; i < info.expectation_count; i++) {
        const script_expectation *check = &info.expectations[i];
        list_add(memory, &self->result.expectations,
                 (expectation){pool_copy(memory, check->label), check->passed, pool_copy(memory, check->file),
                               check->line, check->time, pool_copy(memory, check->detail)});
        if (!check->passed && self->result.status == RUN_PASSED) self->result.status = RUN_FAILED;
    }
}

/// The log of a run that erred is kept: it shows what led up to the error.
static void close_log(player *self, whole_file *log) {
    rbl_error error;
    if (log->stream && !whole_file_commit(log, &error) && self->result.status != RUN_ERROR)
        result_set_error(self->memory, &self->result, &error);
}

run_result play_scene(pool *memory, const play_def *def) {
    player self = {.memory = memory, .def = def, .result.seed = def->options->seed.value};
    for (const char *const *name = rbl_event_names; *name; name++)
        list_add(memory, &self.event_counts, (named_number){*name, 0});

    rbl_error error;
    if (!begin(&self, &error) || !play_through(&self, &error)) result_set_error(memory, &self.result, &error);
    child_note_activity(CHILD_BUSY);
    close_log(&self, &self.frame_log);
    close_log(&self, &self.event_log);
    if (self.script) {
        record_world(&self);
        record_expectations(&self);
        if (def->judges_work && self.result.status != RUN_ERROR)
            work_budgets_judge(memory, self.script, def->preset ? def->preset : RBL_DEFAULT_PRESET,
                               &self.work, &self.result);
    }
    if (self.result.replay_departs_at && self.result.status == RUN_PASSED) self.result.status = RUN_FAILED;
    if (self.renderer) self.result.renderer = pool_copy(memory, renderer_version(self.renderer));
    self.result.printed = text_join(memory, &self.printed, "\n");
    renderer_destroy(self.renderer);
    script_free(self.script);
    return self.result;
}

bool play_load_only(pool *memory, const play_def *def,
                    void (*inspect)(void *context, const script_info *info), rbl_error *error) {
    player self = {.memory = memory, .def = def};
    if (!load(&self, error)) return false;
    script_info info = script_describe(self.script);
    inspect(def->context, &info);
    script_free(self.script);
    return true;
}

rbl_error play_explain_end(const char *scene, const child_end *end) {
    rbl_error error;
    if (end->steps_taken)
        rbl_fail(&error, end->error.status, "%s: after step %u: %s", scene, end->steps_taken,
                 end->error.message);
    else
        rbl_fail(&error, end->error.status, "%s: %s", scene, end->error.message);
    return error;
}

void play_complete(pool *memory, const play_def *def, const child_end *end, run_result *result) {
    if (end->error.status) {
        rbl_error error = play_explain_end(def->scene, end);
        result_set_error(memory, result, &error);
        result->frames = end->steps_taken;
        result->seed = def->options->seed.value;
    }
    result->scene = def->scene;
    result->preset = def->preset ? def->preset : RBL_DEFAULT_PRESET;
    result->params = def->options->params;
    result->sets = def->options->sets;
    result->threads = def->options->threads ? def->options->threads : 1;
    result->timing.total_ms = end->wall_s * 1e3;
    result->timing.cpu_ms = end->cpu_s * 1e3;
    result->peak_memory_mb = end->peak_memory_mb;
}
