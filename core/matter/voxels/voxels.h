/// The voxels of a world: its grids, and the fragments that fall from them.
#pragma once

#include "core/base/module.h"
#include "core/material/library.h"
#include "core/matter/contract/remains.h"
#include "core/matter/voxels/fall.h"
#include "core/matter/voxels/mesh.h"
#include "core/matter/voxels/scenery.h"

/// All zeros but for the first five fields is ready for use.
typedef struct {
    rbl_context *context;
    const rbl_library *library;
    const rbl_matter *matter;
    rbl_remains remains;
    rbl_physics *solvers[RBL_SOLVERS];

    rbl_grids grids;
    rbl_voxel_fragments fragments; ///< Oldest first.
    rbl_scenery scenery[RBL_SOLVERS];
    rbl_indices edited; ///< Grids that may have fillings to check or boxes to refresh.
    bool were_edited;   ///< There were some of those when this step began.
    rbl_random show;    ///< For particles.

    /// The meshes are in a heap of their own, so that pictures change no result, not even a want of memory.
    rbl_heap picture_heap;
    rbl_mesher *picture_mesher; ///< NULL until the first picture.
    RBL_ARRAY(rbl_voxel_solid) solids;

    rbl_flood flood;
    rbl_splitter splitter;
    rbl_mesher *mesher; ///< Of rubble. It comes with the first grid, and lends its window to the scenery.
    rbl_voxel_spans removed;
    rbl_indices nearby;
    RBL_ARRAY(rbl_vec3) points;
    RBL_ARRAY(rbl_voxel_box) boxes;
    RBL_ARRAY(rbl_remnant) pieces;
} rbl_voxels;

/// The second holds what is only shown: the stream for particles, and the boxes that chunks bump into.
extern const rbl_module rbl_voxels_module, rbl_voxel_show_module;

/// Only the solvers see voxels as convex pieces. The key of a ray's hit is the index of its grid.
extern const rbl_matter_answers rbl_voxels_answers;

/// A count of voxels, as an event holds it.
static inline uint32_t rbl_event_count(uint64_t voxels) {
    return voxels < UINT32_MAX ? (uint32_t)voxels : UINT32_MAX;
}

/// `index` counts from 1.
static inline rbl_grid *rbl_grid_at(const rbl_voxels *voxels, uint32_t index) {
    rbl_assert(index >= 1 && index <= voxels->grids.all.count);
    return voxels->grids.all.items[index - 1];
}

// voxels.c. Each def must have been checked.

/// Adds a grid that has no voxels.
rbl_grid *rbl_voxels_add_empty(rbl_voxels *voxels, const rbl_grid_def *def);

/// Adds a grid with its voxels, and grows `built` to hold those.
rbl_grid *rbl_voxels_add(rbl_voxels *voxels, const rbl_grid_def *def, rbl_bounds *built);

/// Fills or clears, and grows `built` to hold a filling. False if the grid has no room for another paint.
bool rbl_voxels_shape(rbl_voxels *voxels, const rbl_voxel_edit_def *def, rbl_bounds *built,
                      uint64_t *changed);

/// Carries out an edit, and notes that the grid has changed.
rbl_edit_report rbl_voxels_edit(rbl_voxels *voxels, rbl_grid *grid, const rbl_voxel_edit *edit);

/// Reports, and sets falling, what the removal of some voxels has cut off.
void rbl_voxels_settle(rbl_voxels *voxels, rbl_grid *grid, const rbl_edit_report *removal);

/// Does that for what has been filled in without support since the last step.
void rbl_voxels_settle_fillings(rbl_voxels *voxels, rbl_grid *grid);

// harm.c. `self` is an rbl_voxels.

/// Takes hit points off each voxel in a ball that is one lump across.
void rbl_voxels_hit(rbl_voxels *voxels, rbl_grid *grid, rbl_vec3 point, float damage, rbl_blow blow);

void rbl_voxels_take_strike(void *self, const rbl_matter_strike *spent);
void rbl_voxels_take_blast(void *self, struct rbl_shield *shield);
void rbl_voxels_carve(void *self, const rbl_carve_def *def);

// remains.c

/// Voxels that fly apart as particles.
typedef struct {
    const rbl_grid *grid;
    const rbl_voxel_span *spans;
    uint64_t voxels;
    rbl_vec3 shift;    ///< From where they were in the grid.
    rbl_vec3 origin;   ///< That they fly away from.
    rbl_vec3 velocity; ///< The velocity that they all have.
    float speed;       ///< m/s.
} rbl_voxel_spray;

void rbl_voxels_spray(rbl_voxels *voxels, const rbl_voxel_spray *spray);

/// Throws a few lumps, of the colours of the voxels in a spray, for the show to make chunks of.
void rbl_voxels_throw_lumps(rbl_voxels *voxels, rbl_grid *grid, const rbl_voxel_spray *spray, rbl_vec3 center,
                            rbl_blow blow);

/// Makes a body of a fragment's voxels, and returns the key of its first piece. 0 if there is no room for it.
uint32_t rbl_voxels_make_rubble(rbl_voxels *voxels, const rbl_voxel_fragment *fragment);

// solids.c. `self` is an rbl_voxels.

void rbl_voxels_visit_solids(const void *self, const rbl_solid_query *query, rbl_solid_visitor *visit,
                             void *visitor);

// step.c

/// Bursts a fragment, which is left to rbl_voxels_drop_spent.
void rbl_voxels_burst(rbl_voxels *voxels, rbl_voxel_fragment *fragment, rbl_blow blow,
                      const rbl_fragment_landing *landing);
void rbl_voxels_drop_spent(rbl_voxels *voxels);

/// `self` is an rbl_voxels.
void rbl_voxels_step(void *self);

// view.c

/// Brings `solids` up to date. False if their meshes need more memory than the world may have.
bool rbl_voxels_list_solids(rbl_voxels *voxels);
