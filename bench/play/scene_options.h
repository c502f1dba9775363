/// How a scene is run: the options that `run`, `test`, `bench` and `verify` share.
#pragma once

#include <stdint.h>

#include "reports/io/text.h"

// Macros, so that --help can quote them.
#define DEFAULT_WIDTH 1280
#define DEFAULT_HEIGHT 720
#define DEFAULT_MAX_MEMORY_MB 2048
#define DEFAULT_TIMEOUT_S 3600
/// Without a time limit of the user's own: processor seconds that Lua may take to load, or between two steps.
#define DEFAULT_STALL_S 90
#define MOST_DEFAULT_THREADS 8

typedef struct {
    bool given;
    uint64_t value;
} optional_seed;

/// Zero is the default of each.
typedef struct scene_options {
    const char *out;
    text_list presets, sets, params, includes;
    optional_seed seed;
    uint32_t threads;
    uint32_t size[2];
    bool no_render, portable;
    double timeout_s;
    uint32_t max_memory_mb, max_parts;
} scene_options;

static inline double scene_timeout_s(const scene_options *options) {
    return options->timeout_s > 0 ? options->timeout_s : DEFAULT_TIMEOUT_S;
}

static inline uint32_t scene_max_memory_mb(const scene_options *options) {
    return options->max_memory_mb ? options->max_memory_mb : DEFAULT_MAX_MEMORY_MB;
}
