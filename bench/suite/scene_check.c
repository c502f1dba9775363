#include "bench/suite/scene_check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/suite/baseline_claims.h"
#include "bench/suite/baselines.h"
#include "bench/suite/outcome_recorder.h"
#include "render-headless/files/inputs.h"
#include "render-headless/image/diff.h"
#include "render-headless/image/png_file.h"
#include "reports/io/files.h"

typedef struct {
    pool *memory;
    const scene_check_def *def;
    suite_entry *entry;
    outcome_record outcome;
    outcome_record baseline; ///< All zeros unless it could be read.
    rbl_error baseline_error;
} checker;

static const shot_verdict shot_verdicts[] = {
    [DIFF_IDENTICAL] = SHOT_IDENTICAL,
    [DIFF_WITHIN_TOLERANCE] = SHOT_WITHIN_TOLERANCE,
    [DIFF_DIFFERENT] = SHOT_CHANGED,
    [DIFF_SIZE_MISMATCH] = SHOT_RESIZED,
};

/// Keeps a copy of the baseline too, so that the output folder stands alone.
static bool keep_baseline(const checker *self, const char *baseline, suite_shot *shot, rbl_error *error) {
    shot->baseline = pool_format(self->memory, "%s/changes/%s.baseline.png", self->entry->folder, shot->name);
    return file_copy(baseline, path_join(self->memory, self->def->out, shot->baseline), error);
}

static bool keep_difference(const checker *self, const char *baseline, const palette_image *picture,
                            suite_shot *shot, rbl_error *error) {
    pool *memory = self->memory;
    shot->diff = pool_format(memory, "%s/changes/%s.diff.png", self->entry->folder, shot->name);
    return keep_baseline(self, baseline, shot, error) &&
           png_file_write_palette(path_join(memory, self->def->out, shot->diff), picture, error);
}

static bool compare_picture(const checker *self, const char *baseline, const char *actual, suite_shot *shot,
                            rbl_error *error) {
    pool *memory = self->memory;
    LIST(image_box) ignored = {0};
    list_each (box, &shot->tolerance.ignored)
        list_add(memory, &ignored, (image_box){box->x, box->y, box->width, box->height});
    diff_options options = {shot->tolerance.threshold, shot->tolerance.max_pixels, ignored.items,
                            (uint32_t)ignored.count};
    diff_result result;
    palette_image picture = {0};
    if (!diff_files(baseline, actual, &options, &result, &picture, error)) {
        shot->verdict = SHOT_UNREADABLE;
        shot->message = pool_copy(memory, error->message);
        return error->status != RBL_FAULT;
    }
    shot->verdict = shot_verdicts[result.verdict];
    shot->message = pool_copy(memory, diff_describe(&result).text);
    shot->baseline_width = result.before_width;
    shot->baseline_height = result.before_height;
    shot->differing = result.differing;
    shot->over_threshold = result.over_threshold;
    for (const image_box *box = result.regions; box < result.regions + result.region_count; box++)
        list_add(memory, &shot->regions, (pixel_box){box->x, box->y, box->width, box->height});
    bool ok = result.verdict == DIFF_IDENTICAL || keep_difference(self, baseline, &picture, shot, error);
    free(picture.indices);
    return ok;
}

static bool note_screenshot(void *context, const script_screenshot *due, double time, const char *path,
                            rbl_error *error) {
    (void)error;
    checker *self = context;
    pool *memory = self->memory;
    suite_shot shot = {.name = pool_copy(memory, due->name),
                       .time = time,
                       .width = due->shot.width,
                       .height = due->shot.height,
                       .tolerance = {.threshold = due->threshold, .max_pixels = due->max_pixels}};
    for (size_t i = 0; i < due->ignored_count; i++) {
        const script_rectangle *box = &due->ignored[i];
        list_add(memory, &shot.tolerance.ignored, (pixel_box){box->x, box->y, box->width, box->height});
    }
    if (path) shot.actual = pool_format(memory, "%s/%s.png", self->entry->folder, shot.name);
    if (!due->baseline) {
        shot.verdict = SHOT_NOT_COMPARED;
        shot.message = "not compared, since the scene says baseline = false";
    } else if (!path) {
        shot.verdict = SHOT_NOT_DRAWN;
        shot.message = "not checked, because of --no-render";
    } else {
        shot.verdict = SHOT_NEW;
        shot.message = pool_format(memory, "no baseline at %s/%s.png", self->def->baselines, shot.name);
    }
    list_add(memory, &self->entry->screenshots, shot);
    return true;
}

