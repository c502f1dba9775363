/// What has changed in what there is to draw, for a host that keeps its own copy of it.
#pragma once

#include "rubble/query.h"
#include "rubble/view.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const rbl_chunk_id *items;
    uint32_t count;
} rbl_chunk_list;

/// A part counts as there while rbl_world_part_view answers for it, and a chunk while rbl_world_find_chunk
/// does.
///
/// Take `went` first: a part's id is in both that and `appeared` if another part has been given it. One that
/// stayed may be in `moved`, in `changed` or in both, and one that came and went again is in no list.
typedef struct {
    struct {
        rbl_part_list went, appeared;
        rbl_part_list moved;   ///< Its pose may differ.
        rbl_part_list changed; ///< Its state, or anything else in its view, may differ. Its shape never does.
    } parts;
    struct {
        rbl_chunk_list went, appeared;
        rbl_chunk_list moved;   ///< Its pose, velocity, `asleep` or `sinking` may differ.
        rbl_chunk_list changed; ///< Its marks or its heat may differ.
    } chunks;
} rbl_changes;

/// Lists the changes since the last call, over any number of steps and actions. In the first call on a world,
/// also a loaded one, everything has appeared. The lists are valid until the next call.
///
/// It takes time in proportion to what changed, and to the number of chunks while any of those moves. A world
/// keeps no track until the first call, and no result depends on the calls. Fails only for want of memory.
///
/// Particles and lattices are read whole, and rbl_world_voxel_solids keeps its own meshes.
bool rbl_world_take_changes(rbl_world *world, rbl_changes *changes, rbl_error *error);

#ifdef __cplusplus
}
#endif
