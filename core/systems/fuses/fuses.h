/// Which parts explode, and when. A fuse keeps the exact time at which it is due, and the fuses that its
/// blast lights count from that time and not from the step's. So a chain of delays gathers no rounding.
#pragma once

#include "core/matter/parts/structure.h"
#include "rubble/blasts.h"

typedef struct {
    uint32_t part;
    rbl_blow cause;
    double due; ///< Seconds.
} rbl_fuse;

/// All zeros, and a structure, is ready for use.
typedef struct {
    const rbl_structure *structure;
    RBL_ARRAY(rbl_explosive) charges; ///< Of parts that do not go by their material.
    rbl_indices charge_of;            ///< Sparse, by the part as built: its place in those, from 1.
    rbl_indices is_lit;               ///< Sparse, by part. It stays set once the part has gone off.
    RBL_ARRAY(rbl_fuse) burning;      ///< From `next` on, soonest first, and then in the order of lighting.
    uint32_t next;
} rbl_fuses;

void rbl_fuses_set_charge(rbl_fuses *fuses, uint32_t part, const rbl_explosive *explosive);

/// NULL unless the part is an explosive that answers to a trigger, and has not been lit.
const rbl_explosive *rbl_fuses_armed(const rbl_fuses *fuses, uint32_t part, rbl_trigger trigger);

/// Lights a part's fuse, if it is armed for the trigger.
void rbl_fuses_light(rbl_fuses *fuses, uint32_t part, rbl_trigger trigger, rbl_blow cause, double now);

/// Takes the next fuse that is due by `now`. That of a part which has been cut up passes to its pieces.
bool rbl_fuses_take(rbl_fuses *fuses, double now, rbl_fuse *taken);

/// The blast of an explosive part, where it is or last was. A piece has its share by volume.
rbl_blast_def rbl_fuses_blast(const rbl_fuses *fuses, uint32_t index);

/// NULL unless it is burning.
const rbl_fuse *rbl_fuses_find(const rbl_fuses *fuses, uint32_t part);

/// Puts out a part's fuse, and lets it be lit again.
void rbl_fuses_forget(rbl_fuses *fuses, uint32_t part);

uint64_t rbl_fuses_hash(const rbl_fuses *fuses, uint64_t hash);
