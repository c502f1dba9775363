/// Assertions, which are for our own bugs. Bad input gets an error in every build.
#pragma once

/// The sanitized and fuzzed builds define RBL_VALIDATE. They check every assertion, and validate the whole
/// world after each step.
#ifdef RBL_VALIDATE
#define RBL_IS_VALIDATING 1
#else
#define RBL_IS_VALIDATING 0
#endif

/// Prints what went wrong, and aborts.
_Noreturn void rbl_panic(const char *file, int line, const char *what);

/// The condition is compiled in every build, and must have no side effects.
#define rbl_assert(condition) \
    (RBL_IS_VALIDATING && !(condition) ? rbl_panic(__FILE__, __LINE__, #condition) : (void)0)
