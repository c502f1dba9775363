#include "bench/service/client/remote_http.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bench/process/clock.h"
#include "bench/process/machine.h"
#include "bench/service/api/listener.h"
#include "bench/service/http_status.h"
#include "render-headless/loader/library.h"

// These check their arguments as macros, which a pointer cannot be called through.
#undef curl_easy_setopt
#undef curl_easy_getinfo

enum {
    CONNECT_TIMEOUT_S = 10,
    SILENCE_S = 60, ///< Longer than any wait that a request asks for.
    PARTING_S = 5,
    LOOK_FOR_SIGNALS_MS = 50,
    MOST_REPLY_BYTES = 256 << 20,
};

// clang-format off
#define CURL_FUNCTIONS(X) \
    X(curl_easy_init) X(curl_easy_setopt) X(curl_easy_getinfo) X(curl_easy_reset) X(curl_easy_cleanup) \
    X(curl_easy_strerror) X(curl_multi_init) X(curl_multi_add_handle) X(curl_multi_remove_handle) \
    X(curl_multi_perform) X(curl_multi_poll) X(curl_multi_info_read) X(curl_multi_cleanup) \
    X(curl_slist_append) X(curl_slist_free_all) X(curl_url) X(curl_url_set) X(curl_url_get) \
    X(curl_url_cleanup) X(curl_free)
// clang-format on

static struct { CURL_FUNCTIONS(LIBRARY_POINTER) } lib;

#define SYMBOL(function) LIBRARY_SYMBOL(lib, function)

static bool load_curl(rbl_error *error) {
    static const library_symbol symbols[] = {CURL_FUNCTIONS(SYMBOL){0}};
    return library_load(&library_curl, symbols, error);
}

struct remote_http {
    CURLM *transfers; ///< Keeps the connection from one request to the next.
    CURL *transfer;
    struct curl_slist *headers;
    const char *url;
    bool is_local;
};

/// NULL if it has no such part.
static const char *part_of(pool *memory, CURLU *url, CURLUPart which) {
    char *part = NULL;
    lib.curl_url_get(url, which, &part, 0);
    const char *copy = part ? pool_copy(memory, part) : NULL;
    lib.curl_free(part);
    return copy;
}

/// The URL is not quoted back until it is known to hold no password.
static bool read_url(remote_http *self, pool *memory, const char *text, rbl_error *error) {
    CURLU *url = lib.curl_url();
    if (!strstr(text, "://")) text = pool_format(memory, "http://%s", text);
    bool is_url = lib.curl_url_set(url, CURLUPART_URL, text, 0) == CURLUE_OK;
    const char *scheme = part_of(memory, url, CURLUPART_SCHEME), *host = part_of(memory, url, CURLUPART_HOST);
    bool has_login = part_of(memory, url, CURLUPART_USER), has_query = part_of(memory, url, CURLUPART_QUERY);
    lib.curl_url_set(url, CURLUPART_FRAGMENT, NULL, 0); // As when it is copied from the service's page.
    const char *whole = part_of(memory, url, CURLUPART_URL);
    lib.curl_url_cleanup(url);

    if (!is_url || !whole || !host || has_query || !(text_same(scheme, "http") || text_same(scheme, "https")))
        return rbl_fail(error, RBL_BAD_INPUT, "--server must be an address such as http://127.0.0.1:7878");
    if (has_login)
        return rbl_fail(error, RBL_BAD_INPUT,
                        "--server takes no user or password: set RUBBLE_TOKEN, or give --token-file");
    self->url = pool_format(memory, "%.*s", (int)(strlen(whole) - text_ends_with(whole, "/")), whole);
    self->is_local = host_is_loopback(memory, host);
    return true;
}

remote_http *remote_http_open(pool *memory, const char *url, const char *token, rbl_error *error) {
    remote_http *self = pool_take(memory, sizeof *self);
    if (!load_curl(error)) return NULL;
    self->transfer = lib.curl_easy_init();
    self->transfers = lib.curl_multi_init();
    self->headers = lib.curl_slist_append(NULL, "Content-Type: application/json");
    bool ok = self->transfer && self->transfers && self->headers &&
              (!text_is_set(token) ||
               lib.curl_slist_append(self->headers, pool_format(memory, "Authorization: Bearer %s", token)));
    if (ok ? read_url(self, memory, url, error) : rbl_fail(error, RBL_FAULT, "libcurl would not start"))
        return self;
    remote_http_close(self);
    return NULL;
}

void remote_http_close(remote_http *self) {
    if (!self) return;
    lib.curl_easy_cleanup(self->transfer);
    lib.curl_multi_cleanup(self->transfers);
    lib.curl_slist_free_all(self->headers);
}

const char *remote_http_url(const remote_http *self) { return self->url; }

typedef struct {
    remote_http *http;
    const remote_request *request;
    FILE *body;
    uint64_t received;
    bool is_too_long;
    char cause[CURL_ERROR_SIZE];
} exchange;

