/// What the modules are told of. It is the one way in which any of them learns what another has done.
#pragma once

#include "rubble/events.h"

typedef enum {
    RBL_CHANGE_APPEARED, ///< A part has come into the world, or to a new place in it other than by moving.
    RBL_CHANGE_VANISHED, ///< It has left the world, or is about to be put elsewhere.
    RBL_CHANGE_BONDS,    ///< It has gained or lost a bond.
    RBL_CHANGE_SUPPORT,  ///< It is no longer attached.
    RBL_CHANGE_ATTACHED,
    RBL_CHANGE_HEALTH,
    RBL_CHANGE_MASS,
    RBL_CHANGE_LANDED, ///< It has struck something hard, or been struck by a body.
    RBL_CHANGE_EVENT,  ///< An event has been logged.
} rbl_change_kind;

/// The bit for a kind in a module's `heeds`, as in RBL_HEEDS(MASS).
#define RBL_HEEDS(kind) (1u << RBL_CHANGE_##kind)

typedef struct {
    rbl_change_kind kind;
    uint32_t part;          ///< Of an event, its `part`, which may be 0.
    const rbl_event *event; ///< NULL unless it is an event. Valid only during the call.
} rbl_change;

/// Passes a change on to the modules.
typedef struct {
    void (*tell)(void *context, const rbl_change *change);
    void *context;
} rbl_listener;
