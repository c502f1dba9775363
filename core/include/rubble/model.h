/// Turning triangle meshes into convex parts. The meshes need not be watertight.
#pragma once

#include "rubble/error.h"
#include "rubble/host.h"
#include "rubble/skin.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RBL_MAX_MODEL_TRIANGLES = 2000000,
    RBL_MAX_MODEL_PIECES = 20000, ///< Connected ones.
    RBL_MAX_MODEL_CUTS = 20000,
};

#define RBL_DEFAULT_MODEL_TOLERANCE 0.01f

/// Colours are red, green and blue in sRGB, from 0 to 1. Those of a vertex, its paint and the paint's
/// texture multiply.
typedef struct {
    rbl_vec3 position;
    rbl_vec3 normal; ///< Zero takes the triangle's.
    rbl_vec3 color;
    float u, v; ///< In the texture, from its lower left. It repeats.
} rbl_mesh_vertex;

typedef struct {
    uint32_t corners[3];
    uint32_t paint;
} rbl_mesh_triangle;

typedef struct {
    rbl_vec3 color;
    float glow;
    const uint8_t *texels; ///< Red, green, blue and an unused byte, in rows from the top. NULL for none.
    uint32_t width, height;
} rbl_paint;

/// Whether a surface is a thin wall, or bounds a solid once its holes are closed.
typedef enum { RBL_FILL_GUESS, RBL_FILL_SOLID, RBL_FILL_HOLLOW } rbl_fill;

typedef struct {
    const rbl_mesh_vertex *vertices;
    const rbl_mesh_triangle *triangles;
    uint32_t vertex_count, triangle_count;
    rbl_fill fill;
    float thickness; ///< Metres, of a thin wall. 0 is half the tolerance, and at least 2 mm.
} rbl_mesh;

typedef struct {
    const rbl_mesh *meshes;
    const rbl_paint *paints;
    uint32_t mesh_count, paint_count;
    /// How far parts may stray from a connected piece, as a share of its longest side: 0.001 to 1.
    float tolerance;
    /// Metres: the widest gap between pieces that is bridged so that they bond. Below 0, the default, it is
    /// a hundredth of the smaller piece's longest side. 0 bridges none.
    float gap;
    /// Each cut adds at most one part. If they run out, the smallest details are left. Default 1000.
    uint32_t max_cuts;
    size_t max_memory; ///< Bytes, or 0 for no limit.
    rbl_allocator allocator;
} rbl_model_def;

rbl_model_def rbl_model_def_default(void);

/// What rbl_world_add_part needs to build a hull.
typedef struct {
    rbl_vec3 position;      ///< In the meshes' space.
    const rbl_vec3 *points; ///< From `position`, as the skin's are.
    uint32_t point_count;
    rbl_skin skin; ///< One that lies wholly within the mesh may have no triangles.
    uint32_t mesh;
    uint32_t paint;  ///< That covers most of it.
    rbl_color color; ///< Its skin's mean.
    float deviation; ///< The farthest that it was found to stray, as a share of its piece's longest side.
} rbl_model_part;

typedef struct {
    const rbl_model_part *parts; ///< In the order of their meshes.
    uint32_t part_count;
    uint32_t piece_count, hollow_count; ///< Connected pieces, and those of them that are thin walls.
} rbl_model;

/// The same meshes give the same bits. The result does not point into `def`.
rbl_model *rbl_model_create(const rbl_model_def *def, rbl_error *error);

/// Takes NULL too.
void rbl_model_destroy(rbl_model *model);

#ifdef __cplusplus
}
#endif
