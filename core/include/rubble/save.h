/// Saving a world between any two calls, and loading it to go on from there.
#pragma once

#include "rubble/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Returns the size needed, or 0 on an error. Writes only if `capacity` is enough, so `buffer` may be NULL to
/// ask for the size. Saving changes nothing in the world.
size_t rbl_world_save(const rbl_world *world, void *buffer, size_t capacity, rbl_error *error);

/// A new world that is as the saved one was, with the same ids, rules and settings. `def` need not be the one
/// that the saved world was made with. `data` need not be aligned, and is not kept.
///
/// If this version of Rubble saved it, it goes on with the same bits as the original would. A world that an
/// earlier version saved has its contacts and work in progress rebuilt. Data that is cut short, damaged or
/// from a later format is refused with the cause.
rbl_world *rbl_world_load(const rbl_world_def *def, const void *data, size_t size, rbl_error *error);

#ifdef __cplusplus
}
#endif
