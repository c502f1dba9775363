#include "core/base/event_log.h"

#include "core/base/hash.h"

void rbl_event_log_add(rbl_event_log *log, const rbl_event *event) {
    log->count++;
    // Only the fields that the type uses, so that a field added for another type changes no stored hash.
    log->hash = rbl_hash(rbl_hash(log->hash, event->type), event->step);
    for (const rbl_field *field = rbl_event_fields(event->type); field->name; field++) {
        const void *value = (const char *)event + field->offset;
        if (!field->is_optional || *(const uint32_t *)value)
            log->hash = rbl_hash_bytes(log->hash, value, rbl_event_field_size(field));
    }
}
