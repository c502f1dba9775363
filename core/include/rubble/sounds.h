/// The keys by which a host finds the sound of an event. Rubble plays nothing.
#pragma once

#include "rubble/build.h"
#include "rubble/events.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { RBL_MAX_SOUNDS = 5, RBL_MAX_SOUND_KEY = RBL_MAX_NAME + 32 };

typedef struct {
    char keys[RBL_MAX_SOUNDS][RBL_MAX_SOUND_KEY]; ///< Most specific first. Play the first that has a sound.
    uint32_t count;
} rbl_sounds;

/// A blow gives impact_MATERIAL_BLOW, impact_MATERIAL, impact_FAMILY_BLOW and impact_FAMILY. The event's own
/// key, such as `ricochet` or `ignite`, comes last. Some events have none.
void rbl_world_event_sounds(const rbl_world *world, const rbl_event *event, rbl_sounds *sounds);

/// Puts another key in the place of one that an event of this world's materials can have. NULL silences it:
/// a list then ends where the key would stand.
bool rbl_world_set_sound(rbl_world *world, const char *key, const char *replacement, rbl_error *error);

#ifdef __cplusplus
}
#endif
