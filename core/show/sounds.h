/// The sound keys of events, and those that a scene has replaced.
#pragma once

#include "core/base/module.h"
#include "core/base/names.h"
#include "core/material/library.h"
#include "rubble/sounds.h"

/// All zeros replaces nothing.
typedef struct {
    rbl_names keys;
    RBL_ARRAY(const char *) replacements; ///< One for each key, in their order. NULL silences it.
} rbl_sound_map;

extern const rbl_module rbl_sounds_module;

/// `material` is that of the event's part, or NULL.
void rbl_sounds_of(const rbl_sound_map *map, const rbl_event *event, const rbl_material *material,
                   rbl_sounds *sounds);

/// Refuses a key that no event of the library's materials can have.
bool rbl_sounds_replace(rbl_sound_map *map, rbl_heap *heap, const rbl_library *library, const char *key,
                        const char *replacement, rbl_error *error);
