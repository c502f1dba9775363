/// --server, against a mock that answers what no sound server would.
#include "tests/e2e/support.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/process/machine.h"

#define JOB                                                                                                \
    "{\"id\":1,\"command\":\"test\",\"arguments\":[],\"directory\":\"\",\"project\":\"\",\"branch\":\"\"," \
    "\"commit\":\"\","                                                                                     \
    "\"label\":\"\",\"state\":\"finished\",\"submitted\":\"now\",\"attempt\":1,\"exit_status\":0}"
#define LIMITS                                                                                           \
    "{\"request_mb\":1,\"files\":9,\"queue\":1,\"job_seconds\":1,\"job_memory_mb\":1,\"job_disk_mb\":1," \
    "\"kept_jobs\":1,\"kept_mb\":1}"
#define FILE_OF(size, path) "{\"size\":" #size ",\"path\":\"" path "\"}"
#define FILES(list) "{\"files\":[" FILE_OF(4, "o/suite.json") "," list "],\"removed\":[]}"

typedef struct {
    const char *files;     ///< The listing. Every file holds four bytes.
    int lost_replies;      ///< Submissions that it hangs up on. It logs each one.
    const char *variables; ///< For the client.
} mock;

static void answer(FILE *connection, mock *self) {
    char request[1024] = "", line[1024], body[4096] = "";
    size_t length = 0;
    if (!fgets(request, sizeof request, connection)) return;
    while (fgets(line, sizeof line, connection) && *line != '\r')
        if (strncmp(line, "Content-Length:", strlen("Content-Length:")) == 0)
            length = strtoul(strchr(line, ' '), NULL, 10);
    const char *reply = "four";
    if (strstr(request, "POST /v1/jobs ") && length < sizeof body && fread(body, length, 1, connection)) {
        FILE *log = fopen("submitted", "a");
        fprintf(log, "%s\n", body);
        fclose(log);
        if (self->lost_replies-- > 0) return;
        reply = JOB;
    }
    if (strstr(request, "/v1 ")) reply = "{\"rubble\":\"" RBL_VERSION "\",\"limits\":" LIMITS "}";
    if (strstr(request, "/output?"))
        reply = "{\"job\":" JOB ",\"next\":1,\"done\":true,\"output\":[{\"stream\":\"stdout\",\"text\":"
                "\"\\u001b]0;title\\u001b[1mbold\"}]}";
    if (strstr(request, "/files ")) reply = self->files;
    dprintf(fileno(connection), "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: %zu\r\n\r\n%s",
            strlen(reply), reply);
}

static shell_result test_against(mock server, const char *options) {
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    assert_true(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 1) == 0 &&
                getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        for (FILE *connection; (connection = fdopen(accept(listener, NULL, NULL), "r")); fclose(connection))
            answer(connection, &server);
        _exit(1);
    }
    close(listener);
    shell_result result = shell("%s rubble test a.lua --out o %s --server 127.0.0.1:%d",
                                server.variables ? server.variables : "", options, ntohs(address.sin_port));
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    return result;
}

