/// Requests to the service that outlast its absence, and whose refusals become errors.
#pragma once

#include "bench/service/client/remote_http.h"

typedef struct {
    remote_http *http;
    const workspace *place;
    double retry_s; ///< For how long a server that is away or busy is asked again.
    bool has_token;
} remote_api;

/// Fills `record`, which starts as all zeros, from the reply. `body` is as in remote_request.
bool remote_api_ask(const remote_api *self, pool *memory, const char *path, const char *body,
                    const json_field *fields, void *record, rbl_error *error);

/// Writes the whole file, which must be of that size, or nothing.
bool remote_api_download(const remote_api *self, const char *path, uint64_t size, const char *file,
                         rbl_error *error);
