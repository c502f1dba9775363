#include "bench/tools/bake.h"

#include <stdlib.h>

#include "cli/command.h"
#include "cli/output/progress.h"
#include "cli/output/terminal.h"
#include "reports/io/files.h"

typedef struct {
    const char *object, *view;
    double texel, time_s;
} bake_options;

static const option options[] = {
    {"object", "NAME", "the object or voxel grid to bake, if the scene has several", OPTION_TEXT,
     .offset = offsetof(bake_options, object)},
    {"view", "X,Y,Z", "the direction to look in (default 0,0,-1, from the front)", OPTION_TEXT,
     .offset = offsetof(bake_options, view)},
    {"texel", "METRES", "the side of a texel (default " QUOTE(RBL_DEFAULT_TEXEL) ")", OPTION_NUMBER,
     offsetof(bake_options, texel), .min = RBL_MIN_TEXEL, .max = RBL_MAX_TEXEL},
    {"time", "SECONDS", "bake it as it is at this time of the scene (default 0)", OPTION_NUMBER,
     offsetof(bake_options, time_s), .min = 0, .max = 1e7},
    {0},
};

static bool read_view(const char *text, rbl_vec3 *view, rbl_error *error) {
    float numbers[3], largest = 0;
    const char *next = text;
    bool ok = true;
    for (int i = 0; i < 3 && ok; i++) {
        char *rest;
        numbers[i] = strtof(next, &rest);
        ok = rest != next && isfinite(numbers[i]) && *rest == (i < 2 ? ',' : '\0');
        largest = rbl_max(largest, fabsf(numbers[i]));
        next = rest + 1;
    }
    if (!ok || largest < FLT_MIN)
        return rbl_fail(error, RBL_BAD_INPUT, "--view must be a direction such as -1,-1,-1, got '%.200s'",
                        text);
    *view = rbl_scale(rbl_vec(numbers[0], numbers[1], numbers[2]), 1 / largest);
    return true;
}

static const char *lua_string(pool *memory, const char *text) {
    const char *quoted = "";
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        quoted =
            pool_format(memory, *at < ' ' || *at == '"' || *at == '\\' ? "%s\\%03d" : "%s%c", quoted, *at);
    return pool_format(memory, "\"%s\"", quoted);
}

static void print_record(pool *memory, const bake_record *record, const char *out) {
    const struct bake_source *source = &record->source;
    terminal_print(stdout, STYLE_STRONG, "%s", record->name);
    terminal_print(stdout, STYLE_PLAIN, ": %s, as %ux%u texels of %g m; %u covered, %u of them masked\n",
                   record->material, source->width, source->height, record->texel, source->covered,
                   source->masked);
    terminal_print(stdout, STYLE_PLAIN,
                   "This stands it where it stood. Make the path relative to the scene that names it.\n\n"
                   "  sprite { file = %s }\n",
                   lua_string(memory, path_join(memory, out, SPRITE_FILE)));
}

static exit_status bake(const invocation *call) {
    const bake_options *given = call->options;
    pool *memory = call->memory;
    scene_options scene = *call->scene;
    bake_def def = {call->operands.items[0], &scene, given->object, .texel = given->texel,
                    .time_s = given->time_s};
    if (!scene.out) {
        const char *name = given->object ? text_percent_escaped(memory, given->object, "/.")
                                         : path_without_extension(memory, path_name(def.scene));
        scene.out = path_join(memory, "out/bake", name);
    }
    bake_record record;
    rbl_error error;
    if (!read_view(given->view, &def.view, &error) ||
        !bake_scene(memory, &progress_observer, &def, &record, &error))
        return command_fail(&error);
    print_record(memory, &record, scene.out);
    return EXIT_ALL_WELL;
}

const command bake_command = {
    .name = "bake",
    .operands = "SCENE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Render an object of a scene into the maps of a sprite",
    .details = "Writes albedo.png, height.png, height_back.png, normal.png, emission.png and debris.png into "
               "out/bake/OBJECT, with a sprite.json that sprite{file=} loads. It needs no GL library.",
    .options = options,
    .defaults = &(const bake_options){.view = "0,0,-1", .texel = RBL_DEFAULT_TEXEL},
    .options_size = sizeof(bake_options),
    .runs_scenes = true,
    .run = bake,
};
