/// The skin of a sprite, or of a chunk of one: those faces of its segments that no other of them hides.
#pragma once

#include "core/matter/sprites/sprite.h"

/// A heap and a sprite, and otherwise all zeros, is ready for use.
typedef struct {
    rbl_heap *heap;
    const rbl_sprite *sprite;
    const rbl_segment **segment_of_prism; ///< All NULL between uses.
    RBL_ARRAY(rbl_skin_vertex) vertices;
    rbl_indices corners;
} rbl_faces;

/// The skin of segments of different prisms. Faces that were inside the sprite are darker. It is valid until
/// `faces` is next used.
rbl_skin rbl_faces_of_segments(rbl_faces *faces, const rbl_segment *segments, uint32_t count);

/// The skin of the whole sprite. It is valid until `faces` is next used.
rbl_skin rbl_faces_of_sprite(rbl_faces *faces);

void rbl_faces_free(rbl_faces *faces);
