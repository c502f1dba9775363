#include "bench/service/api/http.h"

#include <fcntl.h>
#include <microhttpd.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "bench/process/clock.h"
#include "render-headless/loader/library.h"

// clang-format off
#define MHD_FUNCTIONS(X) \
    X(MHD_start_daemon) X(MHD_stop_daemon) X(MHD_lookup_connection_value) X(MHD_get_connection_info) \
    X(MHD_create_response_from_buffer) X(MHD_create_response_from_fd64) X(MHD_add_response_header) \
    X(MHD_queue_response) X(MHD_destroy_response)
// clang-format on

static struct { MHD_FUNCTIONS(LIBRARY_POINTER) } lib;

bool http_load(rbl_error *error) {
#define SYMBOL(function) LIBRARY_SYMBOL(lib, function)
    static const library_symbol symbols[] = {MHD_FUNCTIONS(SYMBOL){0}};
    return library_load(&library_microhttpd, symbols, error);
}

enum {
    MOST_CONNECTIONS = 2000, ///< Each waiting job may have a client that follows it.
    IDLE_TIMEOUT_S = 90,
    LARGEST_BODIES_AT_ONCE = 4,
    LINGER_MS = 2000,
};

struct http_server {
    http_def def;
    struct MHD_Daemon *daemon;
    _Atomic size_t body_bytes; ///< Set aside for all requests.
};

typedef struct {
    http_request request; ///< First, so that its address is this one's.
    pool memory;
    http_server *server;
    struct MHD_Connection *connection;
    char *body;
    size_t body_room;
    bool has_unread_body;
    unsigned status; ///< 0 until there is a reply.
    struct MHD_Response *response;
} exchange;

const char *http_header(const http_request *request, const char *name) {
    return lib.MHD_lookup_connection_value(((const exchange *)request)->connection, MHD_HEADER_KIND, name);
}

const char *http_parameter(const http_request *request, const char *name) {
    return lib.MHD_lookup_connection_value(((const exchange *)request)->connection, MHD_GET_ARGUMENT_KIND,
                                           name);
}

void http_add_header(http_request *request, const char *name, const char *value) {
    struct MHD_Response *response = ((exchange *)request)->response;
    if (response) lib.MHD_add_response_header(response, name, value);
}

static void set_reply(http_request *request, unsigned status, const char *type,
                      struct MHD_Response *response) {
    exchange *self = (exchange *)request;
    self->status = status;
    self->response = response;
    http_add_header(request, "Content-Type", type);
    http_add_header(request, "X-Content-Type-Options", "nosniff");
    http_add_header(request, "Referrer-Policy", "no-referrer");
    http_add_header(request, "Cache-Control", "no-store");
}

void http_reply(http_request *request, unsigned status, const char *type, const char *bytes, size_t size) {
    set_reply(request, status, type,
              lib.MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_PERSISTENT));
}

/// Text that is printed into a reply.
typedef struct {
    FILE *stream;
    char *bytes;
    size_t size;
} printout;

/// With no memory there is no reply, and the connection is closed.
static void reply_with_printout(http_request *request, unsigned status, const char *type, printout *text) {
    if (text->stream && fclose(text->stream) == 0)
        set_reply(request, status, type,
                  lib.MHD_create_response_from_buffer(text->size, text->bytes, MHD_RESPMEM_MUST_FREE));
    else
        set_reply(request, HTTP_FAULT, type, NULL);
}

void http_reply_printed(http_request *request, const char *type, void (*print)(FILE *stream)) {
    printout text = {0};
    if ((text.stream = open_memstream(&text.bytes, &text.size))) print(text.stream);
    reply_with_printout(request, HTTP_OK, type, &text);
}

void http_reply_json(http_request *request, unsigned status, const json_format *format, const void *record) {
    printout text = {0};
    if ((text.stream = open_memstream(&text.bytes, &text.size))) json_print(text.stream, format, record);
    reply_with_printout(request, status, "application/json", &text);
}

bool http_reply_file(http_request *request, const char *type, const char *path) {
    struct stat status;
    int file = lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file >= 0)
        set_reply(request, HTTP_OK, type, lib.MHD_create_response_from_fd64((uint64_t)status.st_size, file));
    return file >= 0;
}

static const char *name_of_refusal(http_status status) {
    switch (status) {
    case HTTP_BAD_REQUEST: return "bad_request";
    case HTTP_UNAUTHORIZED: return "unauthorized";
    case HTTP_FORBIDDEN: return "forbidden";
    case HTTP_NOT_FOUND: return "not_found";
    case HTTP_WRONG_METHOD: return "wrong_method";
    case HTTP_CONFLICT: return "conflict";
    case HTTP_TOO_LARGE: return "too_large";
    case HTTP_WRONG_TYPE: return "wrong_type";
    case HTTP_BUSY: return "busy";
    default: return "fault";
    }
}

