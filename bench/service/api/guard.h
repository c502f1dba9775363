/// Who may ask: the token, and keeping out the other sites that are open in the user's browser.
#pragma once

#include "bench/service/api/http.h"

typedef enum {
    ACCESS_PRIVATE, ///< It needs the token, if there is one, and no other site may ask.
    ACCESS_OPEN,    ///< It tells nothing, or its address is itself a secret.
} route_access;

/// `token` may be NULL. Gives false after refusing the request.
bool guard_admit(http_request *request, const char *token, route_access access);