static long status_of(const exchange *self) {
    long status = 0;
    lib.curl_easy_getinfo(self->http->transfer, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t receive(char *bytes, size_t size, size_t count, void *context) {
    exchange *self = context;
    bool is_sunk = self->request->sink && status_of(self) == HTTP_OK;
    self->received += size * count;
    self->is_too_long = self->received > (is_sunk ? self->request->most_bytes : MOST_REPLY_BYTES);
    return self->is_too_long ? 0 : fwrite(bytes, size, count, is_sunk ? self->request->sink : self->body);
}

#define set(option, value) lib.curl_easy_setopt(self->http->transfer, CURLOPT_##option, value)

/// NULL if it is unset or empty.
static const char *variable(const char *name) { return text_is_set(getenv(name)) ? getenv(name) : NULL; }

/// libcurl reads none of these variables by itself. Their precedence is that of the curl command. They
/// hold for an HTTPS proxy too.
static void choose_authorities(exchange *self) {
    const char *bundle = variable("CURL_CA_BUNDLE");
    const char *file = bundle ? bundle : variable("SSL_CERT_FILE");
    const char *folder = bundle ? NULL : variable("SSL_CERT_DIR");
    if (file) set(CAINFO, file), set(PROXY_CAINFO, file);
    if (folder) set(CAPATH, folder), set(PROXY_CAPATH, folder);
}

/// Redirections are not followed, so the token goes to no other address.
static void describe(exchange *self, pool *memory) {
    const remote_request *request = self->request;
    lib.curl_easy_reset(self->http->transfer);
    set(URL, pool_format(memory, "%s%s", self->http->url, request->path));
    set(HTTPHEADER, self->http->headers);
    set(USERAGENT, "rubble/" RBL_VERSION);
    set(NOSIGNAL, 1L);
    set(ERRORBUFFER, self->cause);
    set(WRITEFUNCTION, receive);
    set(WRITEDATA, self);
    set(CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
    set(LOW_SPEED_LIMIT, 1L);
    set(LOW_SPEED_TIME, (long)SILENCE_S);
    choose_authorities(self);
    if (self->http->is_local) set(PROXY, "");
    if (!request->place) set(TIMEOUT, (long)PARTING_S);
    if (!request->body) return;
    set(POSTFIELDSIZE_LARGE, (curl_off_t)strlen(request->body));
    set(POSTFIELDS, request->body);
}

/// The server may act on it, so its reply is worth a wait even after a signal: it names the job to cancel.
static bool has_sent_body(const exchange *self) {
    curl_off_t sent = 0;
    lib.curl_easy_getinfo(self->http->transfer, CURLINFO_SIZE_UPLOAD_T, &sent);
    return self->request->body && (size_t)sent == strlen(self->request->body);
}

static CURLcode perform(const exchange *self) {
    CURLM *transfers = self->http->transfers;
    const workspace *place = self->request->place;
    for (double deadline_s = 0;;) {
        if (place && deadline_s == 0 && workspace_interrupted(place))
            deadline_s = clock_seconds() + (has_sent_body(self) ? PARTING_S : 0);
        if (deadline_s > 0 && clock_seconds() >= deadline_s) return CURLE_ABORTED_BY_CALLBACK;
        int count;
        if (lib.curl_multi_perform(transfers, &count) != CURLM_OK) return CURLE_OUT_OF_MEMORY;
        const CURLMsg *ending = lib.curl_multi_info_read(transfers, &count);
        if (ending) return ending->data.result;
        lib.curl_multi_poll(transfers, NULL, 0, LOOK_FOR_SIGNALS_MS, NULL);
    }
}

bool remote_http_ask(remote_http *self, pool *memory, const remote_request *request, remote_reply *reply,
                     rbl_error *error) {
    char *body = NULL;
    size_t size;
    exchange current = {self, request, .body = open_memstream(&body, &size)};
    if (!current.body) return rbl_fail(error, RBL_FAULT, "out of memory");
    describe(&current, memory);
    bool is_added = lib.curl_multi_add_handle(self->transfers, self->transfer) == CURLM_OK;
    CURLcode result = is_added ? perform(&current) : CURLE_OUT_OF_MEMORY;
    long status = result == CURLE_OK ? status_of(&current) : 0;
    lib.curl_multi_remove_handle(self->transfers, self->transfer);
    lib.curl_easy_reset(self->transfer); // It points into `current`.
    fclose(current.body);
    *reply = (remote_reply){status, pool_copy(memory, body ? body : "")};
    free(body);
    if (current.is_too_long)
        return rbl_fail(error, RBL_FAULT, "%s sent more than it should for %s", self->url, request->path);
    const char *cause = *current.cause ? current.cause : lib.curl_easy_strerror(result);
    if (result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE)
        return rbl_fail(error, RBL_FAULT,
                        "cannot trust %s: %s (CURL_CA_BUNDLE, SSL_CERT_FILE or SSL_CERT_DIR names the "
                        "authorities to trust)",
                        self->url, cause);
    return result == CURLE_OK || rbl_fail(error, RBL_FAULT, "%s does not answer: %s", self->url, cause);
}