/// Gives a verdict to each picture that has a baseline.
static bool check_screenshots(const checker *self, rbl_error *error) {
    list_each (shot, &self->entry->screenshots) {
        const char *baseline = pool_format(self->memory, "%s/%s.png", self->def->baselines, shot->name);
        if (shot->verdict != SHOT_NEW || access(baseline, F_OK) != 0) continue;
        const char *renderer = outcome_renderer_of(&self->baseline, shot->name);
        if (text_is_set(renderer) && !text_same(renderer, self->entry->renderer)) {
            shot->baseline_renderer = renderer;
            if (!self->def->exact)
                shot->tolerance.threshold = fmax(shot->tolerance.threshold, OTHER_RENDERER_THRESHOLD);
        }
        const char *actual = path_join(self->memory, self->def->out, shot->actual);
        if (!compare_picture(self, baseline, actual, shot, error)) return false;
    }
    return true;
}

static bool was_taken(const suite_entry *entry, const char *name) {
    list_each (shot, &entry->screenshots)
        if (text_same(shot->name, name)) return true;
    return false;
}

/// A picture among the baselines that the scene did not take is a check that no longer runs.
static bool add_lost_screenshots(const checker *self, rbl_error *error) {
    pool *memory = self->memory;
    const char *folder = self->def->baselines;
    baseline_claim claim = claim_read(memory, folder);
    if (self->def->prunes || !claim_is_sole(memory, &claim, self->entry->file, &self->outcome)) return true;
    text_list files;
    if (!folder_list(memory, folder, &files, error)) return false;
    list_each (file, &files) {
        const char *path = path_join(memory, folder, *file), *name = path_without_extension(memory, *file);
        bool is_read_by_scene = !inputs_spare(path, NULL);
        if (strchr(*file, '/') || !text_ends_with(*file, ".png") || was_taken(self->entry, name) ||
            is_read_by_scene)
            continue;
        suite_shot shot = {.name = name,
                           .verdict = SHOT_REMOVED,
                           .message =
                               pool_format(memory, "no longer taken, but its baseline remains at %s", path)};
        image picture;
        if (png_file_read(path, &picture, NULL)) {
            shot.baseline_width = picture.width;
            shot.baseline_height = picture.height;
            image_free(&picture);
            if (!keep_baseline(self, path, &shot, error)) return false;
        }
        list_add(memory, &self->entry->screenshots, shot);
    }
    return true;
}

static bool record_moment(void *context, player *playing, rbl_error *error) {
    checker *self = context;
    outcome_record_moment(self->memory, &self->outcome, playing);
    if (rbl_world_steps(script_world(player_script(playing))) < player_steps(playing)) return true;

    script_info info = script_describe(player_script(playing));
    bool is_listed = !info.presets.count && text_same(self->entry->preset, RBL_DEFAULT_PRESET);
    for (size_t i = 0; i < info.presets.count; i++)
        is_listed |= text_same(info.presets.items[i], self->entry->preset);
    self->outcome.listed_preset = is_listed;

    script_strings files = info.files;
    for (size_t i = 0; i < files.count; i++) {
        source_file source = {.path = path_tidy(self->memory, files.items[i])};
        if (!baselines_hash_source(source.path, &source.hash, error)) return false;
        list_add(self->memory, &self->entry->sources, source);
    }
    self->outcome.options = claim_options(self->memory, self->def->options);
    self->outcome.includes = claim_includes(self->memory, self->def->options, self->entry);
    return true;
}