static void a_wrong_name_or_size_changes_no_file(void **state) {
    (void)state;
    write_text("a.lua", "scene {}");
    write_text("baselines/a/high/kept.png", "old");
    shell_expect(0, "mkdir o outside && ln -s ../outside o/link && touch submitted");
    const char *before = shell("find .. -not -name 'std*' | sort; cat a.lua baselines/a/high/*").out;
    const char *const cases[][3] = {
        {FILES(FILE_OF(4, "o/../a.lua")), "", "not a plain path"},
        {FILES(FILE_OF(4, "../x")), "", "not a plain path"},
        {FILES(FILE_OF(4, "/o/x")), "", "not a plain path"},
        {FILES(FILE_OF(4, "other/x")), "", "not a plain path"},
        {FILES(FILE_OF(4, "o/link/x")), "", "not a plain path"},
        {FILES(FILE_OF(4, "o/.git/config")), "", "not a plain path"},
        {FILES(FILE_OF(4, "baselines/a/high/kept.png")), "", "not a plain path"},
        {FILES(FILE_OF(4, "baselines/a/high/x.lua")), "--update", "not a plain path"},
        {FILES(FILE_OF(4, "baselines/b/high/x.png")), "--update", "not a plain path"},
        {"{\"files\":[],\"removed\":[\"baselines/a/high/kept.png\"]}", "", "not asked to"},
        {"{\"files\":[],\"removed\":[\"submitted\"]}", "--prune", "not asked to"},
        {FILES(FILE_OF(4, "baselines/a/high/kept.png") "," FILE_OF(5, "o/x")), "--update --retry-for 0",
         "only a part"},
        {FILES(FILE_OF(3, "o/x")), "--retry-for 0", "more than it should"},
        {"<html>", "", "does not answer as `rubble serve` would"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        shell_result run = test_against((mock){.files = cases[i][0]}, cases[i][1]);
        assert_contains(run.err, cases[i][2]);
        assert_int_equal(run.status, 3);
        assert_string_equal(shell("find .. -not -name 'std*' | sort; cat a.lua baselines/a/high/*").out,
                            before);
    }
}

static void a_lost_reply_is_asked_for_with_the_same_key_and_only_colours_reach_the_terminal(void **state) {
    (void)state;
    write_text("a.lua", "scene {}");
    shell_result run = test_against((mock){FILES(FILE_OF(4, "o/a/x")), .lost_replies = 2}, "");
    assert_int_equal(run.status, 0);
    assert_string_equal(run.out, "\\x1b]0;title\033[1mbold");
    assert_string_equal(read_text("o/a/x"), "four");
    assert_string_equal(shell("grep -c '\"key\"' submitted; sort -u submitted | wc -l").out, "3\n1\n");
}

/// The paths that `rubble test a.lua` submits, sorted.
static const char *sent_with(const char *options) {
    assert_int_equal(test_against((mock){.files = "{\"files\":[],\"removed\":[]}"}, options).status, 0);
    return shell("grep -o '\"path\":\"[^\"]*' submitted | cut -c9- | LC_ALL=C sort | xargs; rm submitted")
        .out;
}

static void only_what_a_scene_opens_or_upload_names_is_sent(void **state) {
    (void)state;
    write_text("a.lua",
               "scene {} print('notes.txt', 'comment.vox') local names = { 'lib/unused.lua' }\n"
               "if false then require 'unused' end at(1, function() require 'late' end) require 'used'");
    write_text("lib/used.lua", "print('secret.json')");
    shell_expect(
        0, "mkdir -p baselines/a/high baselines/b/high\n"
           "touch notes.txt comment.vox lib/secret.json lib/late.lua lib/unused.lua baselines/b/high/x.png\n"
           "touch baselines/a/high/x.png baselines/a/high/notes.txt");
    assert_string_equal(sent_with("--include lib"), "a.lua baselines/a/high/x.png lib/used.lua\n");
    assert_string_equal(
        sent_with("--include lib --upload notes.txt --upload ./notes.txt --upload lib/used.lua"),
        "a.lua baselines/a/high/x.png lib/used.lua notes.txt\n");

    shell_expect(0, "mkdir -p s/baselines/photos/old s/baselines/gone/high && echo 'scene {}' > s/b.lua\n"
                    "cd s/baselines && touch logo.png photos/old/x.png gone/high/x.png");
    assert_string_equal(sent_with("--include lib s"),
                        "a.lua baselines/a/high/x.png lib/used.lua s/b.lua s/baselines/gone/high/x.png\n");
}

static void the_params_and_presets_of_the_run_choose_the_files(void **state) {
    (void)state;
    write_text("a.lua",
               "scene { presets = {'off', 'low'} } require(settings().name) require(param('level', 'one'))");
    shell_expect(0, "touch off.lua low.lua medium.lua high.lua ultra.lua one.lua two.lua");
    assert_string_equal(sent_with(""), "a.lua high.lua low.lua off.lua one.lua\n");
    assert_string_equal(sent_with("--preset medium,ultra --param level=two"),
                        "a.lua high.lua medium.lua two.lua ultra.lua\n");
}

static void nothing_is_sent_if_this_machine_cannot_read_a_models_references(void **state) {
    (void)state;
    write_text("a.lua", "model { file = 'a.obj' }");
    write_text("a.obj", "mtllib a.mtl\n");
    write_text("broken/libassimp.so.5", "");
    shell_expect(0, "cd broken && ln -s libassimp.so.5 libassimp.so.6 && ln -s libassimp.so.5 libassimp.so");
    shell_result run =
        test_against((mock){.files = "{\"files\":[]}", .variables = "LD_LIBRARY_PATH=broken"}, "");
    assert_contains(run.err, "while finding the files to send");
    assert_int_equal(run.status, 3);
    assert_false(exists("submitted"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(only_what_a_scene_opens_or_upload_names_is_sent),
        scratch_test(the_params_and_presets_of_the_run_choose_the_files),
        scratch_test(nothing_is_sent_if_this_machine_cannot_read_a_models_references),
        scratch_test(a_wrong_name_or_size_changes_no_file),
        scratch_test(a_lost_reply_is_asked_for_with_the_same_key_and_only_colours_reach_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
