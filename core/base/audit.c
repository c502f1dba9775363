#include "core/base/audit.h"

#include <stdio.h>
#include <stdlib.h>

void rbl_panic(const char *file, int line, const char *what) {
    // Only a build that checks assertions gets here, so no other needs standard error.
    if (RBL_IS_VALIDATING) fprintf(stderr, "%s:%d: a bug in Rubble: %s\n", file, line, what);
    abort();
}

bool rbl_audit_run(rbl_audit *audit, void (*work)(void *context), void *context) {
    if (rbl_heap_protect(&audit->heap, work, context)) return true;
    return !audit->has_failed && rbl_fail(audit->error, RBL_FAULT, "out of memory");
}

void rbl_audit_fail(rbl_audit *audit, const char *fault) {
    audit->has_failed = true;
    rbl_fail(audit->error, RBL_BAD_INPUT, "%s: %s", audit->subject, fault);
    longjmp(*audit->heap.escape, 1);
}

bool *rbl_require_distinct(rbl_audit *audit, const rbl_indices *indices, uint32_t first, uint32_t end) {
    bool *is_listed = rbl_audit_scratch(audit, bool, end);
    for (uint32_t i = 0; i < indices->count; i++) {
        uint32_t index = indices->items[i];
        rbl_require(audit, index >= first && index < end && !is_listed[index]);
        is_listed[index] = true;
    }
    return is_listed;
}
