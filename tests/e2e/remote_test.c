/// --server, against a real server and beside the same command run here.
#include "tests/e2e/support.h"

#include <signal.h>
#include <stdlib.h>

#include "tests/e2e/scenes.h"
#include "tests/support/loopback.h"

#define TOKEN "0123456789abcdef-secret"
#define WAIT_FOR(condition) "for i in $(seq 6000); do " condition " && break; sleep 0.01; done\n"
#define SPINS ONE_SECOND("") TOWER "at(0.5, function() print('spinning') while true do end end)\n"

/// For the shell, in the scratch folder or one below it. The server's files are beside the scratch folder.
#define START_SERVER(options)                                      \
    "rm -f $SERVER/out; rubble serve --data $SERVER/data " options \
    " >$SERVER/out 2>$SERVER/err & echo $! >$SERVER/pid\n" WAIT_FOR("grep -qs http $SERVER/out")
#define KILL_SERVER "kill -KILL $(cat $SERVER/pid)\n"

static void start_server(const char *options) {
    setenv("SERVER", shell_expect(0, "mkdir ../server && cd ../server && printf %%s \"$PWD\"").out, true);
    setenv("RUBBLE_TOKEN", TOKEN, true);
    const char *command =
        START_SERVER("--listen 127.0.0.1:0 %s") "grep -o 'http://[0-9.:]*' $SERVER/out | tr -d '\\n'";
    setenv("URL", shell_expect(0, command, options).out, true);
}

static int stop_server(void **state) {
    shell("pid=$(cat $SERVER/pid) && kill $pid && " WAIT_FOR("! grep -qs '^State:.[^Z]' /proc/$pid/status"));
    return scratch_leave(state);
}

#define server_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, stop_server)

/// Runs a command in here/FOLDER, and on the server from there/FOLDER. They must print the same but for
/// times and the progress of a slow run, and leave the same files with the same pictures, events and
/// baselines.
static shell_result compare(int status, const char *folder, const char *command) {
    if (!exists("there")) shell_expect(0, "cp -a here there");
    const char *run = "cd %s/%s && rubble %s %s >$SERVER/printed 2>$SERVER/said; status=$?\n"
                      "sed -E '/: [0-9]+%%(  [0-9]+ (s|min) left)?$/d' $SERVER/said >&2\n"
                      "sed -E '/^  time/d; s/ +[0-9.]+ s$//' $SERVER/printed; exit $status";
    shell_result local = shell_expect(status, run, "here", folder, command, "");
    shell_result remote = shell_expect(status, run, "there", folder, command, "--server $URL");
    assert_string_equal(remote.out, local.out);
    assert_string_equal(remote.err, local.err);
    const char *list = "cd %s && find . | sort && find . -name '*.png' -o -name '*.jsonl' -o -name "
                       "outcome.json | sort | xargs -d '\\n' -r cksum";
    assert_string_equal(shell_expect(0, list, "there").out, shell_expect(0, list, "here").out);
    return remote;
}

static void a_run_is_the_same_as_here_however_it_ends(void **state) {
    (void)state;
    start_server("");
    write_text("here/a b.lua",
               ONE_SECOND("") TOWER SCREENSHOT(
                   "shot", "") "print('caf\xc3\xa9 \\27[2J')\n"
                               "finish(function() expect(head:position().y < 2.4, 'it fell') end)");
    write_text("here/bad.lua", "require('bro' .. 'ken')");
    write_text("here/broken.lua", "box { sise = {1, 1, 1} }");
    assert_contains(compare(0, ".", "run 'a b.lua' --seed 7 --preset low").out, "caf\xc3\xa9 \\x1b[2J");
    compare(0, ".", "run 'a b.lua' --seed 7 --no-render --replay 'out/run/a b/events.jsonl' --out again");
    compare(1, ".", "run --no-render --param damage=0 --out='o/50% #1?' './a b.lua'");
    assert_contains(compare(2, ".", "run bad.lua").err, "broken.lua:1: box: unknown field 'sise'");
    compare(2, ".", "run gone.lua");
    compare(2, ".", "test gone");
    assert_string_equal(json_text_at(read_json("there/out/run/a b/result.json"), "hash.state"),
                        json_text_at(read_json("here/out/run/a b/result.json"), "hash.state"));
}

