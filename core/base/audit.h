/// An audit checks data that may be wrong: a saved world as it is read, or any world's invariants. The first
/// fault ends it with a jump, so the code that checks has no error paths.
#pragma once

#include "core/base/array.h"
#include "rubble/error.h"

typedef struct {
    const char *subject; ///< What is being checked now, for the message.
    rbl_error *error;
    bool has_failed;
    rbl_heap heap; ///< Scratch, apart from the world's so that checking a world does not change it.
} rbl_audit;

/// Calls `work`, and returns false if that finds a fault or runs out of scratch. Start from
/// zeros but for `error` and `heap.allocator`, and call rbl_heap_release on `heap` afterwards.
bool rbl_audit_run(rbl_audit *audit, void (*work)(void *context), void *context);

/// Ends the audit with RBL_BAD_INPUT and "SUBJECT: FAULT".
_Noreturn void rbl_audit_fail(rbl_audit *audit, const char *fault);

#define rbl_require(audit, condition) \
    ((condition) ? (void)0 : rbl_audit_fail(audit, "it is not so that " #condition))

/// Requires that a check of input passes, and gives its message if not. `check` names its error `&refusal`.
#define rbl_require_passes(audit, check)                      \
    do {                                                      \
        rbl_error refusal;                                    \
        if (!(check)) rbl_audit_fail(audit, refusal.message); \
    } while (0)

/// `count` zeroed items, which last until the audit ends.
#define rbl_audit_scratch(audit, type, count) \
    ((type *)rbl_alloc(&(audit)->heap, (size_t)(count) * sizeof(type)))

/// Requires that each of `indices` is from `first` to below `end`, and that none comes twice. Returns a
/// flag for each index below `end`, which says whether it is listed.
bool *rbl_require_distinct(rbl_audit *audit, const rbl_indices *indices, uint32_t first, uint32_t end);
