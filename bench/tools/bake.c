#include "bench/tools/bake.h"

#include "bench/tools/bake_subject.h"
#include "bench/tools/bake_surface.h"
#include "render-headless/image/png_file.h"
#include "reports/io/files.h"

static const json_field source_fields[] = {
    JSON_FIELD(struct bake_source, scene, &json_text),
    JSON_FIELD(struct bake_source, time, &json_measure),
    JSON_FIELD(struct bake_source, width, &json_count),
    JSON_FIELD(struct bake_source, height, &json_count),
    JSON_FIELD(struct bake_source, covered, &json_count),
    JSON_FIELD(struct bake_source, masked, &json_count),
    {0},
};
static const json_type source_json = JSON_RECORD_OF(struct bake_source, source_fields);

static const json_field record_fields[] = {
    JSON_FIELD(bake_record, albedo, &json_text),
    JSON_FIELD(bake_record, height, &json_text),
    JSON_FIELD(bake_record, height_back, &json_text),
    JSON_FIELD(bake_record, normal, &json_text),
    JSON_FIELD(bake_record, emission, &json_text),
    JSON_FIELD(bake_record, debris, &json_text),
    JSON_FIELD(bake_record, view, JSON_LIST_OF(&json_mean)),
    JSON_FIELD(bake_record, texel, &json_number),
    JSON_FIELD(bake_record, anchor, JSON_LIST_OF(&json_mean)),
    JSON_FIELD(bake_record, position, JSON_LIST_OF(&json_mean)),
    JSON_FIELD(bake_record, name, &json_text),
    JSON_FIELD(bake_record, material, &json_text),
    JSON_OPTIONAL(bake_record, kind, JSON_CHOICE_OF(rbl_kind_names)),
    JSON_FIELD(bake_record, grounded, &json_bool),
    JSON_FIELD(bake_record, source, &source_json),
    JSON_OPTIONAL(bake_record, files, &json_texts),
    {0},
};
static const json_type record_json = JSON_RECORD_OF(bake_record, record_fields);
static const json_format record_format = {"rubble.sprite", record_fields};

/// What the child tells its parent.
typedef struct {
    rbl_status status;
    const char *message;
    bake_record record;
} answer;

static const json_field answer_fields[] = {
    JSON_OPTIONAL(answer, status, JSON_CHOICE_OF(result_error_names)),
    JSON_OPTIONAL(answer, message, &json_text),
    JSON_FIELD(answer, record, &record_json),
    {0},
};
static const json_format answer_format = {"rubble.bake", answer_fields};

typedef struct {
    const bake_def *def;
    workspace place;
    pool *memory;
    answer answer;
    bool is_baked;
} baker;

static bake_vector list_vector(pool *memory, rbl_vec3 vector) {
    bake_vector list = {0};
    const float numbers[] = {vector.x, vector.y, vector.z};
    for (int i = 0; i < 3; i++) list_add(memory, &list, round(numbers[i] * 1e5) / 1e5 + 0.0);
    return list;
}

static rbl_color albedo_of(const rbl_texel *texel) { return texel->albedo; }
static rbl_color emission_of(const rbl_texel *texel) { return texel->emission; }
static rbl_color mask_of(const rbl_texel *texel) { return texel->masked ? 0xffffff : 0; }
static rbl_color normal_of(const rbl_texel *texel) {
    rbl_vec3 normal = texel->covered ? texel->normal : rbl_vec(0, 0, 1);
    return color_of_channels(rbl_scale(rbl_add(normal, rbl_vec(1, 1, 1)), UINT8_MAX / 2.0f));
}

static bool write_colors(baker *self, const char *file, const rbl_sprite_def *sprite,
                         rbl_color (*color_of)(const rbl_texel *), rbl_error *error) {
    size_t count = (size_t)sprite->width * sprite->height;
    image map = {sprite->width, sprite->height, pool_take(self->memory, 4 * count)};
    for (size_t i = 0; i < count; i++) {
        rbl_color color = color_of(&sprite->texels[i]);
        for (size_t channel = 0; channel < 3; channel++)
            map.pixels[4 * i + channel] = (uint8_t)(color >> (16 - 8 * channel));
        map.pixels[4 * i + 3] = sprite->texels[i].covered || color_of != albedo_of ? UINT8_MAX : 0;
    }
    return png_file_write(workspace_draft_path(&self->place, file), &map, error);
}

static bool write_heights(baker *self, const char *file, const rbl_sprite_def *sprite, bool of_front,
                          rbl_error *error) {
    size_t count = (size_t)sprite->width * sprite->height;
    grey_image map = {sprite->width, sprite->height, pool_take(self->memory, count * sizeof *map.samples)};
    for (size_t i = 0; i < count; i++)
        map.samples[i] = of_front ? sprite->texels[i].front : sprite->texels[i].back;
    return png_file_write_grey(workspace_draft_path(&self->place, file), &map, error);
}

