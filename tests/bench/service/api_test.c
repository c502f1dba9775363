#include <string.h>

#include "bench/service/api/api.h"
#include "tests/bench/service/openapi.h"
#include "tests/bench/service/support.h"
#include "tests/e2e/scenes.h"

static void the_description_has_exactly_the_routes(void **state) {
    (void)state;
    int described = 0, routes = 0;
    const cJSON *paths = json_at(openapi_read(), "paths"), *path;
    cJSON_ArrayForEach(path, paths) described += cJSON_GetArraySize(path);
    for (const api_route *route = api_routes; route->method; route++) {
        if (text_same(route->pattern, "/")) continue; // The page.
        const cJSON *operation =
            cJSON_GetObjectItem(cJSON_GetObjectItemCaseSensitive(paths, route->pattern), route->method);
        if (!operation) fail_msg("%s %s is not described", route->method, route->pattern);
        assert_int_equal(cJSON_HasObjectItem(operation, "security"), route->access == ACCESS_OPEN);
        routes++;
    }
    assert_int_equal(described, routes);

    serve("");
    assert_true(cJSON_Compare(get("/v1/openapi.json"), openapi_read(), true));
    assert_string_equal(json_text_at(get("/healthz"), "status"), "ok");
    assert_int_equal(json_number_at(get("/v1"), "limits.request_mb"), 64);
    char *example = cJSON_PrintUnformatted(json_at(openapi_read(), "components.schemas.Submission.example"));
    assert_contains(ask(201, "POST /v1/jobs", "", example).headers, "Location: /v1/jobs/1\r\n");
    cJSON_free(example);
    assert_int_equal(json_number_at(await_end(1), "exit_status"), 0);
    ask(404, "GET /v1/job", "", NULL);
    ask(404, "GET /v1/jobs/2", "", NULL);
    ask(404, "GET /v1/jobs/99999999999999999999999", "", NULL);
    assert_contains(ask(405, "DELETE /v1/jobs", "", NULL).headers, "Allow: POST, GET\r\n");
}

static void expect_same_fields(const json_type *type, const cJSON *schema) {
    if (type->item) expect_same_fields(type->item, json_at(schema, "items"));
    int count = 0;
    for (const json_field *field = type->fields; field && field->name; field++, count++)
        expect_same_fields(field->type, json_at(json_at(schema, "properties"), field->name));
    assert_int_equal(cJSON_GetArraySize(cJSON_GetObjectItem(schema, "properties")), count);
}

static void the_description_has_exactly_the_fields_of_a_submission(void **state) {
    (void)state;
    expect_same_fields(&submission_json, json_at(openapi_read(), "components.schemas.Submission"));
}

/// Without the line that has the times.
static const char *timeless(const char *printed) {
    const char *line = strstr(printed, "  time ");
    return line ? text_of("%.*s%s", (int)(line - printed), printed, strchr(line, '\n')) : printed;
}

static void a_job_gives_the_text_files_and_status_of_the_local_command(void **state) {
    (void)state;
    write_text("job/lib/sizes.lua", "return { cube = {1, 1, 1} }");
    write_text("job/scenes/fails.lua",
               ONE_SECOND("")
                   TOWER SCREENSHOT("shot", "") "print('größe', #require('sizes').cube) expect(false, 'so')");
    write_text("job/scenes/errs.lua", "print('before') box { sise = 1 }");
    serve("");
    const char *commands[] = {"run fails.lua --include ../lib --out ../.results", "run errs.lua",
                              "run none.lua"};
    for (int i = 0; i < 3; i++) submit(commands[i], "`directory`: `scenes`");
    for (int id = 1; id <= 3; id++) {
        shell_result local = shell("cd job/scenes && rubble %s", commands[id - 1]);
        assert_int_equal(local.status, id == 1 ? 1 : 2);
        assert_string_equal(timeless(output_of(id, "stdout")), timeless(local.out));
        assert_string_equal(output_of(id, "stderr"), local.err);
        assert_int_equal(json_number_at(await_end(id), "exit_status"), local.status);
    }
    assert_string_equal(json_text_at(await_end(1), "summary"), "1 of 1 expectation failed");

    const cJSON *listing = get("/v1/jobs/1/files");
    assert_int_equal(json_count_at(listing, "files"), 4);
    assert_string_equal(json_text_at(listing, "files.3.path"), ".results/shot.png");
    loopback_reply picture = ask(200, "GET /v1/jobs/1/files/.results/shot.png", "", NULL);
    assert_int_equal(picture.size, json_number_at(listing, "files.3.size"));
    assert_memory_equal(picture.body, read_text("job/.results/shot.png"), picture.size);
    ask(404, "GET /v1/jobs/1/files/.results", "", NULL);
    ask(404, "GET /v1/jobs/1/files/../output-1", "", NULL);
    ask(404, "GET /v1/jobs/1/files/%2e%2e/%2e%2e/%2e%2e/rubble.db", "", NULL);
}

