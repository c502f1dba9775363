/// The kinds of bonds, and what each kind can bear.
#pragma once

#include "core/matter/parts/structure.h"

/// The kind that a bond was given, else what its parts ask for: where both do, the weaker in tension.
rbl_joint rbl_bond_joint(const rbl_structure *structure, const rbl_bond *bond);

/// The same by its parts. Rigid if they have no bond.
rbl_joint rbl_joint_between(const rbl_structure *structure, const uint32_t parts[2]);

/// The worse of two stresses, in pascals, as a share of what a joint bears. 0 for a rigid one.
float rbl_joint_utilisation(rbl_joint joint, float tension, float shear);

/// Joules a square metre that it takes to part a joint. Infinite for a rigid one.
float rbl_joint_toughness(rbl_joint joint);

/// The bond between two parts, if they have one that is going to last. Else NULL.
rbl_bond *rbl_joint_find(const rbl_structure *structure, const uint32_t parts[2]);

/// False if there is no such bond.
bool rbl_joint_set(rbl_structure *structure, uint32_t a, uint32_t b, rbl_joint kind);

/// Removes such a bond, which there must be. What that leaves without support falls.
void rbl_joint_undo(rbl_structure *structure, const uint32_t parts[2]);

/// An event with its parts, and their joint's kind and position.
rbl_event rbl_joint_event(const rbl_structure *structure, rbl_event_type type, const uint32_t parts[2]);
