/// Objects on soft ground. One costs nothing until it gains or loses an attached part, or what lies on it
/// changes.
#pragma once

#include "core/material/library.h"
#include "core/systems/stress/stress.h"
#include "rubble/soil.h"

/// All zeros but for the first three fields is ready for use.
typedef struct {
    rbl_structure *structure;
    const rbl_library *library;
    rbl_stress *stress;
    RBL_ARRAY(struct rbl_site *) sites; ///< By object. NULL for one that has not stood on soft ground.
    rbl_indices awake;                  ///< Objects.
    rbl_indices shifted;     ///< Objects in which the attached weight has changed since the last step.
    rbl_indices has_shifted; ///< Sparse, by object: whether it is one of those.
} rbl_soil;

extern const rbl_module rbl_soil_module;

/// Forgets how far an object had sunk. It is for the caller to put it where it should be.
void rbl_soil_forget(void *context, uint32_t object);

rbl_settlement rbl_soil_settlement(const rbl_soil *soil, uint32_t object);
