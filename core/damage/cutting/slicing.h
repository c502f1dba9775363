/// Breaking a sprite along its cracks, a little at a time.
///
/// Each prism is cut into slices, and each slice joins the crack cell that holds its middle. A long cell is
/// split again, as a polytope's is. Every such region is convex, so what it holds of a prism is one segment.
#pragma once

#include "core/damage/cutting/fracture.h"
#include "core/matter/sprites/faces.h"

typedef struct {
    rbl_segment segment;
    uint32_t next; ///< In its lump, or RBL_NONE.
} rbl_listed_segment;

/// Segments that are on their way to being one chunk or more.
typedef struct {
    uint32_t first; ///< RBL_NONE if it has no segments.
    uint32_t splits;
} rbl_segment_list;

typedef struct {
    rbl_faces faces; ///< With the heap and the sprite.
    rbl_cracks cracks;
    bool split_long_cells;
    rbl_cell_block block;
    rbl_vec3 *sites; ///< Of `block`, in lattice space. NULL for a sprite that breaks whole.

    uint32_t next_prism;
    RBL_ARRAY(rbl_listed_segment) segments;
    RBL_ARRAY(rbl_segment_list)
    lumps;                           ///< Starts with one for each cell of `block`, and is used from its end.
    RBL_ARRAY(rbl_segment) gathered; ///< Those of the last lump, and so of a chunk that was just made.
    uint64_t work_ns;                ///< For the caller to take.
} rbl_slicing;

/// `hull` holds the sprite, which must outlive the result. That is for rbl_slicing_end.
rbl_slicing rbl_slicing_begin(rbl_heap *heap, const rbl_sprite *sprite, const rbl_polytope *hull,
                              rbl_cracks cracks, bool split_long_cells);
void rbl_slicing_end(rbl_slicing *slicing);

static inline bool rbl_slicing_is_done(const rbl_slicing *slicing) { return !slicing->lumps.count; }

/// Does a little more. True if that made a chunk, whose shape and skin are then the caller's blocks of the
/// heap.
bool rbl_slicing_advance(rbl_slicing *slicing, rbl_fragment *chunk);
