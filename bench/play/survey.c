#include "bench/play/survey.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench/play/play.h"
#include "bench/suite/baselines.h"
#include "render-headless/files/inputs.h"
#include "reports/io/files.h"
#include "reports/suite/outcome.h"

const char *const survey_default_preset[] = {RBL_DEFAULT_PRESET, NULL};

static bool is_lua(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".lua") == 0;
}

static void add_file(pool *memory, survey *found, const char *file, const char *below_folder) {
    list_each (known, &found->files)
        if (strcmp(path_name(known->file), path_name(file)) == 0 && path_is_same(known->file, file)) return;
    inputs_add(file);
    // Names become folders, and hidden ones are passed over.
    const char *name = path_without_extension(memory, below_folder);
    if (*name == '.') name = pool_format(memory, "_%s", name);
    list_add(memory, &found->files, (found_file){.file = file, .name = name});
}

static void add_baselines_in(pool *memory, survey *found, const char *folder) {
    const char *baselines = path_join(memory, folder, BASELINES_FOLDER);
    if (!text_list_has(&found->baseline_folders, baselines) && path_is_folder(baselines))
        list_add(memory, &found->baseline_folders, baselines);
}

static bool add_folder(pool *memory, survey *found, const char *folder, rbl_error *error) {
    text_list files;
    if (!folder_list(memory, folder, &files, error)) return false;
    list_add(memory, &found->folders, folder);
    add_baselines_in(memory, found, folder);
    list_each (file, &files) {
        // The last scene of a folder may have gone, and left "baselines/SCENE/PRESET/outcome.json".
        if (strcmp(path_name(*file), OUTCOME_FILE) == 0) {
            const char *root = path_folder(memory, path_folder(memory, path_folder(memory, *file)));
            if (strcmp(path_name(root), BASELINES_FOLDER) == 0)
                add_baselines_in(memory, found,
                                 path_tidy(memory, path_join(memory, folder, path_folder(memory, root))));
        }
        if (!is_lua(*file)) continue;
        const char *path = path_join(memory, folder, *file);
        add_file(memory, found, path, *file);
        add_baselines_in(memory, found, path_folder(memory, path));
    }
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const found_file *)a)->name, ((const found_file *)b)->name);
}

/// Gives the first of two that have one name, or NULL.
static const found_file *sort_by_name(survey *found) {
    qsort(found->files.items, found->files.count, sizeof(found_file), compare_names);
    for (size_t i = 1; i < found->files.count; i++)
        if (compare_names(&found->files.items[i - 1], &found->files.items[i]) == 0)
            return &found->files.items[i - 1];
    return NULL;
}

static void name_from_common_folder(pool *memory, survey *found) {
    size_t common = SIZE_MAX;
    list_each (file, &found->files) {
        char folder[PATH_MAX] = "";
        if (!realpath(path_folder(memory, file->file), folder)) *folder = '\0';
        file->name =
            pool_format(memory, "%s/%s", folder, path_without_extension(memory, path_name(file->file)));
        const char *first = found->files.items->name;
        size_t shared = 0;
        for (size_t i = 0; i < common && first[i] && first[i] == file->name[i]; i++)
            if (first[i] == '/') shared = i + 1;
        common = shared;
    }
    list_each (file, &found->files) file->name += common;
}

bool survey_find(pool *memory, const text_list *paths, survey *found, rbl_error *error) {
    *found = (survey){.only_folders = true};
    list_each (given, paths) {
        const char *path = path_tidy(memory, *given);
        if (path_is_folder(*given)) {
            if (!add_folder(memory, found, path, error)) return false;
            continue;
        }
        if (!path_is_file(*given))
            return rbl_fail(error, RBL_BAD_INPUT, "no such file or folder: %s", *given);
        add_file(memory, found, path, path_name(path));
        found->only_folders = false;
    }
    if (!found->files.count)
        return rbl_fail(error, RBL_BAD_INPUT, "no scenes found: there is no .lua file in %s",
                        text_join(memory, paths, ", "));
    if (!sort_by_name(found)) return true;
    name_from_common_folder(memory, found);
    const found_file *twin = sort_by_name(found);
    return !twin || rbl_fail(error, RBL_BAD_INPUT, "%s and %s would share their baselines; rename one",
                             twin[0].file, twin[1].file);
}