static void a_test_job_gives_back_the_baselines_that_it_changed(void **state) {
    (void)state;
    for (const char *name = "abc"; *name; name++) write_text(text_of("job/%c.lua", *name), QUICK);
    shell_expect(0, "cd job && rubble test . --update --out ../local && rm c.lua && echo 'box { size = {1, "
                    "1, 1}, position = {5, 1, 0} }' >> b.lua");
    serve("");
    const cJSON *job =
        await_end(submit("test . --update --prune", "`terminal`: {`columns`: 80, `color`: true}"));
    assert_int_equal(json_number_at(job, "exit_status"), 0);
    assert_contains(output_of(1, "stdout"), "\033[1;32mSuite passed: 2 passed");
    const cJSON *listing = get("/v1/jobs/1/files");
    assert_string_equal(json_text_at(listing, "files.0.path"), "baselines/b/high/outcome.json");
    assert_contains(json_text_at(listing, "files.1.path"), "out/test/");
    assert_int_equal(json_count_at(listing, "removed"), 1);
    assert_string_equal(json_text_at(listing, "removed.0"), "baselines/c/high/outcome.json");
    assert_string_equal(json_text_at(job, "report"), "out/test/index.html");

    submit("test b.lua", "`terminal`: {`github_actions`: true}");
    assert_contains(output_of(2, "stdout"), "::error ");
    assert_lacks(output_of(2, "stdout"), "\033");
}

static void output_arrives_whole_however_long(void **state) {
    (void)state;
    serve("");
    submit_scene(QUICK "print('.' .. ('€'):rep(200000))");
    const char *printed = output_of(1, "stdout");
    assert_int_equal(strcspn(printed, "\n"), 1 + 200000 * strlen("€"));
    assert_lacks(printed, "\xef\xbf\xbd");
    ask(400, "GET /v1/jobs/1/output?from=5", "", NULL);
}

static void a_running_job_shows_progress_and_can_be_cancelled(void **state) {
    (void)state;
    serve("-j1");
    int running = submit_scene("scene { duration = 1 } at(0.5, function() " ENDLESS " end)"),
        waiting = submit_scene(QUICK), last = submit_scene(QUICK);
    await_loop(running);
    const cJSON *page = get("/v1/jobs/%d/output", running);
    while (!cJSON_HasObjectItem(json_at(page, "job"), "progress") ||
           json_number_at(page, "job.progress.fraction") < 0.4)
        page = get("/v1/jobs/%d/output?wait=0.1&from=%.0f", running, json_number_at(page, "next"));
    assert_true(json_number_at(page, "job.progress.fraction") <= 0.5);
    assert_int_equal(json_number_at(get("/v1/jobs/%d?wait=0.01", last), "ahead"), 2);
    ask(409, "GET /v1/jobs/1/files", "", NULL);

    assert_int_equal(json_number_at(cancel(waiting), "attempt"), 0);
    assert_string_equal(state_of(running), "running");
    cancel(last);
    assert_true(job_processes() >= 2);
    assert_int_equal(json_number_at(cancel(running), "exit_status"), 3);
    assert_int_equal(job_processes(), 0);
    assert_string_equal(json_text_at(cancel(running), "state"), "cancelled");
    assert_string_equal(output_of(running, "stdout"), "under way\n");
    assert_int_equal(json_count_at(get("/v1/jobs/%d/files", running), "files"), 0);

    assert_string_equal(json_text_at(await_end(submit_scene(QUICK)), "state"), "finished");
    ask(409, "POST /v1/jobs/4/cancel", "", NULL);
    ask(404, "POST /v1/jobs/5/cancel", "", NULL);
}

