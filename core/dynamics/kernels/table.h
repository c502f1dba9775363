/// Defines the kernels as RBL_KERNELS, for whichever instruction set the including file is compiled for.
#pragma once

#include "core/dynamics/kernels/collide.h"
#include "core/dynamics/kernels/overlap.h"
#include "core/dynamics/kernels/solve.h"
#include "core/dynamics/kernels/turn.h"

const rbl_kernels RBL_KERNELS = {
    .width = WIDTH,
    .bundle_bytes = sizeof(bundle),
    .mode_table_bytes = sizeof(mode_table),
    .bounds = turned_bounds,
    .overlap = overlap_tree,
    .begin = begin_bodies,
    .turn = turn_bodies,
    .collide = collide_probes,
    .prepare = prepare_batches,
    .passes =
        {
            [RBL_PASS_WARM] = warm_batches,
            [RBL_PASS_PUSH] = push_batches,
            [RBL_PASS_RELAX] = relax_batches,
            [RBL_PASS_LAST_RELAX] = last_relax_batches,
            [RBL_PASS_BOUNCE] = bounce_batches,
        },
    .store = store_batches,
    .blows = read_blows,
};