bool survey_filter_matches(const char *filter, const char *name, const char *file, const char *preset) {
    if (!filter) return true;
    pool scratch = {0};
    bool matches = fnmatch(filter, name, 0) == 0 || fnmatch(filter, path_name(name), 0) == 0 ||
                   fnmatch(filter, file, 0) == 0 || fnmatch(filter, path_name(file), 0) == 0 ||
                   fnmatch(filter, path_join(&scratch, name, preset), 0) == 0;
    pool_free(&scratch);
    return matches;
}

/// Its presets are not known before it is loaded, so a filter's last step may yet match one.
static bool may_match(pool *memory, const char *filter, const found_file *file) {
    if (survey_filter_matches(filter, file->name, file->file, "")) return true;
    if (strchr(filter, '/')) return fnmatch(path_folder(memory, filter), file->name, 0) == 0;
    return strncmp(filter, file->name, strcspn(filter, "*?[\\")) == 0 && strchr(filter, '*');
}

static const json_field answer_fields[] = {
    JSON_FIELD(found_file, error, JSON_CHOICE_OF(result_error_names)),
    JSON_FIELD(found_file, message, &json_text),
    JSON_FIELD(found_file, is_library, &json_bool),
    JSON_FIELD(found_file, calls_scene, &json_bool),
    JSON_FIELD(found_file, presets, &json_texts),
    JSON_FIELD(found_file, own_presets, &json_texts),
    JSON_FIELD(found_file, files, &json_texts),
    {0},
};
static const json_format answer_format = {"rubble.survey", answer_fields};

typedef struct {
    pool *memory;
    const scene_options *options;
    LIST(found_file *) jobs;
    found_file *answer; ///< In a child.
} loader;

static text_list copy_strings(pool *memory, script_strings strings) {
    text_list list = {0};
    for (size_t i = 0; i < strings.count; i++) list_add(memory, &list, pool_copy(memory, strings.items[i]));
    return list;
}

static void inspect(void *context, const script_info *info) {
    loader *self = context;
    self->answer->is_library = info->is_library;
    self->answer->calls_scene = info->calls_scene;
    self->answer->presets = copy_strings(self->memory, info->presets);
    self->answer->own_presets = copy_strings(self->memory, info->own_presets);
    self->answer->files = copy_strings(self->memory, info->files);
}

static void load_in_child(void *context, size_t job, pool *memory, void *answer) {
    loader *self = context;
    self->answer = answer;
    play_def play = {.scene = self->jobs.items[job]->file, .options = self->options, .context = self};
    rbl_error error;
    if (play_load_only(memory, &play, inspect, &error)) return;
    self->answer->error = error.status;
    self->answer->message = pool_copy(memory, error.message);
}

static void keep_answer(void *context, size_t job, void *answer, const child_end *end) {
    loader *self = context;
    found_file *file = self->jobs.items[job], *learnt = answer;
    learnt->file = file->file;
    learnt->name = file->name;
    learnt->selected = file->selected;
    learnt->loaded = true;
    *file = *learnt;
    if (!end->error.status) return;
    file->error = end->error.status;
    file->message = pool_copy(self->memory, play_explain_end(file->file, end).message);
}

static bool load_files(workspace *place, const survey_def *def, survey *found, bool selected,
                       rbl_error *error) {
    loader self = {.memory = place->memory, .options = def->options};
    list_each (file, &found->files)
        if (file->selected == selected) list_add(place->memory, &self.jobs, file);
    child_batch batch = {
        .label = "loading",
        .limits = def->options,
        .count = self.jobs.count,
        .parallel = def->parallel,
        .answer_format = &answer_format,
        .answer_size = sizeof(found_file),
        .work = load_in_child,
        .done = keep_answer,
        .context = &self,
    };
    return child_run_batch(place, &batch, error);
}

