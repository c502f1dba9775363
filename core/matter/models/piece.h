/// What the stages of making a model share. They run in the order in which they are declared.
#pragma once

#include "core/base/array.h"
#include "core/geometry/clip.h"
#include "core/matter/models/surface.h"
#include "rubble/model.h"

/// The space in which a hole's rim lies. If that is not flat, any surface through it closes the hole as well
/// as the lid.
typedef struct {
    rbl_vec3 center, normal;
    float radius, low, high; ///< From the centre, and along the normal.
} rbl_rim;

/// Triangles of one mesh that hang together.
typedef struct {
    uint32_t mesh;
    rbl_facets facets; ///< Facing outward, with the lids over its holes.
    rbl_bounds bounds;
    float size;      ///< Its longest side.
    float tolerance; ///< Metres.
    float rounding;  ///< Metres: points that are nearer than this to a plane lie in it.
    float thickness; ///< Of a thin wall, or 0 for a solid.
    uint32_t cuts;   ///< Made in it so far.
    rbl_surface_tree tree;
    RBL_ARRAY(rbl_rim) warped_rims;
} rbl_mesh_piece;

typedef RBL_ARRAY(rbl_mesh_piece) rbl_mesh_pieces;
typedef RBL_ARRAY(rbl_vec3) rbl_points;

/// A convex share of a piece, on its way to being a part.
typedef struct {
    const rbl_mesh_piece *piece;
    rbl_facets facets;  ///< What lies in it of the piece's.
    rbl_polytope *hull; ///< NULL if it holds nothing.
    float loss;         ///< Metres by which the hull was simplified.
    float excess;       ///< Metres from the piece to `worst`.
    rbl_vec3 worst;     ///< The point of the hull that is farthest from the piece.
} rbl_lump;

typedef RBL_ARRAY(rbl_lump) rbl_lumps;

/// Whether a point is in a solid piece, or where a hole leaves that in doubt.
bool rbl_piece_may_hold(const rbl_mesh_piece *piece, rbl_vec3 point);

/// Appends a mesh's pieces, with only `mesh`, `facets` and `bounds` set, and no lids. Stops at one too many.
void rbl_mesh_separate(rbl_heap *heap, const rbl_mesh *mesh, uint32_t index, rbl_mesh_pieces *pieces);

/// Sets the rest of each piece: it becomes a thin wall, or a solid that has lids over its holes.
void rbl_pieces_close(rbl_heap *heap, const rbl_model_def *def, rbl_mesh_pieces *pieces);

/// Lumps that together follow the pieces, in the pieces' order. If `max_cuts` are too few for that, it
/// loosens the pieces' tolerances.
rbl_lumps rbl_pieces_partition(rbl_heap *heap, rbl_clipper *clipper, rbl_mesh_pieces *pieces,
                               uint32_t max_cuts);

/// Joins those lumps of each piece that are convex enough together.
void rbl_lumps_merge(rbl_heap *heap, rbl_lumps *lumps);

/// Gives a part its skin, paint and colour. Textures make no triangle smaller than `least_area`.
void rbl_lump_dress(rbl_heap *heap, const rbl_model_def *def, const rbl_lump *lump, float least_area,
                    rbl_model_part *part);

/// Stretches hulls over narrow gaps, so that what was modelled as one thing is bonded as one.
void rbl_lumps_bridge(rbl_heap *heap, rbl_clipper *clipper, float gap, rbl_lumps *lumps);
