/// The events that wait for the host. The world does not know its readers, so what it keeps depends only on
/// the events and the steps.
#pragma once

#include "core/base/module.h"

typedef struct {
    uint32_t part, other;
} rbl_event_generations;

typedef struct {
    uint32_t max_events;
    RBL_ARRAY(rbl_event) events;                  ///< The last of the world's life, oldest first.
    RBL_ARRAY(rbl_event_generations) generations; ///< For each of those, of the parts that it names.
    uint32_t expired; ///< How many of the first are no longer kept, and have yet to be moved over.
    uint64_t step_ends[RBL_EVENT_STEPS + 1]; ///< The count of events when each step ended, latest first.
} rbl_kept_events;

/// The state of the first is an rbl_event_log, and that of the second is the world.
extern const rbl_module rbl_event_log_module, rbl_kept_events_module;
