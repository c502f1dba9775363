/// The format of a saved world: a header, each module's lasting state, and then each module's caches.
#pragma once

#include "core/world/world.h"

enum {
    /// Goes up when the lasting state gains or loses a field. Every earlier format must still load.
    RBL_SAVE_FORMAT = 1,
    /// Goes up when the caches change in layout or in meaning. Those of any other revision are rebuilt.
    RBL_SIMULATION_REVISION = 1,
};

/// It is the same in every format, so that any release can tell a damaged world from a newer one.
typedef struct {
    char magic[8];
    uint64_t checksum; ///< Of all the bytes that follow it.
    uint32_t format, revision;
    uint64_t lasting_bytes, cache_bytes;
} rbl_save_header;

/// Writes the checksum of a saved world, which must be long enough for a header.
void rbl_save_seal(void *data, size_t size);

/// The hash of the lasting state of one tier's modules, following on from `hash`.
uint64_t rbl_world_hash_tier(const rbl_world *world, rbl_tier tier, uint64_t hash);
