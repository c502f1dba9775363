#include "bench/service/client/remote_api.h"

#include <math.h>
#include <unistd.h>

#include "bench/process/clock.h"
#include "bench/service/http_status.h"
#include "render-headless/files/whole_file.h"

enum { NAP_US = 20000 };

static const double FIRST_PAUSE_S = 0.1, LONGEST_PAUSE_S = 5;

typedef enum { DONE, REFUSED, TRY_AGAIN } attempt;

/// A proxy answers for a server that is away with one of the three that are worth another try.
static attempt judge(const remote_api *self, pool *memory, const remote_reply *reply, rbl_error *error) {
    static const json_field fields[] = {{"message", 0, &json_text, false}, {0}};
    const char *url = remote_http_url(self->http), *message = NULL;
    long status = reply->status;
    if (status == HTTP_OK || status == HTTP_CREATED) return DONE;
    if (status == HTTP_UNAUTHORIZED)
        rbl_fail(error, RBL_BAD_INPUT,
                 self->has_token ? "%s refused the token"
                                 : "%s needs a token: set RUBBLE_TOKEN, or give --token-file",
                 url);
    else if (json_read_line(memory, reply->body, fields, &message, &(rbl_error){0}))
        rbl_fail(error,
                 status == HTTP_TOO_LARGE                                 ? RBL_OVER_LIMIT
                 : status == HTTP_BAD_REQUEST || status == HTTP_FORBIDDEN ? RBL_BAD_INPUT
                                                                          : RBL_FAULT,
                 "%s says: %s", url, message);
    else
        rbl_fail(error, RBL_FAULT, "%s answered with HTTP status %ld, and not as `rubble serve` would", url,
                 status);
    return status == HTTP_BAD_GATEWAY || status == HTTP_BUSY || status == HTTP_GATEWAY_TIMEOUT ? TRY_AGAIN
                                                                                               : REFUSED;
}

/// All zeros before the first failure.
typedef struct {
    double deadline_s, pause_s;
} patience;

/// After a failure, waits for the next try. False if there is to be none.
static bool wait_to_retry(const remote_api *self, pool *memory, patience *left, rbl_error *error) {
    if (workspace_interrupted(self->place) || self->retry_s == 0) return false;
    if (left->pause_s == 0) {
        left->deadline_s = clock_seconds() + self->retry_s;
        self->place->observer->notice(
            pool_format(memory, "%s; trying again for %g s", error->message, self->retry_s));
    }
    if (clock_seconds() >= left->deadline_s)
        return rbl_fail(error, RBL_FAULT, "gave up after %g s (--retry-for raises it): %s", self->retry_s,
                        error->message);
    left->pause_s = fmin(fmax(FIRST_PAUSE_S, 2 * left->pause_s), LONGEST_PAUSE_S);
    double end_s = fmin(clock_seconds() + left->pause_s, left->deadline_s);
    while (clock_seconds() < end_s && !workspace_interrupted(self->place)) usleep(NAP_US);
    return !workspace_interrupted(self->place);
}

static attempt try_once(const remote_api *self, pool *memory, const remote_request *request,
                        remote_reply *reply, rbl_error *error) {
    return remote_http_ask(self->http, memory, request, reply, error) ? judge(self, memory, reply, error)
                                                                      : TRY_AGAIN;
}

bool remote_api_ask(const remote_api *self, pool *memory, const char *path, const char *body,
                    const json_field *fields, void *record, rbl_error *error) {
    remote_request request = {path, body, .place = self->place};
    remote_reply reply;
    patience left = {0};
    for (attempt result; (result = try_once(self, memory, &request, &reply, error)) != DONE;)
        if (result == REFUSED || !wait_to_retry(self, memory, &left, error)) return false;
    return json_read_line(memory, reply.body, fields, record, error) ||
           rbl_fail(error, RBL_FAULT, "%s does not answer as `rubble serve` would: %s",
                    remote_http_url(self->http), error->message);
}

static attempt download_once(const remote_api *self, pool *memory, remote_request request, const char *file,
                             rbl_error *error) {
    whole_file copy;
    if (!whole_file_open(&copy, file, error)) return REFUSED;
    request.sink = copy.stream;
    attempt result = try_once(self, memory, &request, &(remote_reply){0}, error);
    if (result == DONE && !ferror(copy.stream) && (uint64_t)ftello(copy.stream) != request.most_bytes) {
        rbl_fail(error, RBL_FAULT, "%s sent only a part of %s", remote_http_url(self->http), request.path);
        result = TRY_AGAIN;
    }
    if (result == DONE || ferror(copy.stream)) return whole_file_commit(&copy, error) ? DONE : REFUSED;
    whole_file_discard(&copy);
    return result;
}

bool remote_api_download(const remote_api *self, const char *path, uint64_t size, const char *file,
                         rbl_error *error) {
    pool scratch = {0};
    remote_request request = {path, .most_bytes = size, .place = self->place};
    patience left = {0};
    attempt result;
    do result = download_once(self, &scratch, request, file, error);
    while (result == TRY_AGAIN && wait_to_retry(self, &scratch, &left, error));
    pool_free(&scratch);
    return result == DONE;
}
