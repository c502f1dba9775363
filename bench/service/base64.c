#include "bench/service/base64.h"

#include <gnutls/gnutls.h>
#include <string.h>

#include "render-headless/loader/library.h"

#define GNUTLS_SYMBOLS(X) X(gnutls_base64_encode2) X(gnutls_base64_decode2) X(gnutls_free)
#define SYMBOL(name) LIBRARY_SYMBOL(lib, name)

static struct { GNUTLS_SYMBOLS(LIBRARY_POINTER) } lib;

bool base64_load(rbl_error *error) {
    static const library_symbol symbols[] = {GNUTLS_SYMBOLS(SYMBOL){0}};
    return library_load(&library_gnutls, symbols, error);
}

/// Moves what GnuTLS allocated into the pool, with a NUL after it.
static char *keep(pool *memory, gnutls_datum_t result) {
    char *copy = memcpy(pool_take(memory, (size_t)result.size + 1), result.data, result.size);
    (*lib.gnutls_free)(result.data);
    return copy;
}

char *base64_encode(pool *memory, const void *bytes, size_t size) {
    gnutls_datum_t given = {(unsigned char *)bytes, (unsigned)size}, text;
    return lib.gnutls_base64_encode2(&given, &text) < 0 ? NULL : keep(memory, text);
}

char *base64_decode(pool *memory, const char *text, size_t *size) {
    // GnuTLS would take a dash for the end of a PEM block, and so cut the URL-safe alphabet short in silence.
    if (strchr(text, '-')) return NULL;
    gnutls_datum_t given = {(unsigned char *)text, (unsigned)strlen(text)}, bytes;
    if (lib.gnutls_base64_decode2(&given, &bytes) < 0) return NULL;
    *size = bytes.size;
    return keep(memory, bytes);
}
