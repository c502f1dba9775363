#include "bench/suite/dead_baselines.h"

#include <string.h>

#include "bench/suite/baseline_claims.h"
#include "bench/suite/baselines.h"
#include "render-headless/files/inputs.h"
#include "reports/io/files.h"

typedef struct {
    pool *memory;
    const survey *found;
    const scene_options *options;
    suite_record *suite;
    text_list scene_folders; ///< Of baselines, for each of the survey's files.
    text_list searched;      ///< Real paths of the folders in which every scene is known.
} search;

/// What the run shows of a folder of baselines.
typedef struct {
    const suite_entry *entry; ///< It passed against the folder, so whatever it did not use is dead.
    const char *loss;         ///< Set if all of it is dead: a sentence on the checks that no longer run.
} judgement;

static bool entry_uses(const suite_entry *entry, const char *file) {
    if (strcmp(file, OUTCOME_FILE) == 0)
        return true; // Whatever an entry that passed has checked, this file keeps account of.
    list_each (shot, &entry->screenshots) {
        size_t length = strlen(shot->name);
        if (shot->verdict != SHOT_NOT_COMPARED && strncmp(file, shot->name, length) == 0 &&
            strcmp(file + length, ".png") == 0)
            return true;
    }
    return false;
}

static bool was_searched(const search *self, const char *scene) {
    list_each (folder, &self->searched)
        if (path_is_within(scene, *folder)) return true;
    return false;
}

/// Whether a scene other than `own`, which may be NULL, uses the folder or may do so unseen.
static bool is_shared(const search *self, const baseline_claim *claim, const found_file *own) {
    list_each (scene, &claim->scenes) {
        if (own && claim_is_scene(self->memory, *scene, own->file)) continue;
        if (path_is_file(*scene) || !was_searched(self, *scene)) return true;
    }
    return false;
}

/// Whether the baselines are known to be the entry's, and it passed under the options that recorded them.
static bool is_witness(const search *self, const baseline_claim *claim, const suite_entry *entry) {
    text_list options = claim_options(self->memory, self->options);
    text_list includes = claim_includes(self->memory, self->options, entry);
    return claim->scenes.count && entry->status == RUN_PASSED &&
           text_list_same(&options, &claim->outcome.options) &&
           text_list_same(&includes, &claim->outcome.includes);
}

static judgement judge_own(const search *self, const baseline_claim *claim, const found_file *scene) {
    const char *preset = path_name(claim->folder);
    bool has_witness = false;
    list_each (entry, &self->suite->entries) {
        if (strcmp(entry->scene, scene->name) != 0) continue;
        bool witnessed = is_witness(self, claim, entry);
        if (strcmp(entry->preset, preset) == 0) return (judgement){.entry = witnessed ? entry : NULL};
        has_witness |= witnessed;
    }
    text_list presets = survey_presets(scene, self->options, survey_default_preset);
    if (!has_witness || !claim->outcome.listed_preset || self->options->presets.count ||
        text_list_has(&presets, preset))
        return (judgement){0};
    const char *loss = pool_format(self->memory, "%s no longer runs under %s, but its baselines remain in %s",
                                   scene->file, preset, claim->folder);
    return (judgement){.loss = loss};
}

/// A folder that names no scene is taken for that of the one beside it. But a scene elsewhere that has the
/// name and no baselines may well reach it through --baselines.
static bool has_namesake(const search *self, const char *scene) {
    for (size_t i = 0; i < self->scene_folders.count; i++)
        if (strcmp(path_name(self->found->files.items[i].file), path_name(scene)) == 0 &&
            !path_is_folder(self->scene_folders.items[i]))
            return true;
    return false;
}

static void note_unclaimed(const search *self, const baseline_claim *claim) {
    const char *scene_folder = path_folder(self->memory, claim->folder);
    if (self->found->only_folders && !text_list_has(&self->suite->unclaimed_baselines, scene_folder))
        list_add(self->memory, &self->suite->unclaimed_baselines, scene_folder);
}

