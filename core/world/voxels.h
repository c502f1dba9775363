/// The voxels of a world, and what the files that serve rubble/voxels.h share.
#pragma once

#include "core/matter/voxels/fall.h"
#include "core/matter/voxels/mesh.h"
#include "core/matter/voxels/scenery.h"
#include "core/world/world.h"

typedef struct rbl_voxels {
    rbl_grids grids;
    rbl_voxel_fragments fragments; ///< Oldest first.
    rbl_scenery scenery[RBL_SOLVERS];
    rbl_indices edited; ///< Grids that may have fillings to check or boxes to refresh.
    rbl_random show;    ///< For particles.

    /// The meshes are in a heap of their own, so that pictures change no result, not even a want of memory.
    rbl_heap picture_heap;
    rbl_mesher picture_mesher;
    RBL_ARRAY(rbl_voxel_solid) solids;

    rbl_flood flood;
    rbl_splitter splitter;
    rbl_mesher mesher; ///< Of rubble.
    rbl_voxel_spans removed;
    rbl_indices nearby;
    RBL_ARRAY(rbl_vec3) points;
    RBL_ARRAY(rbl_voxel_box) boxes;
} rbl_voxels;

/// A count of voxels, as an event holds it.
static inline uint32_t rbl_event_count(uint64_t voxels) {
    return voxels < UINT32_MAX ? (uint32_t)voxels : UINT32_MAX;
}

/// NULL for an id that is not a grid's, with an error.
rbl_grid *rbl_world_find_grid(const rbl_world *world, rbl_grid_id id, rbl_error *error);

/// Carries out an edit, and notes that the grid has changed.
rbl_edit_report rbl_voxels_edit(rbl_world *world, rbl_grid *grid, const rbl_voxel_edit *edit);

/// Reports, and sets falling, what the removal of some voxels has cut off.
void rbl_voxels_settle(rbl_world *world, rbl_grid *grid, const rbl_edit_report *removal);

/// The same for what has been filled in without support since the last step.
void rbl_voxels_settle_fillings(rbl_world *world, rbl_grid *grid);

/// Voxels that fly apart as particles.
typedef struct {
    const rbl_grid *grid;
    const rbl_voxel_span *spans;
    uint64_t voxels;
    rbl_vec3 shift;    ///< From where they were in the grid.
    rbl_vec3 origin;   ///< That they fly away from.
    rbl_vec3 velocity; ///< That they all have.
    float speed;       ///< m/s.
} rbl_voxel_spray;

void rbl_voxels_spray(rbl_world *world, const rbl_voxel_spray *spray);

/// Bursts a fragment, which is left to rbl_voxels_drop_spent.
void rbl_voxels_burst(rbl_world *world, rbl_voxel_fragment *fragment, rbl_blow blow,
                      const rbl_fragment_landing *landing);
void rbl_voxels_drop_spent(rbl_voxels *voxels);

/// Queues a few broken parts, of the colours of the voxels in a spray, for the break queue to make chunks of.
void rbl_voxels_throw_lumps(rbl_world *world, rbl_grid *grid, const rbl_voxel_spray *spray, rbl_vec3 center,
                            rbl_blow blow);

/// Makes a body of a fragment's voxels, and returns its first part. 0 if there is no room for its parts.
uint32_t rbl_voxels_make_rubble(rbl_world *world, const rbl_voxel_fragment *fragment);