static void all_that_a_scene_reads_is_sent(void **state) {
    (void)state;
    start_server("");
    shell_expect(
        0, "mkdir -p here/game && cd here && cp -r \"$PROJECT/scenes/models\" \"$PROJECT/scenes/sprites\" .\n"
           "mv models/rug.png rug.png && ln -s ../rug.png models/rug.png");
    write_text("here/lib/parts/rug.lua",
               "return function(name) model { file = '../../models/' .. name .. '.obj' } end");
    write_text("here/lib/more.lua", "model { file = [[../models/vase.obj]], position = {9, 0, 0} }\n"
                                    "sprite { file = \"../sprites/forge/sprite.json\" }");
    write_text("here/game/a.lua",
               "scene { duration = 0.05 } require('parts.' .. 'rug')('rug') require 'more'");
    compare(0, "game", "run a.lua --include ../lib --size 48x32");
}

static void a_file_that_is_opened_in_mid_run_is_asked_for_by_name(void **state) {
    (void)state;
    start_server("");
    shell_expect(0, "cp -r \"$PROJECT/scenes/models\" . && touch late.lua");
    write_text("a.lua",
               "scene { duration = 0.05 }\n"
               "at(0.02, function() pcall(require, 'late') pcall(model, { file = 'models/rug.obj' }) end)");
    const char *run = "rubble run a.lua --size 48x32 %s";
    const char *said = shell_expect(2, run, "--server $URL").err;
    assert_contains(said, "a.lua:2: ");
    assert_contains(said, "tried late.lua; a file that the scene opens only in mid-run");
    assert_contains(said, "--upload");
    said = shell_expect(2, run, "--server $URL --upload late.lua").err;
    assert_contains(said, "there is no models/rug.obj; ");
    assert_contains(said, "--upload");

    shell_expect(0, run, "--server $URL --upload late.lua --upload models/rug.obj --out there");
    shell_expect(0, run, "--out here");
    shell_expect(0, "cmp here/final.png there/final.png"); // The rug has its texture.
}

/// Gives a loopback port with TLS that leads to the server, as a proxy would.
static const char TLS_PROXY[] =
    "import asyncio, ssl, sys\n"
    "async def copy(source, sink):\n"
    "    while data := await source.read(65536): sink.write(data)\n"
    "    sink.close()\n"
    "async def relay(from_client, to_client):\n"
    "    from_server, to_server = await asyncio.open_connection('127.0.0.1', int(sys.argv[1]))\n"
    "    await asyncio.gather(copy(from_client, to_server), copy(from_server, to_client))\n"
    "async def main():\n"
    "    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)\n"
    "    tls.load_cert_chain('own.pem', 'own.key')\n"
    "    proxy = await asyncio.start_server(relay, '127.0.0.1', 0, ssl=tls)\n"
    "    print('Listening on http://127.0.0.1:%d' % proxy.sockets[0].getsockname()[1], flush=True)\n"
    "    await proxy.serve_forever()\n"
    "asyncio.run(main())\n";

