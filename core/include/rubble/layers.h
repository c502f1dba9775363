/// A coat over a part, and bars within it. The part's own material is its core, and gives all of its mass.
#pragma once

#include "rubble/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    bool present;
    rbl_material_id material; ///< Null is plaster.
    rbl_color color;          ///< Default RBL_COLOR_OF_MATERIAL.
    float thickness;          ///< Metres, 0.0001 to 1, within the part's size. Default 0.015.
} rbl_coat;

/// A square mesh through the middle of the part, in line with that of its neighbours.
typedef struct {
    bool present;
    rbl_material_id material; ///< Null is steel.
    float spacing;            ///< Metres, 0.05 to 10. Default 0.2.
    float diameter;           ///< Metres, from 0.004 to a quarter of the spacing. Default 0.012.
} rbl_rebar;

typedef enum { RBL_AXIS_NONE, RBL_AXIS_X, RBL_AXIS_Y, RBL_AXIS_Z } rbl_axis;
extern const char *const rbl_axis_names[];

typedef struct {
    rbl_coat coat;
    rbl_rebar rebar;
    /// The part's own axis that runs through the wall: the coat is on the faces that look along it, and the
    /// mesh lies across it. With none, the coat is on every face and the mesh lies across the thinnest.
    rbl_axis axis;
} rbl_wall_layers;

/// Has neither a coat nor rebar.
rbl_wall_layers rbl_wall_layers_default(void);

static inline bool rbl_is_layered(const rbl_wall_layers *layers) {
    return layers->coat.present || layers->rebar.present;
}

/// Whether the coat lies on a face of the part as built, by the face's normal in the part's own space.
bool rbl_coat_covers(const rbl_wall_layers *layers, rbl_vec3 normal);

typedef enum {
    RBL_STAGE_INTACT,
    RBL_STAGE_MARKED,   ///< A blow has hurt it.
    RBL_STAGE_BREACHED, ///< It has an opening.
    RBL_STAGE_BROKEN,
} rbl_wall_stage;
extern const char *const rbl_wall_stage_names[];

#ifdef __cplusplus
}
#endif
