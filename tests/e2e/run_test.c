#include "tests/e2e/support.h"

#include <stdlib.h>
#include <string.h>

#include "render-headless/image/png_file.h"
#include "reports/io/text.h"
#include "tests/e2e/scenes.h"

static double cell(const char *log, size_t frame, const char *column) {
    text_list lines = text_split(&scratch_memory, log, '\n');
    assert_in_range(frame, 1, lines.count - 2);
    text_list names = text_split(&scratch_memory, lines.items[0], ',');
    text_list cells = text_split(&scratch_memory, lines.items[frame], ',');
    assert_int_equal(cells.count, names.count);
    for (size_t i = 0; i < names.count; i++)
        if (strcmp(names.items[i], column) == 0) return strtod(cells.items[i], NULL);
    fail_msg("no column %s", column);
    return 0;
}

static uint32_t picture_width(const char *path) {
    image picture = {0};
    rbl_error error;
    if (!png_file_read(path, &picture, &error)) fail_msg("%s", error.message);
    uint32_t width = picture.width;
    image_free(&picture);
    return width;
}

static void a_run_writes_its_result_logs_and_final_picture(void **state) {
    (void)state;
    write_text("tower.lua", ONE_SECOND("seed = 7") TOWER
               "finish(function() expect(head:position().y < 2.4, 'fell') end)\nprint('hello')");
    shell_result run = shell_expect(0, "rubble run tower.lua --size 40x30");
    assert_contains(run.out, "hello\n");
    assert_contains(run.out, "passed: 1 expectation");
    assert_string_equal(run.err, "");
    assert_string_equal(shell("ls -A out/run/tower").out,
                        "events.jsonl\nfinal.png\nframes.csv\nresult.json\n");
    assert_int_equal(picture_width("out/run/tower/final.png"), 40);

    const cJSON *result = read_json("out/run/tower/result.json");
    assert_string_equal(json_text_at(result, "format"), "rubble.result");
    assert_string_equal(json_text_at(result, "status"), "passed");
    assert_string_equal(json_text_at(result, "preset"), "high");
    assert_string_equal(json_text_at(result, "seed"), "7");
    assert_int_equal(strlen(json_text_at(result, "hash.outcome")), 16);
    assert_int_equal(json_number_at(result, "frames"), 60);
    assert_int_equal(json_number_at(result, "stats.loose"), 1);
    assert_int_equal(json_number_at(result, "expectations.0.line"), 8);
    assert_string_equal(json_text_at(result, "screenshots.0.file"), "final.png");
    assert_true(json_number_at(result, "timing.setup_ms") > 0);

    const cJSON *fracture = parse_json(shell_expect(0, "grep fracture out/run/tower/events.jsonl").out);
    assert_string_equal(json_text_at(fracture, "part"), "tower/neck/1");
    assert_true(json_number_at(fracture, "time") == 0.6);
}

static void a_frame_holds_the_actions_before_its_step_and_not_the_building(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("") TOWER "hit { time = 0, target = head, damage = 1 }");
    shell_expect(0, "rubble run a.lua --no-render --out o");
    const char *log = read_text("o/frames.csv");
    assert_true(cell(log, 1, "build_ms") == 0 && cell(log, 1, "fracture_ms") > 0);
    assert_true(cell(log, 36, "time_s") == 0.6 && cell(log, 36, "parts") == 3 &&
                cell(log, 36, "break_work") == 0);
    assert_true(cell(log, 37, "parts") == 2 && cell(log, 37, "break_work") > 0 &&
                cell(log, 37, "debris") > 0);
    assert_true(cell(log, 60, "frame") == 60 && cell(log, 60, "render_ms") == 0);
}

static void a_failed_expectation_is_status_1_with_its_place_whatever_its_bytes(void **state) {
    (void)state;
    write_text("a.lua",
               "scene { duration = 0.1 }\nexpect.equal(3, 4, 'odd \\255\\27 label')\nexpect(true, 'fine')");
    shell_result run = shell_expect(1, "rubble run a.lua --no-render --out o");
    assert_contains(run.out, "\na.lua:2: odd ");
    assert_lacks(run.out, "\033");
    assert_contains(run.out, "failed: 1 of 2 expectations");
    assert_string_equal(json_text_at(read_json("o/result.json"), "expectations.0.label"),
                        "odd \uFFFD\033 label");
}

