#include "bench/service/client/remote_gather.h"

#include <string.h>
#include <strings.h>

#include "bench/play/play.h"
#include "bench/play/survey.h"
#include "bench/process/machine.h"
#include "bench/suite/baselines.h"
#include "bench/timing/sweep.h"
#include "render-headless/files/inputs.h"
#include "reports/io/files.h"
#include "reports/suite/outcome.h"

/// A scene or a model, to load for the sake of the files that it reads.
typedef struct {
    const char *path;
    const scene_options *options;
    const char *preset; ///< NULL is the default one.
    bool is_model;

    text_list files;
    text_list presets; ///< That the scene lists.
    const char *fault; ///< Of this machine, such as a missing library, which may have hidden files.
} load;
typedef LIST(load) load_list;

typedef struct {
    pool *memory;
    workspace *place;
    const remote_def *def;
    remote_tree *tree;
    load_list loads; ///< That wait for run_loads.
} gatherer;

static const json_field load_fields[] = {JSON_FIELD(load, files, &json_texts),
                                         JSON_FIELD(load, presets, &json_texts),
                                         JSON_OPTIONAL(load, fault, &json_text),
                                         {0}};
static const json_format load_format = {"rubble.load", load_fields};

typedef struct {
    pool *memory;
    text_list *files;
} listener;

static void note_file(void *context, const char *path) {
    listener *self = context;
    inputs_add(path);
    list_add(self->memory, self->files, pool_copy(self->memory, path));
}

static void load_in_child(void *context, size_t job, pool *memory, void *answer) {
    const load *wanted = &((gatherer *)context)->loads.items[job];
    load *learnt = answer;
    script_def def = play_script_def(wanted->path, wanted->preset, wanted->options);
    def.model_scale = wanted->is_model;
    def.file = note_file;
    def.context = &(listener){memory, &learnt->files};
    rbl_error error = {0};
    child_note_activity(CHILD_IN_SCRIPT);
    script *scene = script_load(&def, &error);
    script_strings presets = scene ? script_describe(scene).presets : (script_strings){0};
    for (size_t i = 0; i < presets.count; i++)
        list_add(memory, &learnt->presets, pool_copy(memory, presets.items[i]));
    if (!scene && error.status == RBL_FAULT) learnt->fault = pool_copy(memory, error.message);
    script_free(scene);
}

static void keep_files(void *context, size_t job, void *answer, const child_end *end) {
    (void)end;
    load *done = &((gatherer *)context)->loads.items[job], *learnt = answer;
    done->files = learnt->files;
    done->presets = learnt->presets;
    done->fault = learnt->fault;
}

static bool run_loads(gatherer *self, rbl_error *error) {
    child_batch batch = {
        .label = "finding files",
        .limits = self->def->options,
        .count = self->loads.count,
        .parallel = machine_jobs(self->def->options->threads),
        .answer_format = &load_format,
        .answer_size = sizeof(load),
        .work = load_in_child,
        .done = keep_files,
        .context = self,
    };
    if (!child_run_batch(self->place, &batch, error)) return false;
    list_each (done, &self->loads) {
        if (done->fault)
            return rbl_fail(error, RBL_FAULT, "%s (while finding the files to send)", done->fault);
        list_each (file, &done->files) {
            if (**file != '/')
                remote_tree_add(self->tree, *file);
            else if (path_is_file(*file))
                return rbl_fail(
                    error, RBL_BAD_INPUT,
                    "%s reads %s by an absolute path, which the server cannot follow; make it relative",
                    done->path, *file);
        }
    }
    return true;
}

/// Those under which the command runs a scene that lists `listed`.
static text_list presets_of(const gatherer *self, text_list listed) {
    const remote_def *def = self->def;
    found_file scene = {.presets = def->command == JOB_RUN ? (text_list){0} : listed};
    return survey_presets(&scene, def->options,
                          def->command == JOB_BENCH ? rbl_preset_names : survey_default_preset);
}

/// A param, a preset or a setting may choose the files, so a scene is loaded in each way that the command
/// will load it. `test` and `bench` first load it under the default preset, to learn its own.
static bool add_scenes(gatherer *self, const survey *found, rbl_error *error) {
    const remote_def *def = self->def;
    variant_list variants;
    if (!sweep_expand(self->memory, &def->sweeps, def->options, &variants, error)) return false;
    list_each (scene, &found->files) {
        remote_tree_add(self->tree, scene->file);
        list_add(self->memory, &self->loads, (load){scene->file, .options = def->options});
    }
    bool is_surveyed = def->command != JOB_RUN;
    if (is_surveyed && !run_loads(self, error)) return false;

    load_list scenes = self->loads;
    self->loads = (load_list){0};
    list_each (scene, &scenes) {
        text_list presets = presets_of(self, scene->presets);
        list_each (each, &variants)
            list_each (preset, &presets)
                if (!is_surveyed || def->sweeps.count || !text_same(*preset, RBL_DEFAULT_PRESET))
                    list_add(self->memory, &self->loads,
                             (load){scene->path, &each->options, .preset = *preset});
    }
    return run_loads(self, error);
}

