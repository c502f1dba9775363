/// One HTTP request at a time to one server, through libcurl, which is loaded only here.
#pragma once

#include "bench/process/workspace.h"

typedef struct remote_http remote_http;

/// `token` may be NULL. No message ever holds it.
remote_http *remote_http_open(pool *memory, const char *url, const char *token, rbl_error *error);

/// Takes NULL too.
void remote_http_close(remote_http *self);

/// The server's, with its scheme and no final slash.
const char *remote_http_url(const remote_http *self);

typedef struct {
    const char *path;    ///< From "/", with its query.
    const char *body;    ///< JSON, or empty, for a POST. NULL for a GET.
    FILE *sink;          ///< Takes the body of a reply with status 200, in place of `remote_reply.body`.
    uint64_t most_bytes; ///< For the sink.
    /// A signal that waits there ends the request. Without it, the request has only a few seconds.
    const workspace *place;
} remote_request;

typedef struct {
    long status;
    const char *body;
} remote_reply;

/// Fails if no whole reply came.
bool remote_http_ask(remote_http *self, pool *memory, const remote_request *request, remote_reply *reply,
                     rbl_error *error);
