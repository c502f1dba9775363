/// A world's lattices, and their step.
#pragma once

#include "core/base/module.h"
#include "core/material/library.h"
#include "core/matter/lattices/contact.h"
#include "core/matter/lattices/kernels.h"

typedef struct {
    rbl_context *context;
    const rbl_library *library;
    const rbl_lattice_kernels *kernels;
    RBL_ARRAY(rbl_lattice) all;
    rbl_contacts contacts;
    bool knows_ground;
    bool is_stirred;                   ///< A part may have come, gone, fallen or moved since the last step.
    RBL_ARRAY(rbl_lattice_node) saved; ///< The points of the lattice being stepped, as they were before.
} rbl_lattices;

extern const rbl_module rbl_lattices_module;

/// Lattices feel blasts. No box, ray or strike meets them.
extern const rbl_matter_answers rbl_lattices_answers;

void rbl_lattices_init(rbl_lattices *lattices, rbl_context *context, const rbl_library *library,
                       const rbl_matter *matter);

/// `def` must have been checked. Lattices move when another is added.
rbl_lattice *rbl_lattices_add(rbl_lattices *lattices, const rbl_lattice_def *def);

/// Holds its points and its struts as they are drawn.
rbl_bounds rbl_lattice_drawn_bounds(const rbl_lattices *lattices, const rbl_lattice *lattice);

/// Stops a point and fixes it where it is, or frees it.
void rbl_lattice_pin(rbl_lattice *lattice, uint32_t point, bool is_pinned);

/// Moves the lattices on, and then strikes what their points have landed hard on. `self` is an rbl_lattices.
void rbl_lattices_step(void *self);

static inline void rbl_lattice_wake(rbl_lattice *lattice) {
    lattice->asleep = false;
    lattice->calm_seconds = 0;
}

/// Moves an awake lattice on by one step, and returns a survey of its points after it.
rbl_point_survey rbl_lattice_advance(rbl_lattices *lattices, rbl_lattice *lattice);