static void https_trusts_the_authorities_that_the_usual_variables_name(void **state) {
    (void)state;
    start_server("");
    write_text("a.lua", "scene { duration = 0.05 }");
    write_text("proxy.py", TLS_PROXY);
    shell_expect(
        0, "for name in own other; do openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 "
           "-nodes -subj /CN=$name -addext subjectAltName=IP:127.0.0.1 -keyout $name.key -out $name.pem && "
           "mkdir $name && cp $name.pem $name && openssl rehash $name || exit; done");
    loopback_server proxy = loopback_start("exec python3 proxy.py ${URL##*:} 2>proxy.log");
    assert_true(proxy.pid);
    const struct {
        const char *variables;
        int status;
    } cases[] = {
        {"", 3},
        {"CURL_CA_BUNDLE=own.pem", 0},
        {"SSL_CERT_FILE=own.pem", 0},
        {"SSL_CERT_DIR=own", 0},
        {"SSL_CERT_FILE=other.pem SSL_CERT_DIR=own", 0},
        {"SSL_CERT_FILE=own.pem SSL_CERT_DIR=other", 0},
        {"CURL_CA_BUNDLE= SSL_CERT_FILE=own.pem", 0},
        {"CURL_CA_BUNDLE=other.pem SSL_CERT_FILE=own.pem SSL_CERT_DIR=own", 3},
        {"CURL_CA_BUNDLE=none.pem", 3},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        shell_result run = shell_expect(cases[i].status,
                                        "unset CURL_CA_BUNDLE SSL_CERT_FILE SSL_CERT_DIR\n"
                                        "%s rubble run a.lua --no-render --server https://127.0.0.1:%u",
                                        cases[i].variables, proxy.port);
        if (cases[i].status) assert_contains(run.err, "cannot trust https://127.0.0.1");
    }
    loopback_stop(&proxy, SIGKILL);
}

static void absolute_paths_work_on_the_command_line_but_not_in_a_scene(void **state) {
    (void)state;
    start_server("");
    write_text("scenes/a.lua", ONE_SECOND("") TOWER);
    const char *top = shell_expect(0, "mkdir elsewhere && printf %%s \"$PWD\"").out;
    const char *out =
        shell_expect(0, "cd elsewhere && rubble run %s/scenes/a.lua --no-render --out %s/o --server $URL",
                     top, top)
            .out;
    assert_contains(out, pool_format(&scratch_memory, "%s/o: result.json", top));
    assert_string_equal(shell("ls -A o elsewhere").out,
                        "elsewhere:\n\no:\nevents.jsonl\nframes.csv\nresult.json\n");
    write_text("b.lua", pool_format(&scratch_memory, "voxels { file = '%s/scenes/a.lua' }", top));
    assert_contains(shell_expect(2, "rubble run b.lua --server $URL").err, "by an absolute path");
}

static void a_suite_checks_updates_and_prunes_the_baselines_here(void **state) {
    (void)state;
    start_server("");
    write_text("here/s/a.lua", ONE_SECOND("") TOWER SCREENSHOT("shot", ""));
    write_text("here/s/deep/b.lua", ONE_SECOND("presets = {'off', 'low'}") TOWER);
    write_text("here/s/baselines/gone/high/outcome.json", "{}");
    assert_contains(compare(1, ".", "test s --update").out, "wrote s/baselines/a/high/shot.png");
    assert_contains(compare(0, ".", "test s --prune -j2").out, "Removed 1 dead baseline");
    assert_false(exists("there/s/baselines/gone"));
    shell_expect(0, "sed -i /screenshot/d */s/a.lua");
    assert_contains(compare(0, ".", "test s --update").out, "removed s/baselines/a/high/shot.png");
    assert_false(exists("there/s/baselines/a/high/shot.png"));
    compare(1, ".", "test s/deep/b.lua --param damage=0");
    compare(1, "s", "test deep --baselines ../kept");
    shell_expect(0, "cd there/s && rubble approve out/test && rubble test deep --baselines ../kept");
}

static void an_update_leaves_the_baselines_of_a_scene_that_was_not_sent(void **state) {
    (void)state;
    start_server("");
    write_text("s/a.lua", ONE_SECOND("") TOWER);
    write_text("t/a.lua", ONE_SECOND("seed = 2") TOWER);
    shell_expect(0, "rubble test s --baselines b --update --server $URL");
    assert_contains(shell_expect(2, "rubble test t --baselines b --update --server $URL").err,
                    "holds the baselines of s/a.lua");
    shell_expect(0, "rubble test s --baselines b");
}

