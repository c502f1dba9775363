/// --sweep: the values of settings and params under which a benchmark runs each scene.
#pragma once

#include "bench/play/scene_options.h"
#include "rubble/error.h"

enum { MOST_VARIANTS = 1000 };

typedef struct {
    const char *name;      ///< Such as "max_debris=400,floors=2". Empty without a sweep.
    scene_options options; ///< With those values set.
} variant;
typedef LIST(variant) variant_list;

/// Every combination of sweeps such as "max_debris=400,1200". A key is a setting if there is one of that
/// name, and else a param; "param.NAME" is always a param. No sweeps give one variant.
bool sweep_expand(pool *memory, const text_list *sweeps, const scene_options *options, variant_list *variants,
                  rbl_error *error);

/// For the error of a variant's run: " (did you mean the setting ...?)" if it is that a swept key was never
/// read, and a setting has a name like it. Else empty.
const char *sweep_hint(pool *memory, const text_list *sweeps, const char *message);
