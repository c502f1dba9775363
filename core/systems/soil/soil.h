/// Objects on soft ground. One costs nothing until it gains or loses an attached part, or what lies on it
/// changes.
#pragma once

#include "core/systems/stress/stress.h"
#include "rubble/soil.h"

/// All zeros, a structure and its stress is ready for use.
typedef struct {
    rbl_structure *structure;
    rbl_stress *stress;
    RBL_ARRAY(struct rbl_site *) sites; ///< By object. NULL for one that has not stood on soft ground.
    rbl_indices awake;                  ///< Objects.
} rbl_soil;

/// `ground` is the material of the ground.
void rbl_soil_step(rbl_soil *soil, const rbl_material *ground);

/// Forgets how far an object had sunk. It is for the caller to put it where it should be.
void rbl_soil_forget(rbl_soil *soil, uint32_t object);

rbl_settlement rbl_soil_settlement(const rbl_soil *soil, uint32_t object);