static void options_reach_the_scene(void **state) {
    (void)state;
    write_text("lib/wanted.lua", "return 17");
    write_text("a.lua",
               "scene { duration = 0.1 }\nexpect.equal(settings().max_debris, require 'wanted', 'set')\n"
               "expect.equal(settings().debris, 'fall', 'preset')\nexpect.equal(param('n', 1), 5, 'param')");
    shell_expect(
        0, "rubble run --no-render --preset=low --set max_debris=17 --param n=5 --include lib --portable "
           "--threads 3 --seed 18446744073709551615 --out o -- a.lua");
    const cJSON *result = read_json("o/result.json");
    assert_string_equal(json_text_at(result, "seed"), "18446744073709551615");
    assert_string_equal(json_text_at(result, "instruction_set"), "portable");
    assert_int_equal(json_number_at(result, "threads"), 3);
}

static void an_error_leaves_its_message_and_nothing_of_the_run_before(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("") TOWER SCREENSHOT("old", ""));
    write_text("o/mine.png", "not rubble's");
    shell_expect(0, "rubble run a.lua --out o && test -f o/old.png && ! test -f o/final.png");
    write_text("a.lua", "\nblast { position = {0, 0, 0}, raduis = 1 }");
    const char *message = "a.lua:2: blast: unknown field 'raduis' (did you mean 'radius'?)";
    assert_int_equal(strncmp(shell_expect(2, "rubble run a.lua --out o").err, message, strlen(message)), 0);
    assert_string_equal(shell("ls -A o").out, "mine.png\nresult.json\n");
    assert_string_equal(json_text_at(read_json("o/result.json"), "status"), "error");
    assert_string_equal(json_text_at(read_json("o/result.json"), "message"), message);
}

static void runaway_scenes_end_with_status_2(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"while true do end", "--timeout 0.2", "time limit of 0.2 s"},
        {"string.rep('a', 60):match(string.rep('a*', 40) .. 'b')", "--timeout 0.2", "time limit of 0.2 s"},
        {"scene { duration = 3000 }", "--timeout 0.01", "time limit of 0.01 s"},
        {"local t = {} while true do t[#t + 1] = ('x'):rep(1 << 20) .. #t end", "--max-memory 32",
         "memory limit of 32 MB"},
        {"for i = 1, 9 do box { size = {1, 1, 1}, position = {2 * i, 1, 0} } end", "--max-parts 8",
         "the limit is 8"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("a.lua", cases[i][0]);
        assert_contains(shell_expect(2, "rubble run a.lua --no-render --out o %s", cases[i][1]).err,
                        cases[i][2]);
        assert_string_equal(json_text_at(read_json("o/result.json"), "error"), "over_limit");
    }
}

/// Runs a scene that spins in mid-run, and sends a signal to `$parent` or `$child`. Its output goes through a
/// pipe, which stays open for as long as any of its processes lives.
static shell_result signal_a_run(const char *signal_name, const char *target) {
    write_text("a.lua",
               "scene { duration = 1 }\nat(0.5, function() print('spinning') while true do end end)");
    return shell_expect(0,
                        "{ sh -c 'echo $$; exec env --default-signal rubble run a.lua --out o --timeout "
                        "600'; echo \"status $?\"; } |"
                        "{ read parent; read spinning; child=$(cat /proc/$parent/task/$parent/children);"
                        "  kill -%s %s; timeout 60 cat; }",
                        signal_name, target);
}

