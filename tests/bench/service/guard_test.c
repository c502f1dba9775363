#include "bench/service/api/api.h"
#include "bench/service/api/listener.h"
#include "tests/bench/service/support.h"

#define TOKEN "0123456789abcdef"
#define BEARER "Authorization: Bearer " TOKEN "\r\n"

static void only_loopback_goes_without_a_token(void **state) {
    (void)state;
    const char *own[] = {"127.0.0.1:80", "127.8.9.1", "LOCALHOST:1", "[::1]:7878", "[::1]"};
    const char *others[] = {"0.0.0.0:80",           "[::]:80", "192.0.2.1", "127.0.0.1.example",
                            "localhost.example:80", "[",       ""};
    for (size_t i = 0; i < sizeof own / sizeof *own; i++)
        assert_true(host_is_loopback(&scratch_memory, own[i]));
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        assert_false(host_is_loopback(&scratch_memory, others[i]));
    assert_contains(shell_expect(2, "RUBBLE_TOKEN= rubble serve --listen 0.0.0.0:0 --data /dev/null").err,
                    "needs a token");
    assert_contains(shell_expect(2, "RUBBLE_TOKEN=short rubble serve --listen 127.0.0.1:0").err,
                    "16 to 1024");
    assert_contains(shell_expect(2, ": > empty; rubble serve --listen 127.0.0.1:0 --token-file empty").err,
                    "empty must hold a token");
}

/// A request that the route would take.
static const char *line_of(const api_route *route) {
    text_list steps = text_split(&scratch_memory, route->pattern, '/');
    list_each (step, &steps)
        if (**step == '{') *step = "1";
    return text_of("%s %s", route->method, text_join(&scratch_memory, &steps, "/"));
}

static void ask_every_private_route(int status, const char *headers) {
    for (const api_route *route = api_routes; route->method; route++)
        if (route->access == ACCESS_PRIVATE)
            ask(status, line_of(route), headers, submission_of("run a.lua", ""));
}

static void a_server_with_a_token_wants_it(void **state) {
    (void)state;
    write_text("token", "\xef\xbb\xbf" TOKEN "\r\n");
    serve("--token-file token");
    ask_every_private_route(401, "");
    ask_every_private_route(401, "Authorization: Bearer 0123456789abcde\r\n");
    ask_every_private_route(401, "Authorization: Bearer " TOKEN TOKEN "\r\n");
    ask_every_private_route(401, "Authorization: Bearer 0123456789abcdeF\r\n");
    ask_every_private_route(403, BEARER "Origin: https://site.example\r\n");
    ask(200, "GET /healthz", "", NULL);
    ask(200, "GET /v1", BEARER "Host: bench.example\r\nOrigin: https://bench.example\r\n", NULL);

    write_text("job/a.lua", QUICK);
    ask(201, "POST /v1/jobs", BEARER, submission_of("test a.lua", ""));
    const cJSON *job = parse_json(ask(200, "GET /v1/jobs/1?wait=60", BEARER, NULL).body);
    loopback_reply page =
        ask(200, text_of("GET %s%s", json_text_at(job, "view"), json_text_at(job, "report")), "", NULL);
    assert_contains(page.headers, "Content-Security-Policy: sandbox ");
    assert_lacks(page.headers, "allow-same-origin");
    assert_contains(page.headers, "X-Content-Type-Options: nosniff");
    ask(404, text_of("GET /view/%032d/%s", 0, json_text_at(job, "report")), "", NULL);
    ask(404, text_of("GET %s../output-1", json_text_at(job, "view")), "", NULL);
}

static void another_site_can_neither_submit_nor_read(void **state) {
    (void)state;
    serve("");
    ask_every_private_route(403, "Origin: https://site.example\r\n");
    ask_every_private_route(403, "Origin: null\r\n");
    ask_every_private_route(403, "Origin: http://127.0.0.1:1\r\n");
    ask_every_private_route(403, "Sec-Fetch-Site: same-site\r\n");
    ask_every_private_route(
        403, "Host: site.example\r\nOrigin: http://site.example\r\nSec-Fetch-Site: same-origin\r\n");
    assert_lacks(ask(403, "OPTIONS /v1/jobs", "Origin: https://site.example\r\n", NULL).headers,
                 "Access-Control");
    ask(415, "POST /v1/jobs", "Content-Type: text/plain; application/json\r\n",
        submission_of("run a.lua", ""));
    assert_int_equal(json_count_at(get("/v1/jobs"), "jobs"), 0);

    ask(201, "POST /v1/jobs",
        text_of("Origin: http://127.0.0.1:%u\r\nContent-Type: Application/JSON; charset=utf-8\r\n",
                server.port),
        submission_of("run a.lua", ""));
    loopback_reply page =
        loopback_ask(&scratch_memory, server.port, "GET /", "Sec-Fetch-Site: cross-site\r\n", NULL);
    assert_int_equal(page.status, 200);
    assert_contains(page.headers, "frame-ancestors 'none'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        service_test(only_loopback_goes_without_a_token),
        service_test(a_server_with_a_token_wants_it),
        service_test(another_site_can_neither_submit_nor_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
