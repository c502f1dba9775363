/// HTTP through libmicrohttpd. Each connection has a thread, so an answer may wait for something.
#pragma once

#include "bench/service/http_status.h"
#include "reports/io/json.h"

typedef struct {
    pool *memory; ///< Lives until the reply has been sent.
    void *context;
    const char *method; ///< HEAD is given as GET.
    const char *path;   ///< Decoded, without the query.
    const char *body;   ///< With a NUL after it.
    size_t body_size;
    bool takes_body; ///< For `admit` to set. Else a body is passed over, and takes no memory.
} http_request;

/// NULL if it is not there.
const char *http_header(const http_request *request, const char *name);
const char *http_parameter(const http_request *request, const char *name);

/// A request gets one reply. The bytes must live as long as its memory.
void http_reply(http_request *request, unsigned status, const char *type, const char *bytes, size_t size);
void http_reply_printed(http_request *request, const char *type, void (*print)(FILE *stream));
void http_reply_json(http_request *request, unsigned status, const json_format *format, const void *record);

/// False, and no reply, unless it is an ordinary file.
bool http_reply_file(http_request *request, const char *type, const char *path);

/// After the reply is made.
void http_add_header(http_request *request, const char *name, const char *value);

/// Replies with an error, and gives false.
__attribute__((format(printf, 3, 4))) bool http_refuse(http_request *request, http_status status,
                                                       const char *format, ...);

typedef struct {
    int listener; ///< A listening socket, which the server takes over.
    uint32_t body_mb;
    /// Sees the headers, before any of the body is read. It may refuse.
    void (*admit)(http_request *request);
    void (*answer)(http_request *request);
    void *context;
} http_def;

typedef struct http_server http_server;

/// Once, before a server is started.
bool http_load(rbl_error *error);

http_server *http_start(pool *memory, const http_def *def, rbl_error *error);

/// Waits for the answers that are being made.
void http_stop(http_server *self);
