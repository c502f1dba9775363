/// Whether this machine has the libraries that Rubble loads only when it needs them.
#pragma once

#include "render-headless/loader/library.h"
#include "reports/io/text.h"

typedef struct {
    const char *path;    ///< NULL if it cannot be loaded.
    const char *version; ///< Of a GL back end that drew a picture, as baselines record it. Else NULL.
    const char *problem; ///< Why one that is there cannot be used, or NULL.
} library_state;

/// Tries a library in a child process, so a driver that crashes is one more problem.
library_state library_probe(pool *memory, const optional_library *library);

/// Whether RUBBLE_GL leaves this library to be used.
bool library_is_allowed(const optional_library *library);
