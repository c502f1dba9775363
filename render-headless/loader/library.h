/// The libraries that are loaded when they are first needed, so that no other command pays for them at
/// start-up. This is the one place that loads any. None is ever unloaded, since Mesa's threads and exit
/// handlers outlive its contexts.
#pragma once

#include "rubble/error.h"

typedef enum { NEEDED_FOR_PICTURES, NEEDED_FOR_MODELS, NEEDED_FOR_SERVICE } library_need;

typedef struct {
    const char *name;
    library_need need;
    const char *purpose;
    /// Those of Debian or Ubuntu that hold it, with spaces between them. Empty if the build knew of none.
    const char *packages;
    const char *files[3]; ///< The names that it is loaded by, in order. Ends with NULL.
} optional_library;

extern const optional_library library_osmesa, library_egl, library_assimp, library_jpeg, library_curl,
    library_microhttpd, library_gnutls, library_sqlite;

/// All of those, with the GL back ends first, in the order in which they are tried. Ends with NULL.
extern const optional_library *const optional_libraries[];

/// The packages of the libraries that the binary cannot start without, besides the C library. Empty if the
/// build took any of them from elsewhere.
extern const char linked_packages[];

/// For a list of functions that is a macro: a struct's pointer to each, and the table that fills them in.
#define LIBRARY_POINTER(function) __typeof__(function) *(function);
#define LIBRARY_SYMBOL(pointers, function) {LIBRARY_QUOTE(function), (void **)&(pointers).function},
#define LIBRARY_QUOTE(name) #name

typedef struct {
    const char *name;
    void **pointer;
} library_symbol;

/// Fills in `symbols`, which end with a NULL name. The error says what to install.
bool library_load(const optional_library *library, const library_symbol *symbols, rbl_error *error);

/// Loads it and returns its path, or NULL. Sets `damage` only if a file is there that cannot be loaded.
const char *library_locate(const optional_library *library, rbl_error *damage);
