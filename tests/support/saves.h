/// Saving and loading, for the tests of each module's state.
#pragma once

#include "rubble/rubble.h"

typedef struct {
    unsigned char *bytes; ///< For the caller to free.
    size_t size;
} saved_world;

saved_world save_world(const rbl_world *world);

/// A loaded copy, for the caller to destroy.
rbl_world *copy_world(const rbl_world *world);

/// The same, as if another revision of the simulation had saved it, so that its caches are rebuilt.
rbl_world *copy_world_without_caches(const rbl_world *world);

/// Steps a world. Before every `period`th step it is saved and loaded, and the copy, on another number of
/// threads and instruction set, must keep the same state as the world until the next.
void assert_copies_keep_step(rbl_world *world, uint32_t steps, uint32_t period);

/// Changes a few bytes of the saved world at a time, with the checksum made good. Each result must be refused
/// with a message, or load as a valid world that can be saved again and stepped. Returns how many loaded.
uint32_t assert_damage_is_survived(const rbl_world *world, uint64_t seed, uint32_t tries);
