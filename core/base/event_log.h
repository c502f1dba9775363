/// The count and the hash of all the events of a world's life. The events themselves wait for the host in
/// core/world/events.h.
#pragma once

#include "rubble/events.h"

typedef struct {
    uint64_t count, hash;
} rbl_event_log;

void rbl_event_log_add(rbl_event_log *log, const rbl_event *event);

/// The bytes that a field of an event takes.
static inline size_t rbl_event_field_size(const rbl_field *field) {
    return field->type == RBL_FIELD_VECTOR ? sizeof(rbl_vec3) : sizeof(uint32_t);
}
