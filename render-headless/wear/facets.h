/// The surface of a polytope or a skin as triangles, split as finely as its warp needs. The solid and all
/// that is laid over it come from this one walk, so they fit.
#pragma once

#include "render-headless/solids.h"

typedef struct {
    rbl_vec3 rest, rest_normal; ///< In the solid's own space, before the warp.
    rbl_vec3 position, normal;  ///< As in a `vertex`.
    rbl_vec3 color;             ///< Of a skin, from 0 to 255.
    float glow;                 ///< Of a skin.
} facet_corner;

/// A triangle of the solid as it was before the warp split it.
typedef struct {
    const rbl_face *face; ///< NULL on a skin.
    rbl_vec3 normal;      ///< In the solid's own space.
    rbl_bounds bounds;    ///< In the solid's own space.
} facet_source;

typedef struct facet_visitor facet_visitor;
struct facet_visitor {
    const rbl_vec3 *sun; ///< If not NULL, the walk is of the side that is turned to it, not to the camera.
    /// Comes before the facets of each source, which false leaves out. May be NULL.
    bool (*begin)(facet_visitor *self, const facet_source *source);
    /// The corners run anticlockwise from the side that is seen.
    void (*visit)(facet_visitor *self, const facet_corner *const corners[3]);
};

/// The scratch must hold the figure's warp.
void facets_walk(const figure *of, solid_scratch *scratch, facet_visitor *visitor);

/// A corner a share of the way from one to another.
facet_corner facet_corner_between(const facet_corner *a, const facet_corner *b, float share);
