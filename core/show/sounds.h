/// The sound keys of events, and those that a scene has replaced.
#pragma once

#include "core/base/names.h"
#include "core/material/library.h"
#include "rubble/sounds.h"

/// All zeros replaces nothing.
typedef struct {
    rbl_names keys;                       ///< A value is a place in `replacements`, from 1.
    RBL_ARRAY(const char *) replacements; ///< NULL silences.
} rbl_sound_map;

/// `material` is that of the event's part, or NULL.
void rbl_sounds_of(const rbl_sound_map *map, const rbl_event *event, const rbl_material *material,
                   rbl_sounds *sounds);

/// Refuses a key that no event of the library's materials can have.
bool rbl_sounds_replace(rbl_sound_map *map, rbl_heap *heap, const rbl_library *library, const char *key,
                        const char *replacement, rbl_error *error);