static void a_benchmark_brings_its_logs_and_is_filed_under_the_commit(void **state) {
    (void)state;
    start_server("");
    write_text("a.lua", ONE_SECOND("") "require('level' .. param('level', 1))");
    write_text("level1.lua", TOWER);
    write_text("level2.lua", "box { size = {1, 1, 1} }");
    write_text("bin/git",
               "#!/bin/sh\ncase $1 in config) echo git@host:team/docks.git;; symbolic-ref) echo main;;\n"
               "describe) echo abc123;; log) echo Mend the crane;; esac");
    const char *command = "chmod +x bin/git; PATH=$PWD/bin:$PATH rubble bench a.lua --preset low --runs 2 "
                          "--no-render --sweep level=1,2 %s";
    shell_expect(0, command, "--out local");
    assert_contains(shell_expect(0, command, "--out remote --server $URL").out, "Report: remote/index.html");
    assert_string_equal(shell("cd remote; find . | sort").out, shell("cd local; find . | sort").out);
    shell_expect(0, "rubble compare local remote --metric work --threshold 0");
    const cJSON *series = json_at(
        parse_json(
            shell_expect(0, "curl -s --noproxy '*' -H 'Authorization: Bearer " TOKEN "' $URL/v1/trends").out),
        "series.0");
    assert_string_equal(json_text_at(series, "project"), "docks");
    assert_string_equal(json_text_at(series, "branch"), "main");
    assert_string_equal(json_text_at(series, "points.0.commit"), "abc123");
    assert_string_equal(json_text_at(series, "points.0.label"), "Mend the crane");
}

static void a_benchmark_that_regressed_says_so_here_and_in_its_job(void **state) {
    (void)state;
    start_server("");
    const char *command = "echo 'scene { duration = 0.2 } for x = 1, %d do box { size = {1, 1, 1}, position "
                          "= {2 * x, 5, 0} } end' >a.lua\n"
                          "rubble bench a.lua --preset low --runs 1 --no-render --server $URL --commit %s";
    assert_contains(shell_expect(0, command, 2, "before").out, "\nnew: a/low\n");
    const char *said = shell_expect(0, command, 400, "after").out;
    const cJSON *job = parse_json(
        shell_expect(0, "curl -s --noproxy '*' -H 'Authorization: Bearer " TOKEN "' $URL/v1/jobs/2").out);
    const char *verdict = json_text_at(job, "trend.summary");
    assert_contains(verdict, "slower: a/low, ");
    assert_contains(verdict, "%) since before");
    assert_contains(json_text_at(job, "summary"), verdict);
    assert_contains(
        said, pool_format(&scratch_memory, "Beside the history at %s/#job=2\n%s\n", getenv("URL"), verdict));
}

#define START_CLIENT(options)                                                              \
    "env --default-signal rubble run spins.lua --no-render --out o --server $URL " options \
    " >printed & client=$!\n" WAIT_FOR("grep -qs spinning printed")

static void ctrl_c_cancels_the_job(void **state) {
    (void)state;
    start_server("--jobs 1");
    write_text("spins.lua", SPINS);
    shell_result run = shell_expect(130, START_CLIENT("") "kill -INT $client; wait $client");
    assert_contains(run.err, "cancelled job 1");
    assert_string_equal(shell("ls -A o").out, "");
    write_text("a.lua", ONE_SECOND("") TOWER);
    assert_string_equal(shell_expect(0, "rubble run a.lua --no-render --server $URL").err, ""); // Not queued.
}

