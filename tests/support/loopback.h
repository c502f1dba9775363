/// A `rubble serve` on a loopback port, and plain HTTP to it. For the service's tests and its benchmark.
#pragma once

#include <sys/types.h>

#include "reports/io/pool.h"

typedef struct {
    pid_t pid; ///< 0 if it did not start.
    unsigned port;
} loopback_server;

/// Runs a shell command that execs the server, and waits until it listens. It dies with the calling thread.
loopback_server loopback_start(const char *command);

/// Gives its wait status.
int loopback_stop(loopback_server *server, int signal_number);

typedef struct {
    int status; ///< 0 if there was no whole reply.
    const char *headers, *body;
    size_t size;
} loopback_reply;

/// Sends `request` as it is, on a new connection, and reads until that is closed.
loopback_reply loopback_send(pool *memory, unsigned port, const char *request);

/// `line` is such as "GET /v1". Each of `headers` ends with CRLF, and takes the place of the usual Host or
/// Content-Type. `body` may be NULL.
loopback_reply loopback_ask(pool *memory, unsigned port, const char *line, const char *headers,
                            const char *body);