bool http_refuse(http_request *request, http_status status, const char *format, ...) {
    typedef struct {
        const char *error, *message;
    } refusal;
    static const json_field fields[] = {
        JSON_FIELD(refusal, error, &json_text), JSON_FIELD(refusal, message, &json_text), {0}};
    char message[RBL_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    http_reply_json(request, status, &(json_format){"rubble.error", fields},
                    &(refusal){name_of_refusal(status), message});
    if (status == HTTP_BUSY) http_add_header(request, "Retry-After", "2");
    if (status == HTTP_UNAUTHORIZED) http_add_header(request, "WWW-Authenticate", "Bearer");
    return false;
}

/// Makes room for a body of `size` bytes, or refuses the request.
static bool make_room(exchange *self, uint64_t size) {
    http_server *server = self->server;
    size_t most = (size_t)server->def.body_mb << 20;
    if (size <= self->body_room) return true;
    if (size > most)
        return http_refuse(&self->request, HTTP_TOO_LARGE,
                           "the request is over the server's limit of %u MB (rubble serve --request-mb)",
                           server->def.body_mb);
    size_t room = MIN(most, MAX(size, 2 * self->body_room)), more = room - self->body_room;
    self->body_room = room;
    size_t in_all = atomic_fetch_add(&server->body_bytes, more) + more;
    char *grown = in_all <= LARGEST_BODIES_AT_ONCE * most ? realloc(self->body, room + 1) : NULL;
    if (grown) self->body = grown;
    return grown ||
           http_refuse(&self->request, HTTP_BUSY, "too much is being sent to the server at once; try again");
}

static exchange *begin(http_server *server, struct MHD_Connection *connection, const char *path,
                       const char *method) {
    pool memory = {0};
    exchange *self = pool_take(&memory, sizeof *self);
    *self = (exchange){
        {&self->memory, server->def.context, strcmp(method, "HEAD") == 0 ? "GET" : method, path, .body = ""},
        memory,
        server,
        .connection = connection};
    const char *length = http_header(&self->request, "Content-Length");
    uint64_t size = length ? strtoull(length, NULL, 10) : 0;
    server->def.admit(&self->request);
    if (!self->status && self->request.takes_body) make_room(self, size);
    self->has_unread_body = self->status && (size || http_header(&self->request, "Transfer-Encoding"));
    return self;
}

static enum MHD_Result send_reply(const exchange *self) {
    return self->response ? lib.MHD_queue_response(self->connection, self->status, self->response) : MHD_NO;
}

/// Called for the headers, for each piece of the body, and once more at its end.
static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *piece,
                                  size_t *piece_size, void **state) {
    (void)version;
    exchange *self = *state;
    if (!self) {
        *state = self = begin(server, connection, path, method);
        return self->has_unread_body ? send_reply(self) : MHD_YES;
    }
    http_request *request = &self->request;
    if (*piece_size) {
        if (!self->status && request->takes_body && make_room(self, request->body_size + *piece_size)) {
            *(char *)mempcpy(self->body + request->body_size, piece, *piece_size) = '\0';
            request->body = self->body;
            request->body_size += *piece_size;
        }
        *piece_size = 0;
        return MHD_YES;
    }
    if (!self->status) self->server->def.answer(request);
    return send_reply(self);
}

/// Closing a socket that has unread bytes resets it, and a client that is still sending would lose the reply.
static void linger(struct MHD_Connection *connection) {
    const union MHD_ConnectionInfo *info =
        lib.MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD);
    if (!info || shutdown(info->connect_fd, SHUT_WR) != 0) return;
    struct pollfd client = {info->connect_fd, .events = POLLIN};
    char unwanted[BUFSIZ];
    for (double until_ms = clock_ms() + LINGER_MS; clock_ms() < until_ms;)
        if (poll(&client, 1, LINGER_MS) <= 0 || recv(client.fd, unwanted, sizeof unwanted, 0) <= 0) return;
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode how) {
    (void)context;
    exchange *self = *state;
    if (!self) return;
    self->server->body_bytes -= self->body_room;
    free(self->body);
    if (self->response) lib.MHD_destroy_response(self->response);
    if (self->has_unread_body && how == MHD_REQUEST_TERMINATED_COMPLETED_OK) linger(connection);
    pool memory = self->memory;
    pool_free(&memory);
    *state = NULL;
}

/// Raises the limit on open files, and leaves half of them for the database and the jobs.
static unsigned connection_limit(void) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    return (unsigned)MIN(MOST_CONNECTIONS, files.rlim_cur / 2);
}

http_server *http_start(pool *memory, const http_def *def, rbl_error *error) {
    http_server *self = pool_take(memory, sizeof *self);
    self->def = *def;
    self->daemon = lib.MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, on_request,
        self, MHD_OPTION_LISTEN_SOCKET, def->listener, MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL,
        MHD_OPTION_CONNECTION_LIMIT, connection_limit(), MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_TIMEOUT_S, MHD_OPTION_END);
    if (!self->daemon) rbl_fail(error, RBL_FAULT, "libmicrohttpd cannot start");
    return self->daemon ? self : NULL;
}

void http_stop(http_server *self) { lib.MHD_stop_daemon(self->daemon); }
