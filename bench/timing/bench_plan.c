#include "bench/timing/bench_plan.h"

#include <math.h>
#include <string.h>

#include "bench/process/machine.h"
#include "bench/suite/baselines.h"
#include "bench/timing/old_scenes.h"
#include "bench/timing/sweep.h"
#include "core/base/hash.h"
#include "reports/io/files.h"

enum {
    FEWEST_RUNS = 6, ///< That give a median a 95% interval.
    FEWEST_RUNS_AGAINST = 10,
    MOST_USUAL_RUNS = 20,
};

/// Quick scenes get more runs, to fill this time.
static const double USUAL_TIME_MS = 15000;

/// A verdict is looked at about ten times, so one that ends the runs early must be ten times as sure.
static const double EARLY_SIGNIFICANCE = SIGNIFICANCE / 10;

static uint64_t hash_text(uint64_t hash, const char *text) {
    return rbl_hash_bytes(hash, text, strlen(text) + 1);
}

static uint64_t hash_options(pool *memory, const benchmark_def *def) {
    const scene_options *options = def->options;
    const text_list *lists[] = {&options->sets, &options->params, &def->sweeps, &def->rules.accept};
    uint64_t hash = rbl_hash(hash_text(0, RBL_VERSION), options->seed.value);
    for (size_t i = 0; i < sizeof lists / sizeof(text_list *); i++)
        hash = hash_text(hash, text_join(memory, lists[i], "\n"));
    double numbers[] = {options->seed.given,
                        options->size[0],
                        options->size[1],
                        options->no_render,
                        options->portable,
                        fmax(1, options->threads),
                        def->renders,
                        def->budget_ms,
                        (def->against != NULL) + 2 * (def->against_scenes != NULL),
                        def->rules.metric,
                        def->rules.threshold_percent,
                        def->rules.fail_inconclusive};
    return rbl_hash(hash, numbers);
}

static uint64_t hash_sources(const found_file *scene) {
    uint64_t hash = 0, source = 0;
    list_each (file, &scene->files)
        if (baselines_hash_source(*file, &source, NULL)) hash = rbl_hash(hash, source);
    return hash;
}

typedef struct {
    pool *memory;
    const benchmark_def *def;
    bench_plan *plan;
    variant_list variants[SIDE_COUNT];
    size_t dealt; ///< Scenes so far, to all shards.
} planner;

/// A scene as each side has it.
typedef struct {
    const char *name;
    const found_file *files[SIDE_COUNT]; ///< NULL on a side that lacks it.
    uint64_t sources[SIDE_COUNT];
} scene_pair;

static void add_case(planner *self, const scene_pair *scene, size_t variant_index, const char *preset) {
    pool *memory = self->memory;
    const char *swept = self->variants[NEW_SIDE].items[variant_index].name;
    bench_case added = {.folder = path_join(memory, scene->name, preset), .wants_runs = true};
    if (*swept) {
        // A hidden folder would not be published.
        const char *step = text_percent_escaped(memory, swept, "/\\:*?\"<>|");
        added.folder = pool_format(memory, "%s/%s%s", added.folder, *step == '.' ? "_" : "", step);
    }
    for (bench_side side = 0; side < SIDE_COUNT; side++) {
        const found_file *file = scene->files[side];
        added.options[side] = &self->variants[side].items[variant_index].options;
        bench_result *result = &added.sides[side];
        *result = (bench_result){.scene = scene->name,
                                 .file = file ? file->file : NULL,
                                 .preset = preset,
                                 .variant = swept,
                                 .source = scene->sources[side]};
        // An older scene that this build refuses may yet run in the other, so its own runs will tell.
        if (!file || !file->error || file != scene->files[NEW_SIDE]) continue;
        result->status = RUN_ERROR;
        result->error = file->error;
        result->message = file->message;
    }
    list_add(memory, &self->plan->cases, added);
}

static text_list presets_of(const planner *self, const found_file *scene) {
    if (!scene) return (text_list){0};
    return survey_presets(scene, self->def->options, scene->error ? survey_default_preset : rbl_preset_names);
}

/// Both sides run under today's presets. One that only the older scene lists runs there alone, and so is
/// gone.
static void add_scene(planner *self, const found_file *today, const found_file *older) {
    scene_pair scene = {today ? today->name : older->name,
                        {today, older},
                        {today ? hash_sources(today) : 0, older ? hash_sources(older) : 0}};
    text_list presets = presets_of(self, today), older_presets = presets_of(self, older);
    uint64_t *hash = &self->plan->hash;
    *hash = hash_text(hash_text(rbl_hash(*hash, scene.sources), scene.name),
                      text_join(self->memory, &presets, ","));
    if (self->dealt++ % self->def->shard[1] != self->def->shard[0] - 1) return;

    scene_pair dropped = scene;
    dropped.files[NEW_SIDE] = NULL;
    bool both_load = older && !older->error && !(today && today->error);
    for (size_t swept = 0; swept < self->variants[NEW_SIDE].count; swept++) {
        list_each (preset, &presets) add_case(self, &scene, swept, *preset);
        list_each (preset, &older_presets)
            if (both_load && !text_list_has(&presets, *preset)) add_case(self, &dropped, swept, *preset);
    }
}

