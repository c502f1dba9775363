/// Bakes an object of a scene into a sprite's maps, and a sprite.json that says how to stand them up.
#pragma once

#include "bench/play/play.h"

#define SPRITE_FILE "sprite.json"

typedef struct {
    const char *scene;
    const scene_options *options; ///< With `out` set.
    const char *object;           ///< A name. NULL will do for a scene with one object or grid.
    rbl_vec3 view;                ///< Not zero.
    double texel, time_s;
} bake_def;

typedef LIST(double) bake_vector;

/// All but the last two are fields of sprite{}.
typedef struct {
    const char *albedo, *height, *height_back, *normal, *emission, *debris;
    bake_vector view;
    double texel;
    bake_vector anchor, position;
    const char *name, *material;
    rbl_kind kind;
    bool grounded;

    struct bake_source {
        const char *scene;
        double time;
        uint32_t width, height, covered, masked;
    } source;
    text_list files;
} bake_record;

bool bake_scene(pool *memory, const observer *watcher, const bake_def *def, bake_record *record,
                rbl_error *error);