static void jobs_are_listed_newest_first_and_a_key_makes_one_job(void **state) {
    (void)state;
    serve("");
    write_text("job/a.lua", QUICK);
    const char *keyed = submission_of("test a.lua", "`key`: `k`, `label`: `'); DROP TABLE jobs; --`");
    ask(201, "POST /v1/jobs", "", keyed);
    assert_int_equal(json_number_at(parse_json(ask(200, "POST /v1/jobs", "", keyed).body), "id"), 1);
    for (int i = 0; i < 2; i++) await_end(submit("run a.lua --no-render", ""));

    const cJSON *page = get("/v1/jobs?limit=2");
    assert_int_equal(json_count_at(page, "jobs"), 2);
    assert_int_equal(json_number_at(page, "jobs.0.id"), 3);
    assert_true(cJSON_IsTrue(json_at(page, "more")));
    page = get("/v1/jobs?limit=1&before=2");
    assert_string_equal(json_text_at(page, "jobs.0.label"), "'); DROP TABLE jobs; --");
    assert_false(cJSON_IsTrue(json_at(page, "more")));
    assert_int_equal(json_count_at(get("/v1/jobs?command=run&state=finished"), "jobs"), 2);
    assert_int_equal(json_count_at(get("/v1/jobs?state=cancelled"), "jobs"), 0);
    assert_contains(ask(400, "GET /v1/jobs?state=finishd", "", NULL).body, "did you mean 'finished'");
    ask(400, "GET /v1/jobs?limit=-1", "", NULL);
    ask(400, "GET /v1/jobs/1?wait=nan", "", NULL);
}

static void a_bad_submission_is_refused_with_its_cause(void **state) {
    (void)state;
#define RUN(more) "{`command`: `run`, `arguments`: [`a.lua`], " more "}"
    static const char *const cases[][2] = {
        {"", "not valid JSON"},
        {"{} {}", "not valid JSON, at byte 3"},
        {"[]", "must be a JSON object"},
        {"{`command`: `serve`, `arguments`: []}", "command: unknown value 'serve'"},
        {"{`command`: `run`}", "arguments is missing"},
        {"{`command`: `run`, `arguments`: [1]}", "arguments[0] must be a string"},
        {"{`command`: `run`, `arguments`: [`a.lua`, `--presset=low`]}", "did you mean '--preset'"},
        {RUN("`comit`: `a`"), "did you mean 'commit'"},
        {RUN("`files`: [{`path`: `a`, `txt`: ``}]"), "did you mean 'text'"},
        {RUN("`files`: [{`path`: `a`, `base64`: `a!==`}]"), "files[0].base64 is not valid"},
        {RUN("`files`: [{`path`: `a`, `base64`: ``, `text`: ``}]"), "both text and base64"},
        {RUN("`files`: [{`path`: `a`, `text`: `x\\u0000y`}]"), "send such a file as base64"},
        {RUN("`files`: [{`path`: `a\xff`}]"), "must be UTF-8"},
        {RUN("`files`: [{`path`: `a`}, {`path`: `a`}]"), "'a' twice"},
        {RUN("`files`: [{`path`: `a/b`}, {`path`: `a.b`}, {`path`: `a`}]"), "must also be a folder"},
        {RUN("`files`: [{`path`: `a`}], `directory`: `a`"), "must also be a folder"},
        {RUN("`terminal`: {`columns`: 70000}"), "at most 1000"},
    };
    serve("");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(refusal(400, cases[i][0]), cases[i][1]);
    assert_contains(refusal(400, text_of(RUN("`label`: `%0201d`"), 0)), "label must have at most 200");
    assert_contains(refusal(413, text_of(RUN("`folders`: [`a/%0256d`]"), 0)), "255 a step");
    assert_int_equal(json_count_at(get("/v1/jobs"), "jobs"), 0);
    ask(201, "POST /v1/jobs", "", RUN("`files`: [{`path`: `a.lua`, `text`: `-- \\\\u0000 \\` [,`}]"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        service_test(the_description_has_exactly_the_routes),
        scratch_test(the_description_has_exactly_the_fields_of_a_submission),
        service_test(a_job_gives_the_text_files_and_status_of_the_local_command),
        service_test(a_test_job_gives_back_the_baselines_that_it_changed),
        service_test(output_arrives_whole_however_long),
        service_test(a_running_job_shows_progress_and_can_be_cancelled),
        service_test(jobs_are_listed_newest_first_and_a_key_makes_one_job),
        service_test(a_bad_submission_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
