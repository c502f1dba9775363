/// What the rest of the solver does with constraints in the course of a step.
#pragma once

#include "core/dynamics/kernels/kernels.h"

typedef enum {
    RBL_SYSTEMS_START, ///< Reads the constraints, and applies the forces that the last step ended with.
    RBL_SYSTEMS_PUSH,  ///< Solves them so that the coming substep takes up some of their errors.
    RBL_SYSTEMS_RELAX, ///< Solves them where the substep has left them, and breaks the overloaded.
    RBL_SYSTEMS_STORE,
    RBL_SYSTEMS_PASSES,
} rbl_system_pass_kind;

/// A loop over the batches of one colour.
typedef struct {
    rbl_physics *physics;
    uint32_t first, substep;
} rbl_system_pass;

/// Like rbl_kernels, these are written once and compiled twice, and both give the same bits.
typedef struct {
    size_t (*batch_bytes)(const rbl_system *system); ///< A whole number of cache lines.
    rbl_job *passes[RBL_SYSTEMS_PASSES];             ///< The context of each is an rbl_system_pass.
} rbl_system_kernels;

extern const rbl_system_kernels rbl_system_kernels_portable, rbl_system_kernels_avx2;

static inline const rbl_system_kernels *rbl_system_kernels_of(const rbl_physics *physics) {
    return physics->def.use_avx2 ? &rbl_system_kernels_avx2 : &rbl_system_kernels_portable;
}

/// Plans the step. The solver's masses must have been filled in.
void rbl_begin_constraints(rbl_physics *physics);

void rbl_solve_constraints(rbl_physics *physics, rbl_system_pass_kind kind, uint32_t substep);

/// Whether the body in a slot has contacts to be solved in this step.
static inline bool rbl_has_contacts(const rbl_solver *solver, uint32_t slot) {
    return solver->color_sets.items[slot].taken || solver->color_sets.items[slot].next[1];
}

/// Takes from each mechanism the energy that the solve cannot rightly have given it.
void rbl_cap_mechanisms(rbl_physics *physics);

/// Takes the fixed ends that are moving on to the next step, if this call has another.
void rbl_advance_fixed_ends(rbl_physics *physics);

/// A mechanism sleeps and wakes as one. So this leaves its bodies sleepy only if all of them are `ready`, and
/// then links them in a ring.
void rbl_settle_mechanisms(rbl_physics *physics, bool (*ready)(const rbl_physics *physics, rbl_body_id body));
