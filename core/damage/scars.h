/// What is kept of blows. A part as built has one record, from its first hole or from the start if it is
/// layered, and its pieces share that.
#pragma once

#include "core/base/sparse.h"
#include "core/matter/parts/structure.h"
#include "rubble/blows.h"

/// Hit points that blows have worn from a layered part: `peak` (1 - (d / radius)^2) at d from `center`.
typedef struct {
    rbl_vec3 center;
    float radius, peak;
} rbl_wear;

typedef struct {
    uint32_t part; ///< The part as it was built, whose pieces share this record.
    RBL_ARRAY(rbl_hole) holes;
    RBL_ARRAY(rbl_spall) spalls;
    RBL_ARRAY(rbl_wear) wear;
    rbl_wall_layers layers;
    const rbl_material *coat, *bars; ///< Each is NULL if it has none.
    rbl_wall_stage stage;
    float lost;      ///< Cubic metres of it that have broken.
    uint32_t strike; ///< Scratch: 1 + the index of the hardest strike on it, and 0 between uses.
} rbl_scar_record;

typedef struct {
    RBL_ARRAY(rbl_scar_record) records;
    rbl_indices record_of; ///< Sparse, by the part as built: its place in those, from 1.
} rbl_scar_table;

/// Checks the colour and the sizes of the layers that are present.
bool rbl_check_layer_values(const rbl_wall_layers *layers, rbl_error *error);

/// NULL if it has none, which a bar never has. Valid until the next record is opened.
rbl_scar_record *rbl_scars_find(const rbl_scar_table *table, const rbl_structure *structure, uint32_t part);

/// A layered part's record, and NULL for any other part.
rbl_scar_record *rbl_layers_find(const rbl_scar_table *table, const rbl_structure *structure, uint32_t part);

/// Gives the part a record if it has none.
rbl_scar_record *rbl_scars_open(rbl_scar_table *table, rbl_structure *structure, uint32_t part);

/// Makes a part as built intact again. It keeps its layers.
void rbl_scars_wipe(rbl_scar_table *table, rbl_structure *structure, uint32_t part);

/// Frees the record of a part as built, if it has one.
void rbl_scars_close(rbl_scar_table *table, rbl_structure *structure, uint32_t part);

/// Leaves `hash` as it is unless this is a part as built that has been scarred.
uint64_t rbl_scars_hash(const rbl_scar_table *table, uint32_t part, uint64_t hash);