static bool is_required_by_another(const survey *found, const found_file *file) {
    list_each (other, &found->files)
        for (size_t i = 1; other != file && i < other->files.count; i++)
            if (path_is_same(other->files.items[i], file->file)) return true;
    return false;
}

static bool has_baselines(pool *memory, const survey_def *def, const found_file *file) {
    return path_is_folder(baselines_of_scene(memory, def->baselines, file->name, file->file));
}

/// A library may build things, or fail when it is loaded alone. Only another file's `require` shows what it
/// is.
static bool is_in_doubt(pool *memory, const survey_def *def, const found_file *file) {
    return survey_is_scene(file) && !file->calls_scene && !has_baselines(memory, def, file);
}

static bool tell_libraries(workspace *place, const survey_def *def, survey *found, rbl_error *error) {
    pool *memory = place->memory;
    bool any_in_doubt = false;
    list_each (file, &found->files) any_in_doubt |= is_in_doubt(memory, def, file);
    if (any_in_doubt && !load_files(place, def, found, false, error)) return false;

    list_each (file, &found->files) {
        if (is_in_doubt(memory, def, file)) {
            file->is_library = is_required_by_another(found, file);
        } else if (file->is_library && has_baselines(memory, def, file) &&
                   !is_required_by_another(found, file)) {
            file->is_library = false;
            file->error = RBL_BAD_INPUT;
            file->message =
                pool_format(memory,
                            "%s: it has baselines, yet builds, schedules and checks nothing; if it is no "
                            "longer a scene, delete %s",
                            file->file, baselines_of_scene(memory, def->baselines, file->name, file->file));
        }
    }
    return true;
}

static bool check_presets(pool *memory, const survey *found, const text_list *wanted, rbl_error *error) {
    text_list known = {0};
    for (const char *const *name = rbl_preset_names; *name; name++) list_add(memory, &known, *name);
    list_each (file, &found->files) {
        if (survey_is_scene(file) && file->error) return true; // It might have made the preset.
        list_each (name, &file->own_presets)
            if (!text_list_has(&known, *name)) list_add(memory, &known, *name);
    }
    list_add(memory, &known, NULL);
    list_each (name, wanted)
        if (rbl_choose(known.items, "preset", *name, error) < 0) return false;
    return true;
}

/// A misspelt setting is the command's error, not each scene's.
static bool check_sets(pool *memory, const text_list *sets, rbl_error *error) {
    rbl_settings settings = {0};
    list_each (set, sets) {
        char *value = pool_copy(memory, *set), *key = strsep(&value, "=");
        if (!value) return rbl_fail(error, RBL_BAD_INPUT, "--set needs KEY=VALUE, got '%s'", *set);
        if (!rbl_settings_set(&settings, key, value, error))
            return rbl_fail(error, error->status, "--set: %s", error->message);
    }
    return true;
}

bool survey_load(workspace *place, const survey_def *def, survey *found, rbl_error *error) {
    pool *memory = place->memory;
    list_each (file, &found->files) file->selected = may_match(memory, def->filter, file);
    if (!check_sets(memory, &def->options->sets, error) || !load_files(place, def, found, true, error) ||
        !tell_libraries(place, def, found, error))
        return false;

    text_list libraries = {0};
    list_each (file, &found->files) {
        if (survey_is_scene(file)) return check_presets(memory, found, &def->options->presets, error);
        if (file->selected) list_add(memory, &libraries, file->file);
    }
    if (def->filter) return rbl_fail(error, RBL_BAD_INPUT, "no scenes match the filter '%s'", def->filter);
    return rbl_fail(error, RBL_BAD_INPUT,
                    "no scenes found, only Lua that builds, schedules and checks nothing: %s",
                    text_join(memory, &libraries, ", "));
}

text_list survey_presets(const found_file *scene, const scene_options *options, const char *const *usual) {
    if (options->presets.count) return options->presets;
    if (scene->presets.count) return scene->presets;
    text_list presets = {.items = (const char **)usual};
    while (usual[presets.count]) presets.count++;
    return presets;
}