static void a_full_disk_or_a_closed_pipe_here_is_as_without_a_server(void **state) {
    (void)state;
    start_server("");
    write_text("a.lua", ONE_SECOND("") TOWER "print('first')");
    const char *run = "rubble run a.lua --no-render --out o --server $URL";
    assert_contains(shell("(ulimit -f 2; %s 2>&1; echo $?) | cat", run).out, "File too large\n3\n");
    assert_string_equal(shell("ls -A o").out, "");
    shell_expect(141, "mkfifo gone; exec 3<>gone 4>gone 3<&-; env --default-signal=PIPE %s >&4", run);
    assert_true(exists("o/result.json"));
    assert_contains(shell_expect(3, "%s >/dev/full", run).err, "cannot write the results: No space left");
}

static void a_job_outlasts_a_restart_of_the_server(void **state) {
    (void)state;
    start_server("");
    write_text("spins.lua", SPINS);
    shell_result run =
        shell_expect(2, START_CLIENT("--timeout 2")
                            KILL_SERVER WAIT_FOR("! grep -qs '^State:.[^Z]' /proc/$(cat $SERVER/pid)/status")
                                START_SERVER("--listen ${URL#http://}") "wait $client");
    assert_contains(run.err, "job 1 starts again");
    assert_contains(json_text_at(read_json("o/result.json"), "message"), "time limit of 2 s");

    run = shell_expect(3, "rm printed\n" START_CLIENT("--retry-for 0.1") KILL_SERVER "wait $client");
    assert_contains(run.err, "gave up after 0.1 s");
    assert_contains(run.err, "could not cancel job 2");
    assert_contains(shell_expect(3, "rubble run spins.lua --server $URL").err, "does not answer: ");
}

static void refusals_say_what_to_do_and_never_show_the_token(void **state) {
    (void)state;
    start_server("--request-mb 1 --job-timeout 0.3");
    write_text("spins.lua", SPINS);
    write_text("token", "\xef\xbb\xbf" TOKEN "\r\n");
    shell_expect(0, "head -c 900000 /dev/zero >large.bin");
    const char *const cases[][2] = {
        {"RUBBLE_TOKEN= rubble run spins.lua --server $URL", "needs a token: set RUBBLE_TOKEN"},
        {"RUBBLE_TOKEN=another-long-secret rubble run spins.lua --server $URL", "refused the token"},
        {"rubble run spins.lua --server http://me:secret@${URL#http://}", "takes no user or password"},
        {"rubble run spins.lua --server ftp://${URL#http://}", "must be an address such as"},
        {"rubble run spins.lua --commit abc", "--commit needs --server"},
        {"rubble bench spins.lua --against token --server $URL", "--against cannot go with --server"},
        {"rubble run spins.lua --upload large.bin --server $URL",
         "limit is 1 MiB; the largest: large.bin (0.9 MiB)"},
        {"RUBBLE_TOKEN= rubble run spins.lua --token-file token --server ${URL#http://}/",
         "job 1 was stopped"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        shell_result run = shell_expect(2, "%s", cases[i][0]);
        assert_contains(run.err, cases[i][1]);
        assert_lacks(run.err, "secret");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        server_test(a_run_is_the_same_as_here_however_it_ends),
        server_test(all_that_a_scene_reads_is_sent),
        server_test(a_file_that_is_opened_in_mid_run_is_asked_for_by_name),
        server_test(https_trusts_the_authorities_that_the_usual_variables_name),
        server_test(absolute_paths_work_on_the_command_line_but_not_in_a_scene),
        server_test(a_suite_checks_updates_and_prunes_the_baselines_here),
        server_test(an_update_leaves_the_baselines_of_a_scene_that_was_not_sent),
        server_test(a_benchmark_brings_its_logs_and_is_filed_under_the_commit),
        server_test(a_benchmark_that_regressed_says_so_here_and_in_its_job),
        server_test(ctrl_c_cancels_the_job),
        server_test(a_full_disk_or_a_closed_pipe_here_is_as_without_a_server),
        server_test(a_job_outlasts_a_restart_of_the_server),
        server_test(refusals_say_what_to_do_and_never_show_the_token),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