static bool has_living_scene(const baseline_claim *claim) {
    list_each (scene, &claim->scenes)
        if (path_is_file(*scene)) return true;
    return false;
}

static judgement judge(search *self, const char *folder) {
    const char *scene_folder = path_folder(self->memory, folder);
    const found_file *scene = NULL;
    for (size_t i = 0; i < self->scene_folders.count && !scene; i++)
        if (strcmp(self->scene_folders.items[i], scene_folder) == 0) scene = &self->found->files.items[i];
    baseline_claim claim = claim_read(self->memory, folder);
    if (is_shared(self, &claim, scene)) {
        // Its scene may have been this suite's, before the suite's folder was moved.
        if (!scene && !has_living_scene(&claim)) note_unclaimed(self, &claim);
        return (judgement){0};
    }
    if (scene && (!scene->selected || scene->error)) return (judgement){0};
    if (scene && !scene->is_library) return judge_own(self, &claim, scene);

    // A hidden scene runs only when it is named, and its baselines are under "_.NAME".
    bool is_certain = claim.scenes.count && strncmp(path_name(scene_folder), "_.", 2) != 0 &&
                      (claim.outcome.scenes.count || !has_namesake(self, *claim.scenes.items));
    if (is_certain) {
        const char *file = path_tidy(self->memory, *claim.scenes.items);
        const char *loss =
            pool_format(self->memory, "%s %s, but its baselines remain in %s", file,
                        path_is_file(file) ? "is no longer a scene" : "has gone", scene_folder);
        return (judgement){.loss = loss};
    }
    note_unclaimed(self, &claim);
    return (judgement){0};
}

static void fail_for_loss(const search *self, const char *loss) {
    if (self->suite->pruned || text_is_set(self->suite->filter)) return;
    const char *problem = pool_format(self->memory, "%s; if that is meant, remove them with --prune", loss);
    if (!text_list_has(&self->suite->problems, problem))
        list_add(self->memory, &self->suite->problems, problem);
}

static bool search_root(search *self, const char *root, rbl_error *error) {
    pool *memory = self->memory;
    text_list files = {0}, dead = {0};
    if (path_is_folder(root) && !folder_list(memory, root, &files, error)) return false;
    const char *judged = "";
    judgement verdict = {0};
    list_each (file, &files) {
        const char *path = path_join(memory, root, *file), *folder = path_folder(memory, path);
        if (!baselines_include(memory, root, *file) || !path_really_below(memory, root, *file)) continue;
        if (strcmp(folder, judged) != 0) verdict = judge(self, judged = folder);
        if (verdict.loss) fail_for_loss(self, verdict.loss);
        if (!inputs_spare(path, NULL)) continue; // A scene reads it.
        if (verdict.loss || (verdict.entry && !entry_uses(verdict.entry, path_name(path))))
            list_add(memory, &dead, *file);
    }
    list_each (file, &dead) {
        list_add(memory, &self->suite->dead_baselines, path_join(memory, root, *file));
        if (self->suite->pruned && !file_remove_below(memory, root, *file, error)) return false;
    }
    return true;
}

bool dead_baselines_find(pool *memory, const survey *found, const scene_options *options, bool prune,
                         suite_record *suite, rbl_error *error) {
    search self = {.memory = memory, .found = found, .options = options, .suite = suite};
    text_list roots = {0};
    list_each (folder, &found->folders) list_add(memory, &self.searched, path_real(memory, *folder));
    list_each (root, &found->baseline_folders) {
        list_add(memory, &self.searched, path_real(memory, path_folder(memory, *root)));
        list_add(memory, &roots, *root);
    }
    list_each (file, &found->files) {
        const char *folder = baselines_of_scene(memory, suite->baselines, file->name, file->file);
        list_add(memory, &self.scene_folders, folder);
        if (!text_list_has(&roots, path_folder(memory, folder)))
            list_add(memory, &roots, path_folder(memory, folder));
    }
    if (suite->baselines) roots = (text_list){&suite->baselines, .count = 1};
    suite->pruned = prune;
    list_each (root, &roots)
        if (!search_root(&self, *root, error)) return false;
    return true;
}
