/// Which parts explode, and when. A fuse keeps the exact time at which it is due, and the fuses that its
/// blast lights count from that time and not from the step's. So a chain of delays gathers no rounding.
#pragma once

#include "core/systems/heat/thermal.h"
#include "rubble/blasts.h"

typedef struct {
    uint32_t part;
    rbl_blow cause;
    double due; ///< Seconds.
} rbl_fuse;

/// The explosive of a part that does not go by its material.
typedef struct {
    uint32_t part; ///< The part as it was built, whose pieces share this charge.
    rbl_explosive explosive;
} rbl_charge;

/// All zeros, with a structure and its thermal, is ready for use.
typedef struct {
    const rbl_structure *structure;
    const rbl_thermal *thermal;
    RBL_ARRAY(rbl_charge) charges;
    rbl_indices charge_of;       ///< Sparse, by the part as built: its place in those, from 1.
    rbl_indices is_lit;          ///< Sparse, by part. It stays set once the part has gone off.
    RBL_ARRAY(rbl_fuse) burning; ///< From `next` on, soonest first, and then in the order of lighting.
    uint32_t next;               ///< 0 unless fuses are being taken.
    rbl_event_queue unheeded;    ///< Events that may light one.
} rbl_fuses;

/// It has no step, since what a fuse sets off is the world's to do.
extern const rbl_module rbl_fuses_module;

void rbl_fuses_set_charge(rbl_fuses *fuses, uint32_t part, const rbl_explosive *explosive);

/// NULL unless the part is an explosive that answers to a trigger, and has not been lit.
const rbl_explosive *rbl_fuses_armed(const rbl_fuses *fuses, uint32_t part, rbl_trigger trigger);

/// Lights a part's fuse, if it is armed for the trigger.
void rbl_fuses_light(rbl_fuses *fuses, uint32_t part, rbl_trigger trigger, rbl_blow cause, double now);

/// Lights those that the events since the last call trigger.
void rbl_fuses_follow(rbl_fuses *fuses, double now);

/// Lights those of the parts that the last step of heat has made hot enough.
void rbl_fuses_light_hot(rbl_fuses *fuses, double now);

/// Takes the next fuse that is due by `now`. That of a part which has been cut up passes to its pieces.
bool rbl_fuses_take(rbl_fuses *fuses, double now, rbl_fuse *taken);

/// The blast of an explosive part, where it is or last was. A piece has its share by volume.
rbl_blast_def rbl_fuses_blast(const rbl_fuses *fuses, uint32_t index);

/// NULL unless it is burning.
const rbl_fuse *rbl_fuses_find(const rbl_fuses *fuses, uint32_t part);
