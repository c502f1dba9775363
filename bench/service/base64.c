#include "bench/service/base64.h"

#include <resolv.h>
#include <string.h>

#include "render-headless/loader/library.h"

static struct { LIBRARY_POINTER(b64_ntop) LIBRARY_POINTER(b64_pton) } lib;

bool base64_load(rbl_error *error) {
    static const library_symbol symbols[] = {LIBRARY_SYMBOL(lib, b64_ntop) LIBRARY_SYMBOL(lib, b64_pton){0}};
    static const optional_library resolver = {.name = "libresolv", .packages = "libc6", {"libresolv.so.2"}};
    return library_load(&resolver, symbols, error);
}

char *base64_encode(pool *memory, const void *bytes, size_t size) {
    size_t room = (size + 2) / 3 * 4 + 1;
    char *text = pool_take(memory, room);
    lib.b64_ntop(bytes, size, text, room);
    return text;
}

char *base64_decode(pool *memory, const char *text, size_t *size) {
    size_t room = strlen(text) + 1;
    unsigned char *bytes = pool_take(memory, room);
    int decoded = lib.b64_pton(text, bytes, room);
    *size = decoded < 0 ? 0 : (size_t)decoded;
    return decoded < 0 ? NULL : (char *)bytes;
}
