#include "bench/tools/inspect.h"

#include <string.h>

#include "bench/play/play.h"
#include "bench/tools/inspect_world.h"
#include "reports/io/files.h"

/// What the child tells its parent.
typedef struct {
    inspection found;
    rbl_status status;
    const char *message;
} answer;

static const json_type inspection_json = JSON_RECORD_OF(inspection, inspection_fields);
static const json_field answer_fields[] = {
    JSON_FIELD(answer, found, &inspection_json),
    JSON_OPTIONAL(answer, status, JSON_CHOICE_OF(result_error_names)),
    JSON_OPTIONAL(answer, message, &json_text),
    {0},
};
static const json_format answer_format = {"rubble.inspect", answer_fields};

typedef struct {
    const inspect_def *def;
    workspace place;
    pool *memory;
    inspection *found;
    rbl_error *error; ///< In the parent.
} inspector;

static void note_line(void *context, const char *line, size_t length) {
    inspector *self = context;
    list_add(self->memory, &self->found->notes, pool_format(self->memory, "%.*s", (int)length, line));
}

static void note_model(void *context, const script_model *made) {
    inspector *self = context;
    list_add(self->memory, &self->found->models,
             (inspected_model){pool_copy(self->memory, made->file), made->meshes, made->triangles,
                               made->pieces, made->thin_pieces, made->parts, made->deviation});
}

static script_def describe_script(inspector *self) {
    const scene_options *options = self->def->options;
    script_def def =
        play_script_def(self->def->file, options->presets.count ? options->presets.items[0] : NULL, options);
    def.model_scale = inspect_takes_as_scene(def.path) ? 0 : self->def->scale;
    def.print = note_line;
    def.model = note_model;
    def.context = self;
    return def;
}

static void inspect_in_child(void *context, size_t job, pool *memory, void *result) {
    (void)job;
    inspector *self = context;
    answer *reply = result;
    self->memory = memory;
    self->found = &reply->found;
    script_def def = describe_script(self);
    rbl_error error;
    child_note_activity(CHILD_IN_SCRIPT);
    script *scene = script_load(&def, &error);
    child_note_activity(CHILD_DRAWING);
    if (scene) inspect_parts(memory, script_world(scene), self->found);
    bool ok =
        scene && (self->def->options->no_render ||
                  inspect_draw(memory, script_world(scene), script_default_shot(scene, def.width, def.height),
                               self->place.draft, &error));
    script_free(scene);
    if (ok) return;
    // A model that is the whole scene is named twice, as the place and as the subject.
    const char *twice = pool_format(memory, "%s: model: %s: ", def.path, def.path);
    size_t skipped =
        strncmp(error.message, twice, strlen(twice)) == 0 ? strlen(twice) - strlen(def.path) - 2 : 0;
    *reply = (answer){.status = error.status, pool_copy(memory, error.message + skipped)};
}

static void keep_answer(void *context, size_t job, void *result, const child_end *end) {
    (void)job;
    inspector *self = context;
    const answer *reply = result;
    *self->found = reply->found;
    if (reply->status) rbl_fail(self->error, reply->status, "%s", reply->message);
    if (end->error.status) *self->error = play_explain_end(self->def->file, end);
}

bool inspect_file(pool *memory, const observer *watcher, const inspect_def *def, inspection *found,
                  rbl_error *error) {
    inspector self = {.def = def, .found = found, .error = error};
    if (!workspace_open(&self.place, memory, watcher, def->options->out, INSPECTION_FILE, &inspection_format,
                        error))
        return false;
    child_batch batch = {.label = path_name(def->file),
                         .limits = def->options,
                         .count = 1,
                         .parallel = 1,
                         .answer_format = &answer_format,
                         .answer_size = sizeof(answer),
                         .work = inspect_in_child,
                         .done = keep_answer,
                         .context = &self};
    error->status = RBL_OK;
    bool ok = child_run_batch(&self.place, &batch, error) && error->status == RBL_OK;
    found->source = def->file;
    ok = ok && workspace_publish(&self.place, found, &found->files, error);
    workspace_close(&self.place);
    return ok;
}
