#include "render-headless/loader/library.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

// The build writes these, from the libraries that belong to the headers it compiles with. A library with
// another soname may lay its structs out differently, so it is never tried.
extern const char assimp_soname[], assimp_package[], jpeg_soname[], jpeg_package[], curl_soname[],
    curl_package[], microhttpd_soname[], microhttpd_package[], gnutls_soname[], gnutls_package[],
    sqlite3_soname[], sqlite3_package[];

// We call the back ends only through interfaces that are the same in all their versions.
const optional_library library_osmesa = {
    "OSMesa", NEEDED_FOR_PICTURES, "pictures", "libosmesa6", {"libOSMesa.so.8", "libOSMesa.so.6"}};
const optional_library library_egl = {
    "EGL", NEEDED_FOR_PICTURES, "pictures", "libegl1 libegl-mesa0 libgl1-mesa-dri", {"libEGL.so.1"}};

const optional_library library_assimp = {
    "Assimp", NEEDED_FOR_MODELS, "models", assimp_package, {assimp_soname}};
const optional_library library_jpeg = {
    "libjpeg", NEEDED_FOR_MODELS, "JPEG textures", jpeg_package, {jpeg_soname}};
// Debian also builds it on another TLS library, with the same interface, and git brings that one.
const optional_library library_curl = {
    "libcurl", NEEDED_FOR_SERVICE, "--server", curl_package, {curl_soname, "libcurl-gnutls.so.4"}};
const optional_library library_microhttpd = {
    "libmicrohttpd", NEEDED_FOR_SERVICE, "serve", microhttpd_package, {microhttpd_soname}};
const optional_library library_gnutls = {
    "GnuTLS", NEEDED_FOR_SERVICE, "the service", gnutls_package, {gnutls_soname}};
const optional_library library_sqlite = {
    "SQLite", NEEDED_FOR_SERVICE, "serve", sqlite3_package, {sqlite3_soname}};

const optional_library *const optional_libraries[] = {&library_osmesa, &library_egl,    &library_assimp,
                                                      &library_jpeg,   &library_curl,   &library_microhttpd,
                                                      &library_gnutls, &library_sqlite, NULL};

/// Opens the first of its files that loads. If none does, `damage` is set by any that is there.
static void *open_first(const optional_library *library, rbl_error *damage) {
    rbl_error found = {0};
    for (const char *const *file = library->files; *file; file++) {
        void *handle = dlopen(*file, RTLD_LAZY);
        if (handle) return handle;
        // The message starts with the bare name only if no such file was found. Otherwise the file is
        // damaged, or lacks a library of its own.
        const char *cause = dlerror();
        if (strncmp(cause, *file, strlen(*file)) != 0) rbl_fail(&found, RBL_FAULT, "%s", cause);
    }
    if (found.status != RBL_OK) *damage = found;
    return NULL;
}

bool library_load(const optional_library *library, const library_symbol *symbols, rbl_error *error) {
    rbl_error cause;
    rbl_fail(&cause, RBL_FAULT, "there is no %s", library->files[0]);
    void *handle = open_first(library, &cause);
    if (handle) {
        while (symbols->name && (*symbols->pointer = dlsym(handle, symbols->name))) symbols++;
        if (!symbols->name) return true;
        rbl_fail(&cause, RBL_FAULT, "%s", dlerror());
    }
    return rbl_fail(error, RBL_FAULT, "cannot load %s (install %s): %s", library->name,
                    *library->packages ? library->packages : library->files[0], cause.message);
}

const char *library_locate(const optional_library *library, rbl_error *damage) {
    void *handle = open_first(library, damage);
    struct link_map *loaded;
    return handle && dlinfo(handle, RTLD_DI_LINKMAP, &loaded) == 0 ? loaded->l_name : NULL;
}
