#include "bench/service/api/guard.h"

#include <string.h>

#include "bench/service/api/listener.h"

/// Browsers say in Origin, or in Sec-Fetch-Site, which page asks. Other clients send neither.
static bool is_from_another_site(http_request *request, const char *host) {
    const char *origin = http_header(request, "Origin"), *site = http_header(request, "Sec-Fetch-Site");
    if (site) return !text_same(site, "same-origin") && !text_same(site, "none");
    // The scheme may be https, behind a proxy.
    const char *scheme_end = origin ? strstr(origin, "://") : NULL;
    return origin && !(scheme_end && host && strcasecmp(scheme_end + strlen("://"), host) == 0);
}

/// Its time does not depend on how much of `given` is right.
static bool is_same_secret(const char *given, const char *secret) {
    size_t length = strlen(secret), given_length = strlen(given);
    volatile size_t difference = length ^ given_length;
    for (size_t i = 0; i < given_length; i++) difference |= (unsigned char)(given[i] ^ secret[i % length]);
    return difference == 0;
}

static bool check_token(http_request *request, const char *token) {
    static const char scheme[] = "Bearer ";
    const char *given = http_header(request, "Authorization");
    if (!given || strncasecmp(given, scheme, strlen(scheme)) != 0)
        return http_refuse(request, HTTP_UNAUTHORIZED,
                           "this server needs its token, as 'Authorization: Bearer TOKEN'");
    return is_same_secret(given + strlen(scheme), token) ||
           http_refuse(request, HTTP_UNAUTHORIZED, "the token is wrong");
}

bool guard_admit(http_request *request, const char *token, route_access access) {
    // A site can point its own name at 127.0.0.1, and the browser then takes this server for that site.
    const char *host = http_header(request, "Host");
    if (!token && host && !host_is_loopback(request->memory, host))
        return http_refuse(request, HTTP_FORBIDDEN,
                           "a server with no token answers only to localhost, not to '%.200s'", host);
    if (access == ACCESS_OPEN) return true;
    if (is_from_another_site(request, host))
        return http_refuse(request, HTTP_FORBIDDEN, "requests from other sites are refused");
    return !token || check_token(request, token);
}
