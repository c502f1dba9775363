/// The socket that --listen names.
#pragma once

#include "reports/io/pool.h"
#include "rubble/error.h"

typedef struct {
    int socket;
    const char *url; ///< With the port that it got.
} listener;

/// `address` is HOST:PORT, with an IPv6 address in brackets. Port 0 is any that is free. Without a token,
/// all but loopback is refused.
bool listener_open(pool *memory, const char *address, bool has_token, listener *self, rbl_error *error);

/// Whether HOST or HOST:PORT is this machine, whatever a name server says: localhost, or a loopback address.
bool host_is_loopback(pool *memory, const char *address);
