/// The puddles and piles of ash that melting and burning leave.
#pragma once

#include "core/show/stage.h"
#include "rubble/particles.h"

typedef struct {
    rbl_stain_kind kind;
    rbl_vec3 position;
    float volume;    ///< Cubic metres.
    float radius;    ///< Metres. Follows from that.
    uint32_t source; ///< The part that it first came from.
    uint32_t floor;  ///< The attached part that it lies on, or 0.
    uint32_t fed;    ///< The step at which it last grew.
    uint32_t seed;
} rbl_stain;

/// All zeros, and a stage, is ready for use.
typedef struct {
    rbl_stage stage;
    RBL_ARRAY(rbl_stain) live; ///< From the one that has gone longest without growing.
} rbl_stains;

extern const rbl_module rbl_stains_module;

/// Lets fall whatever the event leaves. It joins a like stain that it lands on; past the cap the oldest goes.
void rbl_stains_follow(rbl_stains *stains, const rbl_event *event);

/// Takes away the oldest of those that a new cap has no room for.
void rbl_stains_obey(rbl_stains *stains);

rbl_stain_view rbl_stains_view(const rbl_stains *stains, uint32_t index);