static void check_outcome(checker *self) {
    pool *memory = self->memory;
    suite_entry *entry = self->entry;
    const char *path = path_join(memory, self->def->baselines, OUTCOME_FILE);
    outcome_record baseline = self->baseline;
    bool is_readable = !self->baseline_error.status;
    entry->baseline_renderer = baseline.renderer;

    bool is_pinned = self->outcome.pin != PIN_NONE;
    entry->outcome = OUTCOME_NOT_PINNED;
    if (is_readable) {
        // A scene may ask for less than its baseline holds.
        if (baseline.pin < self->outcome.pin) baseline.pin = self->outcome.pin;
        entry->outcome_changes =
            outcome_differences(memory, &baseline, &self->outcome, &entry->outcome_lists);
        if (is_pinned) entry->outcome = OUTCOME_SAME;
        if (entry->outcome_changes.count) entry->outcome = OUTCOME_CHANGED;
    } else if (access(path, F_OK) == 0) {
        entry->outcome = OUTCOME_UNREADABLE;
        list_add(memory, &entry->outcome_changes, pool_copy(memory, self->baseline_error.message));
    } else if (is_pinned) {
        entry->outcome = OUTCOME_NEW;
        list_add(memory, &entry->outcome_changes, pool_format(memory, "no baseline at %s", path));
    }
}

static void judge(suite_entry *entry, bool is_pinned) {
    bool failed = entry->failed_expectations.count || outcome_verdict_fails(entry->outcome);
    bool checked = entry->expectation_count || is_pinned, skipped = false;
    list_each (shot, &entry->screenshots) {
        failed |= shot_verdict_fails(shot->verdict);
        checked |= shot->verdict != SHOT_NOT_COMPARED && shot->verdict != SHOT_NOT_DRAWN &&
                   shot->verdict != SHOT_REMOVED;
        skipped |= shot->verdict == SHOT_NOT_DRAWN;
    }
    if (!checked)
        entry->message = skipped ? "it checks nothing but screenshots, and --no-render draws none"
                                 : "it checks nothing: its pin is \"none\", no expectation ran, and no "
                                   "screenshot has a baseline";
    entry->status = failed || !checked ? RUN_FAILED : RUN_PASSED;
}

void scene_check_set_error(pool *memory, suite_entry *entry, rbl_status status, const char *message) {
    entry->status = RUN_ERROR;
    entry->outcome = OUTCOME_NOT_PINNED;
    entry->message = pool_copy(memory, message);
    entry->crashed = status == RBL_FAULT;
    size_t length = 0;
    entry->error_line = checks_locate_error(message, &length);
    if (entry->error_line) entry->error_file = pool_format(memory, "%.*s", (int)length, message);
}

void scene_check(pool *memory, const scene_check_def *def, suite_entry *entry) {
    checker self = {.memory = memory, .def = def, .entry = entry};
    const char *folder = path_join(memory, def->out, entry->folder);
    run_result run = play_scene(memory, &(play_def){
                                            .scene = entry->file,
                                            .preset = entry->preset,
                                            .options = def->options,
                                            .draws = !def->options->no_render,
                                            .judges_work = true,
                                            .picture_folder = folder,
                                            .on_screenshot = note_screenshot,
                                            .on_moment = record_moment,
                                            .context = &self,
                                        });
    entry->frames = run.frames;
    entry->outcome_hash = run.hash.outcome;
    entry->printed = run.printed;
    entry->renderer = self.outcome.renderer = run.renderer;
    entry->expectation_count = (uint32_t)run.expectations.count;
    list_each (check, &run.expectations)
        if (!check->passed) list_add(memory, &entry->failed_expectations, *check);

    if (!outcome_read(memory, path_join(memory, def->baselines, OUTCOME_FILE), &self.baseline,
                      &self.baseline_error))
        self.baseline = (outcome_record){0};
    rbl_error error;
    bool has_compared = check_screenshots(&self, &error);
    if (run.status == RUN_ERROR) {
        scene_check_set_error(memory, entry, run.error, run.message);
    } else if (!has_compared || !add_lost_screenshots(&self, &error) ||
               !outcome_write(path_join(memory, folder, OUTCOME_FILE), &self.outcome, &error)) {
        scene_check_set_error(memory, entry, error.status, error.message);
    } else {
        check_outcome(&self);
        judge(entry, self.outcome.pin != PIN_NONE);
    }
}