static bool write_maps(baker *self, const rbl_sprite_def *sprite, rbl_error *error) {
    bake_record *record = &self->answer.record;
    return write_colors(self, record->albedo = "albedo.png", sprite, albedo_of, error) &&
           write_heights(self, record->height = "height.png", sprite, true, error) &&
           write_heights(self, record->height_back = "height_back.png", sprite, false, error) &&
           write_colors(self, record->normal = "normal.png", sprite, normal_of, error) &&
           write_colors(self, record->emission = "emission.png", sprite, emission_of, error) &&
           write_colors(self, record->debris = "debris.png", sprite, mask_of, error);
}

static bool bake_world(baker *self, rbl_world *world, rbl_error *error) {
    const bake_def *def = self->def;
    bake_subject subject;
    baked_maps maps;
    if (!bake_subject_find(self->memory, world, def->object, &subject, error) ||
        !bake_maps(self->memory, &subject.solids, def->view, (float)def->texel, &maps, error))
        return rbl_fail(error, error->status, "%s: %s", def->scene, error->message);

    bake_record *record = &self->answer.record;
    record->name = pool_copy(self->memory, subject.name);
    record->material = pool_copy(self->memory, subject.material);
    record->kind = subject.kind;
    record->grounded = subject.grounded;
    record->view = list_vector(self->memory, def->view);
    record->texel = def->texel;
    record->anchor = list_vector(self->memory, *maps.sprite.anchor);
    record->position = list_vector(self->memory, maps.foot);
    record->source = (struct bake_source){path_name(def->scene), rbl_world_time(world), maps.sprite.width,
                                          .height = maps.sprite.height};
    for (uint32_t i = 0; i < maps.sprite.width * maps.sprite.height; i++) {
        record->source.covered += maps.sprite.texels[i].covered;
        record->source.masked += maps.sprite.texels[i].masked;
    }
    return write_maps(self, &maps.sprite, error);
}

/// Failing is also how it ends the run once it is done.
static bool bake_if_due(void *context, player *playing, rbl_error *error) {
    baker *self = context;
    rbl_world *world = script_world(player_script(playing));
    double rate = rbl_world_rules(world)->rate, due = round(self->def->time_s * rate);
    if (due > player_steps(playing))
        return rbl_fail(error, RBL_BAD_INPUT, "%s: --time is past the scene's end at %g s", self->def->scene,
                        player_steps(playing) / rate);
    if (rbl_world_steps(world) < due) return true;
    self->is_baked = bake_world(self, world, error);
    return self->is_baked && rbl_fail(error, RBL_BAD_INPUT, "baked");
}

static void bake_in_child(void *context, size_t job, pool *memory, void *result) {
    (void)job;
    baker *self = context;
    const scene_options *options = self->def->options;
    self->memory = memory;
    play_def play = {self->def->scene, options->presets.count ? options->presets.items[0] : NULL, options,
                     .on_moment = bake_if_due, .context = self};
    run_result run = play_scene(memory, &play);
    *(answer *)result = self->is_baked ? self->answer : (answer){run.error, .message = run.message};
}

static void keep_answer(void *context, size_t job, void *result, const child_end *end) {
    (void)job;
    baker *self = context;
    self->answer = *(answer *)result;
    if (!end->error.status) return;
    rbl_error error = play_explain_end(self->def->scene, end);
    self->answer = (answer){error.status, .message = pool_copy(self->memory, error.message)};
}

bool bake_scene(pool *memory, const observer *watcher, const bake_def *def, bake_record *record,
                rbl_error *error) {
    baker self = {.def = def, .memory = memory};
    // Opened as if it had no record, so that an earlier bake outlives one that fails. The names are the same.
    if (!workspace_open(&self.place, memory, watcher, def->options->out, "", &record_format, error))
        return false;
    self.place.record_file = SPRITE_FILE;
    child_batch batch = {
        .label = path_name(def->scene),
        .limits = def->options,
        .count = 1,
        .parallel = 1,
        .answer_format = &answer_format,
        .answer_size = sizeof(answer),
        .work = bake_in_child,
        .done = keep_answer,
        .context = &self,
    };
    bool ok = child_run_batch(&self.place, &batch, error) &&
              (!self.answer.status || rbl_fail(error, self.answer.status, "%s", self.answer.message));
    *record = self.answer.record;
    ok = ok && workspace_publish(&self.place, record, &record->files, error);
    workspace_close(&self.place);
    return ok;
}
