#include "bench/service/api/listener.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/// Gives the host without its brackets. Sets `port` to what follows its colon, or to NULL.
static const char *split_address(pool *memory, const char *address, const char **port) {
    const char *colon = strrchr(address, ':');
    *port = colon && !strchr(colon, ']') ? colon + 1 : NULL;
    int length = (int)(*port ? (size_t)(colon - address) : strlen(address));
    bool has_brackets = length >= 2 && address[0] == '[' && address[length - 1] == ']';
    return pool_format(memory, "%.*s", length - 2 * has_brackets, address + has_brackets);
}

bool host_is_loopback(pool *memory, const char *address) {
    const char *port, *host = split_address(memory, address, &port);
    struct in_addr four;
    struct in6_addr six;
    if (inet_pton(AF_INET, host, &four)) return ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return inet_pton(AF_INET6, host, &six) ? IN6_IS_ADDR_LOOPBACK(&six) : strcasecmp(host, "localhost") == 0;
}

/// In numbers, as HOST:PORT.
static const char *word_address(pool *memory, const struct sockaddr *address, socklen_t size) {
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getnameinfo(address, size, host, sizeof host, port, sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    return pool_format(memory, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
}

static bool listen_at(pool *memory, const struct addrinfo *place, bool has_token, listener *self,
                      rbl_error *error) {
    const char *address = word_address(memory, place->ai_addr, place->ai_addrlen);
    if (!has_token && !host_is_loopback(memory, address))
        return rbl_fail(
            error, RBL_BAD_INPUT,
            "other machines could reach %s, so it needs a token: set RUBBLE_TOKEN, or give --token-file",
            address);
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    self->socket = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (self->socket < 0 || setsockopt(self->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(self->socket, place->ai_addr, place->ai_addrlen) != 0 || listen(self->socket, SOMAXCONN) != 0 ||
        getsockname(self->socket, (struct sockaddr *)&bound, &size) != 0) {
        rbl_fail(error, RBL_BAD_INPUT, "cannot listen on %s (%s); choose another --listen", address,
                 strerror(errno));
        if (self->socket >= 0) close(self->socket);
        return false;
    }
    self->url = pool_format(memory, "http://%s", word_address(memory, (struct sockaddr *)&bound, size));
    return true;
}

bool listener_open(pool *memory, const char *address, bool has_token, listener *self, rbl_error *error) {
    const char *port, *host = split_address(memory, address, &port);
    if (!*host || strchr(host, '/') || !port || !*port || port[strspn(port, "0123456789")] ||
        strtoul(port, NULL, 10) > UINT16_MAX)
        return rbl_fail(error, RBL_BAD_INPUT,
                        "--listen must be HOST:PORT, such as 127.0.0.1:7878, got '%.200s'", address);
    struct addrinfo *places;
    int status = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);
    if (status != 0)
        return rbl_fail(error, RBL_BAD_INPUT, "cannot listen on %.200s (%s)", address, gai_strerror(status));
    bool ok = listen_at(memory, places, has_token, self, error);
    freeaddrinfo(places);
    return ok;
}
