/// The calls of rubble/sounds.h.
#include "core/world/world.h"

void rbl_world_event_sounds(const rbl_world *world, const rbl_event *event, rbl_sounds *sounds) {
    const rbl_material *material = NULL;
    if (rbl_world_check_part(world, event->part, NULL) &&
        event->part.index != world->structure.slots.stand_in)
        material = rbl_part_at(&world->structure, event->part.index)->traits.material;
    rbl_sounds_of(&world->sounds, event, material, sounds);
}

typedef struct {
    const char *key, *replacement;
} sound_def;

static bool set_sound(rbl_world *world, const void *def, void *result, rbl_error *error) {
    (void)result;
    const sound_def *given = def;
    return rbl_sounds_replace(&world->sounds, &world->context.heap, &world->library, given->key,
                              given->replacement, error);
}

bool rbl_world_set_sound(rbl_world *world, const char *key, const char *replacement, rbl_error *error) {
    return rbl_world_protect(world, set_sound, &(sound_def){key, replacement}, NULL, error);
}
