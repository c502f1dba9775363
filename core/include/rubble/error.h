/// How a call says that it failed, and why.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    RBL_OK,
    RBL_BAD_INPUT,  ///< The caller can fix it: a wrong value, name or file.
    RBL_OVER_LIMIT, ///< Valid, but past a stated limit.
    RBL_FAULT,      ///< Our fault or the machine's.
} rbl_status;

enum { RBL_MESSAGE_SIZE = 1024 };

/// Filled in by a call that returns false, NULL or a null id, and left alone otherwise.
typedef struct {
    rbl_status status;
    char message[RBL_MESSAGE_SIZE]; ///< Names the field or file at fault. No final full stop or newline.
} rbl_error;

/// Fills `error`, which may be NULL, and returns false. The arguments may point into `error`'s own message.
__attribute__((format(printf, 3, 4))) bool rbl_fail(rbl_error *error, rbl_status status, const char *format,
                                                    ...);

/// Finds the valid name that a misspelt one most likely meant. Start from `{.typed = text}`.
typedef struct {
    const char *typed;
    const char *nearest; ///< NULL while nothing offered comes close.
    size_t distance;
} rbl_suggestion;

/// Offers a valid name, which must outlive the suggestion. Of equally near names the first stays.
void rbl_suggestion_offer(rbl_suggestion *suggestion, const char *name);

/// Fails with RBL_BAD_INPUT and "unknown WHAT 'typed' (did you mean 'nearest'?)".
bool rbl_fail_unknown(rbl_error *error, const char *what, const rbl_suggestion *suggestion);

/// Finds `name` in a list that ends with NULL. If it is not there: -1, and an error that gives the nearest
/// name, or else all of them.
int rbl_choose(const char *const *names, const char *what, const char *name, rbl_error *error);

#ifdef __cplusplus
}
#endif
