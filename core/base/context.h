/// What every module of one world shares.
#pragma once

#include "core/base/array.h"
#include "core/base/change.h"
#include "core/base/event_log.h"
#include "core/base/jobs.h"
#include "core/base/meter.h"

typedef struct {
    rbl_heap heap;
    rbl_jobs *jobs;
    bool use_avx2;
    rbl_meter meter;
    rbl_event_log events;
    rbl_listener listener;
    rbl_rules rules;
    uint32_t step; ///< Steps taken, counting one that is under way.
} rbl_context;

static inline void rbl_tell(const rbl_context *context, rbl_change change) {
    context->listener.tell(context->listener.context, &change);
}

/// Logs an event as happening now.
static inline void rbl_emit(rbl_context *context, rbl_event event) {
    event.step = context->step;
    rbl_event_log_add(&context->events, &event);
    rbl_tell(context, (rbl_change){RBL_CHANGE_EVENT, event.part.index, .event = &event});
}

static inline float rbl_step_seconds(const rbl_context *context) { return 1 / context->rules.rate; }
