/// A world's lattices, and their step.
#pragma once

#include "core/matter/lattices/contact.h"
#include "core/matter/lattices/kernels.h"

typedef struct rbl_lattices {
    rbl_context *context;
    const rbl_lattice_kernels *kernels;
    RBL_ARRAY(rbl_lattice) all;
    rbl_contacts contacts;
    bool knows_ground;
    bool is_stirred;                   ///< A part may have come, gone, fallen or moved since the last step.
    RBL_ARRAY(rbl_lattice_node) saved; ///< The points of the lattice being stepped, as they were before.
} rbl_lattices;

/// Its memory goes with the heap.
rbl_lattices *rbl_lattices_create(rbl_structure *structure, float impact_speed);

/// `def` must have been checked. Lattices move when another is added.
rbl_lattice *rbl_lattices_add(rbl_lattices *lattices, const rbl_lattice_def *def);

/// Leaves the blows that points gave parts in `contacts.impacts`.
void rbl_lattices_step(rbl_lattices *lattices, float ground_friction);

/// The hash of what `hash` stands for, followed by the lattices' state.
uint64_t rbl_lattices_hash(const rbl_lattices *lattices, uint64_t hash);

static inline void rbl_lattice_wake(rbl_lattice *lattice) {
    lattice->asleep = false;
    lattice->calm_seconds = 0;
}

/// Moves an awake lattice on by one step, and returns a survey of its points after it.
rbl_point_survey rbl_lattice_advance(rbl_lattices *lattices, rbl_lattice *lattice);
