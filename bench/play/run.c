#include "bench/play/run.h"

#include <math.h>
#include <string.h>

#include "bench/play/event_log.h"
#include "bench/play/frame_log.h"
#include "render-headless/image/film.h"
#include "reports/io/files.h"

enum {
    FILM_WIDTH = 640, ///< Of each preset's picture, unless --size says otherwise.
    FILM_HEIGHT = 360,
    FILM_FRAMES_A_SECOND = 15,
    FILM_MOST_FRAMES = 120, ///< After the first. A long scene gets fewer a second.
};

typedef struct {
    const run_def *def;
    workspace place;
    text_list presets;
    run_results results;
    whole_file reel; ///< In a child.
} runner;

/// Within the output folder.
static const char *preset_folder(const runner *self, size_t job) {
    return self->presets.count > 1 ? self->presets.items[job] : ".";
}

static const char *reel_path(const runner *self, size_t job) {
    return workspace_draft_path(&self->place, pool_format(self->place.memory, ".reel-%zu", job));
}

static bool film_moment(void *context, player *playing, rbl_error *error) {
    runner *self = context;
    const rbl_world *world = script_world(player_script(playing));
    uint32_t step = rbl_world_steps(world), steps = player_steps(playing);
    double steps_a_frame = fmax(round(rbl_world_rules(world)->rate / (double)FILM_FRAMES_A_SECOND),
                                ceil(steps / (double)FILM_MOST_FRAMES));
    if (step % (uint32_t)fmax(1, steps_a_frame) != 0 && step != steps) return true;

    const uint32_t *size = self->def->options->size;
    image frame = {0};
    bool ok = player_draw(playing, size[0] ? size[0] : FILM_WIDTH, size[1] ? size[1] : FILM_HEIGHT, &frame,
                          error) &&
              film_reel_add(&self->reel, &frame, rbl_world_time(world), error);
    image_free(&frame);
    return ok;
}

static play_def describe_play(runner *self, size_t job) {
    pool *memory = self->place.memory;
    const char *folder = workspace_draft_path(&self->place, preset_folder(self, job));
    return (play_def){
        .scene = self->def->scene,
        .preset = self->presets.items[job],
        .options = self->def->options,
        .frame_log = path_join(memory, folder, FRAME_LOG_FILE),
        .event_log = path_join(memory, folder, EVENT_LOG_FILE),
        .draws = !self->def->options->no_render && !self->def->renders,
        .draws_frames = self->def->renders,
        .picture_folder = folder,
        .replay = self->def->replay,
        .ends_with_picture = true,
        .on_moment = self->def->film ? film_moment : NULL,
        .on_print = self->def->on_print,
        .context = self,
    };
}

static void play_in_child(void *context, size_t job, pool *memory, void *answer) {
    runner *self = context;
    run_result *result = answer;
    play_def play = describe_play(self, job);
    rbl_error error;
    if (self->def->film && !film_reel_open(&self->reel, reel_path(self, job), &error)) {
        result_set_error(memory, result, &error);
        return;
    }
    *result = play_scene(memory, &play);
    if (self->def->film && !whole_file_commit(&self->reel, &error) && result->status != RUN_ERROR)
        result_set_error(memory, result, &error);
}

static void keep_result(void *context, size_t job, void *answer, const child_end *end) {
    runner *self = context;
    play_def play = describe_play(self, job);
    play_complete(self->place.memory, &play, end, answer);
    list_add(self->place.memory, &self->results, *(run_result *)answer);
}

static bool write_film(const runner *self, rbl_error *error) {
    LIST(film_reel) reels = {0};
    for (size_t job = 0; job < self->results.count; job++) {
        if (self->results.items[job].status == RUN_ERROR) return true;
        list_add(self->place.memory, &reels, (film_reel){self->presets.items[job], reel_path(self, job)});
    }
    const char *sheet = workspace_draft_path(&self->place, FILM_SHEET_FILE);
    const char *animation = workspace_draft_path(&self->place, FILM_ANIMATION_FILE);
    if (path_is_file(sheet) || path_is_file(animation))
        return rbl_fail(error, RBL_BAD_INPUT,
                        "%s: a screenshot has the name of a file of the film; rename it", self->def->scene);
    return film_write(reels.items, (uint32_t)reels.count, sheet, animation, error);
}

/// With several presets each has its result in its folder, and the one at the top is a copy of the worst.
static bool publish(runner *self, rbl_error *error) {
    pool *memory = self->place.memory;
    if (self->results.count == 1)
        return workspace_publish(&self->place, self->results.items, &self->results.items->files, error);

    const run_result *worst = self->results.items;
    list_each (result, &self->results) {
        const char *folder = workspace_draft_path(&self->place, result->preset);
        if (!folder_make(memory, folder, error) || !folder_list(memory, folder, &result->files, error) ||
            !json_write(path_join(memory, folder, RESULT_FILE), &result_format, result, error))
            return false;
        if (result->status > worst->status) worst = result;
    }
    run_result top = *worst;
    top.screenshots = (__typeof__(top.screenshots)){0};
    list_each (shot, &worst->screenshots) {
        list_add(memory, &top.screenshots, *shot);
        top.screenshots.items[top.screenshots.count - 1].file = path_join(memory, worst->preset, shot->file);
    }
    return workspace_publish(&self->place, &top, &top.files, error);
}

bool run_scene(pool *memory, const observer *watcher, const run_def *def, run_results *results,
               rbl_error *error) {
    runner self = {.def = def, .presets = def->options->presets};
    if (!self.presets.count) list_add(memory, &self.presets, RBL_DEFAULT_PRESET);
    if (!workspace_open(&self.place, memory, watcher, def->options->out, RESULT_FILE, &result_format, error))
        return false;
    child_batch batch = {
        .label = path_name(def->scene),
        .limits = def->options,
        .count = self.presets.count,
        .parallel = 1, // They are timed.
        .answer_format = &result_format,
        .answer_size = sizeof(run_result),
        .work = play_in_child,
        .done = keep_result,
        .context = &self,
    };
    bool ok = child_run_batch(&self.place, &batch, error) && (!def->film || write_film(&self, error)) &&
              publish(&self, error);
    workspace_close(&self.place);
    *results = self.results;
    return ok;
}
