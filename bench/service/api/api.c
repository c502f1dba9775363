/// The routes, and the answers that are about the service as a whole.
#include "bench/service/api/api.h"

#include <stdlib.h>
#include <string.h>

#include "bench/process/machine.h"
#include "bench/service/store/history.h"
#include "reports/io/service_page.h"

enum { USUAL_POINTS = 100, MOST_ID_DIGITS = 18 };

extern const char embedded_docs_schema_openapi_json[];

static const char PAGE_POLICY[] =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src 'self' data:; "
    "connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

static void give_page(const api_call *call) {
    http_reply_printed(call->request, "text/html; charset=utf-8", service_print_page);
    http_add_header(call->request, "Content-Security-Policy", PAGE_POLICY);
}

static void give_health(const api_call *call) {
    typedef struct {
        const char *status, *message;
    } reply;
    static const json_field fields[] = {
        JSON_FIELD(reply, status, &json_text), JSON_OPTIONAL(reply, message, &json_text), {0}};
    rbl_error error;
    bool ok = data_folder_check(call->service->data, call->memory, &error);
    http_reply_json(call->request, ok ? HTTP_OK : HTTP_BUSY, &(json_format){"rubble.health", fields},
                    &(reply){ok ? "ok" : "failing", ok ? NULL : error.message});
}

static void give_description(const api_call *call) {
    const char *text = embedded_docs_schema_openapi_json;
    http_reply(call->request, HTTP_OK, "application/json", text, strlen(text));
}

static void give_service(const api_call *call) {
    typedef struct {
        const char *rubble;
        uint32_t queued, running, workers;
        bool landlock;
        service_limits limits;
    } reply;
    static const json_field fields[] = {
        JSON_FIELD(reply, rubble, &json_text),
        JSON_FIELD(reply, queued, &json_count),
        JSON_FIELD(reply, running, &json_count),
        JSON_FIELD(reply, workers, &json_count),
        JSON_FIELD(reply, landlock, &json_bool),
        JSON_FIELD(reply, limits, &service_limits_json),
        {0},
    };
    const service_def *def = call->service->def;
    transaction look = api_look(call);
    reply service = {RBL_VERSION,
                     job_store_count(&look, JOB_QUEUED),
                     job_store_count(&look, JOB_RUNNING),
                     def->workers,
                     def->with_landlock,
                     def->limits};
    if (api_end_look(call, &look))
        http_reply_json(call->request, HTTP_OK, &(json_format){"rubble.service", fields}, &service);
}

static void give_trends(const api_call *call) {
    http_request *request = call->request;
    int metric = METRIC_MEAN;
    uint64_t limit = USUAL_POINTS;
    if (!api_read_choice(call, "metric", verdict_metric_names, &metric) ||
        !api_read_count(call, "limit", 1, HISTORY_MOST_POINTS, &limit))
        return;
    history_filter filter = {http_parameter(request, "project"),
                             http_parameter(request, "branch"),
                             http_parameter(request, "scene"),
                             http_parameter(request, "preset"),
                             (verdict_metric)metric,
                             (uint32_t)limit};
    transaction look = api_look(call);
    history_trends trends = history_read(&look, &filter);
    if (api_end_look(call, &look)) http_reply_json(request, HTTP_OK, &history_trends_format, &trends);
}

const api_route api_routes[] = {
    {"GET", "/", ACCESS_OPEN, give_page},
    {"GET", "/healthz", ACCESS_OPEN, give_health},
    {"GET", "/v1", ACCESS_PRIVATE, give_service},
    {"GET", "/v1/openapi.json", ACCESS_OPEN, give_description},
    {"POST", "/v1/jobs", ACCESS_PRIVATE, api_submit},
    {"GET", "/v1/jobs", ACCESS_PRIVATE, api_list_jobs},
    {"GET", "/v1/jobs/{id}", ACCESS_PRIVATE, api_get_job},
    {"GET", "/v1/jobs/{id}/output", ACCESS_PRIVATE, api_follow},
    {"POST", "/v1/jobs/{id}/cancel", ACCESS_PRIVATE, api_cancel},
    {"GET", "/v1/jobs/{id}/files", ACCESS_PRIVATE, api_list_files},
    {"GET", "/v1/jobs/{id}/files/{path}", ACCESS_PRIVATE, api_get_file},
    {"GET", JOB_VIEW_PREFIX "{key}/{path}", ACCESS_OPEN, api_view_file},
    {"GET", "/v1/trends", ACCESS_PRIVATE, give_trends},
    {0},
};

static bool skip(const char **text, const char *start) {
    bool is_there = strncmp(*text, start, strlen(start)) == 0;
    if (is_there) *text += strlen(start);
    return is_there;
}

/// Sets what stands for the pattern's names in `call`.
static bool matches(const char *pattern, const char *path, api_call *call) {
    for (size_t length; *pattern; path += length) {
        if (skip(&pattern, "{id}")) {
            length = strspn(path, "0123456789");
            if (length > MOST_ID_DIGITS) return false;
            call->id = strtoull(path, NULL, 10);
        } else if (skip(&pattern, "{key}")) {
            length = strcspn(path, "/");
            call->key = pool_format(call->memory, "%.*s", (int)length, path);
        } else if (skip(&pattern, "{path}")) {
            length = strlen(path);
            call->path = path;
        } else {
            length = *pattern++ == *path;
        }
        if (!length) return false;
    }
    return !*path;
}

/// NULL if there is none. `methods` then has those that the path does take.
static const api_route *find_route(http_request *request, api_call *call, text_list *methods) {
    *call = (api_call){request, request->memory, .service = request->context};
    for (const api_route *route = api_routes; route->method; route++) {
        if (!matches(route->pattern, request->path, call)) continue;
        if (text_same(route->method, request->method)) return route;
        list_add(request->memory, methods, route->method);
    }
    return NULL;
}

void api_admit(http_request *request) {
    api_call call;
    text_list methods = {0};
    const api_route *route = find_route(request, &call, &methods);
    if (!guard_admit(request, call.service->def->token, route ? route->access : ACCESS_PRIVATE)) return;
    if (route) {
        request->takes_body = route->answer == api_submit;
    } else if (methods.count) {
        const char *allowed = text_join(request->memory, &methods, ", ");
        http_refuse(request, HTTP_WRONG_METHOD, "%.200s takes only %s", request->path, allowed);
        http_add_header(request, "Allow", allowed);
    } else {
        http_refuse(request, HTTP_NOT_FOUND, "there is no %.200s; /v1/openapi.json lists the routes",
                    request->path);
    }
}

void api_answer(http_request *request) {
    api_call call;
    const api_route *route = find_route(request, &call, &(text_list){0});
    if (route) route->answer(&call);
}
