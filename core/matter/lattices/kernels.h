/// The loops that a lattice spends its time in. Both versions do the same arithmetic in the same order.
#pragma once

#include "core/matter/lattices/lattice.h"

typedef struct {
    double kinetic;
    double moment; ///< The sum of mass times height.
    double mass;
    double fastest; ///< The square of the greatest speed.
    rbl_dbounds bounds;
} rbl_point_survey;

typedef struct {
    double elastic;
    double tension; ///< The sum of the springs' forces, without their signs.
} rbl_spring_survey;

typedef struct {
    /// The one pass over the springs: adds their forces and energies to `loads`, and snaps links.
    void (*pull)(rbl_lattice *lattice, rbl_heap *heap);
    /// Applies and clears `loads`. Returns a box around the points' paths over the next `ahead` seconds.
    rbl_dbounds (*kick)(rbl_lattice *lattice, double gravity, double seconds, double ahead);
    void (*drift)(rbl_lattice *lattice, double seconds);
    rbl_point_survey (*survey_points)(const rbl_lattice *lattice);
    rbl_spring_survey (*survey_springs)(const rbl_lattice *lattice);
} rbl_lattice_kernels;

extern const rbl_lattice_kernels rbl_lattice_kernels_portable, rbl_lattice_kernels_avx2;
