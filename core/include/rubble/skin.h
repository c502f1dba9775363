/// A skin is the triangles that are drawn for a solid in place of its polytope.
#pragma once

#include <stdint.h>

#include "rubble/material.h"
#include "rubble/vector.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    rbl_vec3 position; ///< In the solid's own space.
    rbl_vec3 normal;   ///< Of unit length.
    rbl_color color;   ///< Blended across a triangle.
    float glow;        ///< As a material's. A triangle glows by the greater of that and its last corner's.
} rbl_skin_vertex;

typedef struct {
    const rbl_skin_vertex *vertices;
    const uint32_t *corners; ///< Three for each triangle, anticlockwise from outside.
    uint32_t vertex_count, triangle_count;
    bool is_closed; ///< Its inside cannot be seen. Otherwise triangles are drawn from both sides.
} rbl_skin;

/// The tightest box around a skin that stands at `pose`.
rbl_bounds rbl_skin_bounds(const rbl_skin *skin, rbl_pose pose);

#ifdef __cplusplus
}
#endif
