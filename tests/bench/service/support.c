#include "tests/bench/service/support.h"

#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/service/base64.h"
#include "reports/io/files.h"
#include "tests/bench/service/openapi.h"

enum { PATIENCE_S = 120 };

loopback_server server;

void serve(const char *options) {
    alarm(PATIENCE_S); // A test that waits in vain must end, and its server ends with it.
    unsetenv("RUBBLE_TOKEN");
    server = loopback_start(text_of(
        "exec \"${RUBBLE:-$PROJECT/build/rubble}\" serve --listen 127.0.0.1:0 --data data %s 2>>server.log",
        options));
    if (!server.pid) fail_msg("the server did not start: %s", read_text("server.log"));
}

int service_leave(void **state) {
    int status = loopback_stop(&server, SIGTERM);
    alarm(0);
    if (status) print_error("the server ended with status %#x: %s", status, read_text("server.log"));
    return scratch_leave(state) || status;
}

static const char *with_quotes(const char *json) {
    char *text = pool_copy(&scratch_memory, json);
    for (char *mark = text; (mark = strchr(mark, '`'));) *mark = '"';
    return text;
}

loopback_reply ask(int status, const char *line, const char *headers, const char *body) {
    loopback_reply reply =
        loopback_ask(&scratch_memory, server.port, line, headers, body ? with_quotes(body) : NULL);
    if (reply.status != status)
        fail_msg("%s gave %d, not %d: %s\n%s", line, reply.status, status, reply.body,
                 read_text("server.log"));
    openapi_check_reply(line, reply);
    return reply;
}

const cJSON *get(const char *format, ...) {
    char path[PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    return parse_json(ask(200, text_of("GET %s", path), "", NULL).body);
}

const char *refusal(int status, const char *body) {
    return json_text_at(parse_json(ask(status, "POST /v1/jobs", "", body).body), "message");
}

const char *submission_of(const char *words, const char *more) {
    text_list names = {0}, files = {0};
    assert_true(base64_load(NULL) && (!exists("job") || folder_list(&scratch_memory, "job", &names, NULL)));
    list_each (name, &names) {
        file_content content;
        assert_true(file_read(&scratch_memory, text_of("job/%s", *name), &content, NULL));
        list_add(&scratch_memory, &files,
                 text_of("{`path`: `%s`, `base64`: `%s`}", *name,
                         base64_encode(&scratch_memory, content.bytes, content.size)));
    }
    text_list all = text_split(&scratch_memory, words, ' '), arguments = {all.items + 1, all.count - 1, 0};
    const char *body = text_of("{`command`: `%s`, `arguments`: [`%s`], `files`: [%s]%s%s}", all.items[0],
                               text_join(&scratch_memory, &arguments, "`, `"),
                               text_join(&scratch_memory, &files, ", "), *more ? ", " : "", more);
    openapi_check_value("Submission", parse_json(with_quotes(body)));
    return body;
}

int submit(const char *words, const char *more) {
    return (int)json_number_at(parse_json(ask(201, "POST /v1/jobs", "", submission_of(words, more)).body),
                               "id");
}

int submit_scene(const char *source) {
    write_text("job/scene.lua", source);
    return submit("run scene.lua --no-render", "");
}

const cJSON *await_end(int id) {
    const cJSON *job = get("/v1/jobs/%d?wait=60", id);
    json_at(job, "ended");
    return job;
}

const cJSON *cancel(int id) {
    return parse_json(ask(200, text_of("POST /v1/jobs/%d/cancel", id), "", NULL).body);
}

const char *state_of(int id) { return json_text_at(get("/v1/jobs/%d", id), "state"); }

const char *output_of(int id, const char *stream) {
    text_list texts = {0};
    for (double from = 0;;) {
        const cJSON *page = get("/v1/jobs/%d/output?wait=60&from=%.0f", id, from),
                    *pieces = json_at(page, "output"), *piece;
        cJSON_ArrayForEach(piece, pieces) if (text_same(json_text_at(piece, "stream"), stream))
            list_add(&scratch_memory, &texts, json_text_at(piece, "text"));
        if (cJSON_IsTrue(json_at(page, "done"))) return text_join(&scratch_memory, &texts, "");
        from = json_number_at(page, "next");
    }
}

void await_loop(int id) {
    const cJSON *page;
    do {
        page = get("/v1/jobs/%d/output?wait=60", id);
        assert_false(cJSON_IsTrue(json_at(page, "done")));
    } while (!json_count_at(page, "output"));
    assert_string_equal(json_text_at(page, "output.0.text"), "under way\n");
}

int job_processes(void) {
    char data[PATH_MAX];
    glob_t links;
    assert_non_null(realpath("data", data));
    assert_int_equal(glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &links), 0);
    int count = 0;
    for (size_t i = 0; i < links.gl_pathc; i++) {
        char folder[PATH_MAX] = "";
        count += readlink(text_of("%s/cwd", links.gl_pathv[i]), folder, sizeof folder - 1) > 0 &&
                 strncmp(folder, data, strlen(data)) == 0;
    }
    globfree(&links);
    return count;
}