static bool add_old_and_new(planner *self, workspace *place, const survey *found, rbl_error *error) {
    const benchmark_def *def = self->def;
    old_scenes old;
    if (!old_scenes_load(place, def->against_scenes, found, def->options, &old, error) ||
        !sweep_expand(self->memory, &def->sweeps, &old.options, &self->variants[OLD_SIDE], error))
        return false;
    for (size_t i = 0; i < found->files.count; i++)
        if (survey_is_scene(&found->files.items[i])) add_scene(self, &found->files.items[i], old.partners[i]);
    list_each (scene, &old.found.files) {
        if (!old_scenes_is_gone(&old, found, scene)) continue;
        if (old_scenes_is_retired(self->memory, found, scene))
            place->observer->notice(pool_format(
                self->memory, "%s was deleted with its baselines, so it is not timed", scene->name));
        else
            add_scene(self, NULL, scene);
    }
    return true;
}

bool bench_plan_make(workspace *place, const benchmark_def *def, bench_plan *plan, rbl_error *error) {
    pool *memory = place->memory;
    planner self = {.memory = memory, .def = def, .plan = plan};
    survey found;
    if (!sweep_expand(memory, &def->sweeps, def->options, &self.variants[NEW_SIDE], error) ||
        !survey_find(memory, &def->paths, &found, error) ||
        !survey_load(place,
                     &(survey_def){.options = def->options, .parallel = machine_jobs(def->options->threads)},
                     &found, error))
        return false;
    *plan = (bench_plan){.hash = hash_options(memory, def)};
    if (def->against_scenes) return add_old_and_new(&self, place, &found, error);
    self.variants[OLD_SIDE] = self.variants[NEW_SIDE];
    list_each (scene, &found.files)
        if (survey_is_scene(scene)) add_scene(&self, scene, def->against ? scene : NULL);
    return true;
}

void bench_plan_rank_presets(bench_plan *plan) {
    list_each (each, &plan->cases) {
        uint32_t rank = 1;
        list_each (other, &plan->cases)
            rank += other->options[NEW_SIDE] == each->options[NEW_SIDE] &&
                    other->sides->scene == each->sides->scene &&
                    warm_up_shows_more(&each->warmed[NEW_SIDE], &other->warmed[NEW_SIDE]);
        each->sides[NEW_SIDE].quality = each->sides[OLD_SIDE].quality = rank;
    }
}

uint32_t bench_plan_runs(const bench_plan *plan, const benchmark_def *def) {
    if (def->runs) return def->runs;
    size_t comparisons = 0;
    double round_ms = 0;
    list_each (each, &plan->cases) {
        const result_timing *timing = &each->warmed[NEW_SIDE].run.timing;
        comparisons += (1 + each->warmed[NEW_SIDE].spans.count) * def->shard[1];
        round_ms += timing->setup_ms + timing->sim_ms + timing->script_ms;
    }
    // One to spare, so that a single stray run does not rule a verdict out.
    double needed = (double)runs_for_significance(comparisons, benchmark_compares(def)) + 1;
    if (benchmark_compares(def)) return (uint32_t)fmax(needed, FEWEST_RUNS_AGAINST);
    double affordable = def->renders ? 0 : fmin(USUAL_TIME_MS / fmax(round_ms, 1), MOST_USUAL_RUNS);
    return (uint32_t)fmax(fmax(needed, FEWEST_RUNS), affordable);
}

static bool is_in_doubt(const verdict_entry *entry, const verdict_rules *rules) {
    estimate ratio = entry->ratio;
    double threshold = 1 + rules->threshold_percent / 100;
    if (rules->metric == METRIC_WORK || ratio.value == 0 || entry->verdict == VERDICT_UNCHANGED) return false;
    bool is_clear =
        entry->p_value <= EARLY_SIGNIFICANCE && (ratio.low > threshold || ratio.high * threshold < 1);
    return !is_clear && ratio.high > ratio.low * threshold;
}

bool bench_plan_review(bench_plan *plan, const verdict_record *so_far) {
    bool any = false;
    list_each (each, &plan->cases) {
        const bench_result *own = each->sides;
        each->wants_runs = false;
        list_each (entry, &so_far->entries)
            each->wants_runs |= text_same(entry->scene, own->scene) &&
                                text_same(entry->preset, own->preset) &&
                                text_same(entry->variant, own->variant) && is_in_doubt(entry, &so_far->rules);
        any |= each->wants_runs;
    }
    return any;
}