static void a_signal_leaves_no_child_and_no_file(void **state) {
    (void)state;
    const char *const cases[][3] = {{"INT", "$parent $child", "status 130"},
                                    {"TERM", "$parent", "status 143"},
                                    {"KILL", "$parent", "status 137"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("o/result.json",
                   "{\"format\": \"rubble.result\", \"version\": 1, \"status\": \"passed\"}");
        assert_contains(signal_a_run(cases[i][0], cases[i][1]).out, cases[i][2]);
        assert_string_equal(shell("ls -A o").out, "");
    }
}

static void a_crash_is_status_3_and_leaves_only_its_result(void **state) {
    (void)state;
    shell_result run = signal_a_run("ABRT", "$child");
    assert_contains(run.out, "status 3");
    assert_contains(run.err, "a.lua: after step 30: crashed");
    assert_string_equal(shell("ls -A o").out, "result.json\n");
}

static void a_film_lays_presets_side_by_side(void **state) {
    (void)state;
    write_text("a.lua", "scene { duration = 0.2 }\nbox { size = {1, 1, 1}, position = {0, 2, 0} }");
    shell_expect(0, "rubble run a.lua --film --preset off --size 64x32 --out one");
    shell_expect(0, "rubble run a.lua --film --preset off,low --size 64x32 --out two");
    assert_true(picture_width("two/film-animation.png") >= picture_width("one/film-animation.png") + 64);
    assert_true(picture_width("two/film-sheet.png") >= 128);
    assert_string_equal(json_text_at(read_json("two/low/result.json"), "preset"), "low");
    shell_expect(0, "rubble run a.lua --no-render --out two");
    assert_string_equal(shell("ls -A two").out, "events.jsonl\nframes.csv\nresult.json\n");
}

static void a_reader_that_stops_early_is_no_error(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("") "for i = 1, 20000 do print('more than a pipe holds') end");
    for (int is_ignored = 0; is_ignored < 2; is_ignored++) {
        shell_result run = shell("env --%s-signal=PIPE rubble run a.lua --no-render --out o | head -1",
                                 is_ignored ? "ignore" : "default");
        assert_string_equal(run.err, "");
        assert_string_equal(json_text_at(read_json("o/result.json"), "status"), "passed");
    }
}

static void a_rule_that_is_set_after_its_default_was_used_is_an_error(void **state) {
    (void)state;
    const char *const cases[][3] = {
        {"math.random()", "seed = 7", "seed comes too late: math.random at a.lua:2"},
        {"object {}:tree {}", "seed = 7", "seed comes too late: tree at a.lua:2"},
        {"b:precut { count = 3 }", "seed = 7", "seed comes too late: precut"},
        {"voxels { size = {2, 2, 2} }", "seed = 7", "seed comes too late: voxels"},
        {"blast { position = {0, 1, 0} }", "seed = 7", "seed comes too late: blast"},
        {"b:temperature()", "ambient = 0", "ambient comes too late"},
        {"heat { position = {0, 0, 0}, radius = 1, temperature = 900, duration = 1 }", "heat_speed = 9",
         "heat_speed comes too late"},
        {"shoot { from = {3, 1, 0}, direction = {0, -1, 0}, energy = 500 }", "ground = false",
         "ground comes too late"},
        {"math.random()", "seed = 1, ambient = 0", NULL},
        {"math.randomseed(3) math.random() object {}:tree { seed = 3 }", "seed = 7", NULL},
        {"wall {} blast { time = 0, position = {0, 1, 0} }", "seed = 7", NULL},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("a.lua", pool_format(&scratch_memory,
                                        "local b = box { size = {1, 1, 1} }\n%s\nscene { duration = 0, %s }",
                                        cases[i][0], cases[i][1]));
        shell_result run = shell_expect(cases[i][2] ? 2 : 0, "rubble run a.lua --no-render");
        if (cases[i][2]) assert_contains(run.err, cases[i][2]);
    }
    write_text("a.lua", "local first = math.random() scene { duration = 0 } expect(math.random() ~= first)");
    shell_expect(0, "rubble run a.lua --no-render");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_run_writes_its_result_logs_and_final_picture),
        scratch_test(a_frame_holds_the_actions_before_its_step_and_not_the_building),
        scratch_test(a_failed_expectation_is_status_1_with_its_place_whatever_its_bytes),
        scratch_test(options_reach_the_scene),
        scratch_test(an_error_leaves_its_message_and_nothing_of_the_run_before),
        scratch_test(runaway_scenes_end_with_status_2),
        scratch_test(a_signal_leaves_no_child_and_no_file),
        scratch_test(a_crash_is_status_3_and_leaves_only_its_result),
        scratch_test(a_film_lays_presets_side_by_side),
        scratch_test(a_reader_that_stops_early_is_no_error),
        scratch_test(a_rule_that_is_set_after_its_default_was_used_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
