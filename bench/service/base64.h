/// Base64, by GnuTLS, which libmicrohttpd is built on.
#pragma once

#include "reports/io/pool.h"
#include "rubble/error.h"

/// Once, before the others.
bool base64_load(rbl_error *error);

/// NULL if there is no memory for it.
char *base64_encode(pool *memory, const void *bytes, size_t size);

/// NULL if the text is not base64. White space is passed over.
char *base64_decode(pool *memory, const char *text, size_t *size);