bool remote_is_baseline(const char *path) {
    return text_ends_with(path, ".png") || strcmp(path_name(path), OUTCOME_FILE) == 0;
}

typedef enum { SEND_ALL, SEND_BASELINES_OF_SCENE, SEND_BASELINES_OF_ROOT } selection;

static bool add_folder(gatherer *self, const char *folder, selection wanted, rbl_error *error) {
    text_list files = {0};
    remote_tree_add(self->tree, folder);
    if (path_is_folder(folder) && !folder_list(self->memory, folder, &files, error)) return false;
    list_each (file, &files)
        if (wanted == SEND_BASELINES_OF_ROOT ? baselines_include(self->memory, folder, *file)
                                             : wanted == SEND_ALL || remote_is_baseline(*file))
            remote_tree_add(self->tree, path_join(self->memory, folder, *file));
    return true;
}

/// `test` reads each scene's own, and looks for dead ones wherever it knows all the scenes. `bench` only
/// looks whether a file has any, to tell a scene from a library.
static bool add_baselines(gatherer *self, const survey *found, tree_paths *roots, rbl_error *error) {
    const suite_def *suite = self->def->suite;
    const char *named = suite ? suite->baselines : NULL;
    text_list folders = {0};
    if (named && found->only_folders) list_add(self->memory, &folders, named);
    if (suite && !named)
        list_each (root, &found->baseline_folders) list_add(self->memory, &folders, *root);
    size_t root_count = folders.count;
    list_each (scene, &found->files) {
        const char *own = baselines_of_scene(self->memory, named, scene->name, scene->file);
        remote_tree_add(self->tree, own);
        if (suite) list_add(self->memory, &folders, own);
    }
    list_each (folder, &folders) {
        list_add(self->memory, roots, remote_tree_reach(self->tree, *folder));
        if (!add_folder(self, *folder,
                        folder < folders.items + root_count ? SEND_BASELINES_OF_ROOT
                                                            : SEND_BASELINES_OF_SCENE,
                        error))
            return false;
    }
    return true;
}

/// Whether it is a model of a format that can name other files.
static bool may_name_files(const char *path) {
    static const char *const extensions[] = {".obj", ".gltf", ".glb", ".fbx", ".dae", ".ply", NULL};
    const char *dot = strrchr(path_name(path), '.');
    for (const char *const *extension = extensions; dot && *extension; extension++)
        if (strcasecmp(dot, *extension) == 0) return true;
    return false;
}

/// A model that is named brings its materials, buffers and textures. A folder is sent as it is.
static bool add_uploads(gatherer *self, rbl_error *error) {
    self->loads = (load_list){0};
    list_each (path, &self->def->remote->uploads) {
        if (!path_is_file(*path) && !path_is_folder(*path))
            return rbl_fail(error, RBL_BAD_INPUT, "no such file or folder: %s", *path);
        if (!add_folder(self, *path, SEND_ALL, error)) return false;
        if (may_name_files(*path))
            list_add(self->memory, &self->loads, (load){*path, self->def->options, .is_model = true});
    }
    return run_loads(self, error);
}

bool remote_gather(workspace *place, const remote_def *def, remote_inputs *inputs, rbl_error *error) {
    *inputs = (remote_inputs){0};
    gatherer self = {.memory = place->memory, .place = place, .def = def, .tree = &inputs->tree};
    if (!remote_tree_start(self.tree, self.memory, error)) return false;
    inputs->out = remote_tree_reach(self.tree, def->options->out);
    list_each (path, &def->paths) remote_tree_add(self.tree, *path);
    list_each (folder, &def->options->includes) remote_tree_add(self.tree, *folder);

    survey found = {0};
    if (!def->takes_folders)
        list_add(self.memory, &found.files, (found_file){.file = *def->paths.items});
    else if (!survey_find(self.memory, &def->paths, &found, error) ||
             !add_baselines(&self, &found, &inputs->baseline_roots, error))
        return false;
    if (!add_scenes(&self, &found, error) || !add_uploads(&self, error)) return false;
    remote_tree_finish(self.tree);
    return true;
}
