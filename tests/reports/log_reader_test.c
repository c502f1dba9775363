#include "tests/e2e/support.h"

#include "reports/timing/log_reader.h"

static timing_logs read_logs(const char *text) {
    write_text("a.csv", text);
    timing_logs logs;
    rbl_error error;
    if (!log_read(&scratch_memory, "a.csv", &logs, &error)) fail_msg("%s", error.message);
    return logs;
}

static const char *error_of(const char *text) {
    write_text("a.csv", text);
    timing_logs logs;
    rbl_error error;
    assert_false(log_read(&scratch_memory, "a.csv", &logs, &error));
    return pool_copy(&scratch_memory, error.message);
}

/// "name: column 1 2, column 3 4; name: ..."
static const char *spell(timing_logs logs) {
    const char *text = "";
    list_each (log, &logs) {
        text = pool_format(&scratch_memory, "%s%s%s:", text, *text ? "; " : "",
                           log->notes.preset ? log->notes.preset : "");
        list_each (column, &log->columns) {
            text = pool_format(&scratch_memory, "%s %s", text, column->name);
            for (size_t i = 0; i < log->frames; i++)
                text = pool_format(&scratch_memory, "%s %g", text, column->values[i]);
        }
    }
    return text;
}

static void a_timing_log_gives_its_times_events_and_notes(void **state) {
    (void)state;
    const char *notes = run_notes_cell(
        &scratch_memory, &(run_notes){.scene = "a, \"b\"; c", .preset = "low", .setup_ms = 1.5});
    timing_logs logs = read_logs(pool_format(&scratch_memory,
                                             "Frame;Sim_MS;comment;break_ms;work;events;notes\r\n"
                                             "1;0,5;first;0;12;;\r\n2;2,25;n/a;2;1.234;blast hit*3;%s\r\n",
                                             notes));
    assert_string_equal(spell(logs), "low: frame 1 2 sim_ms 0.5 2.25 break_ms 0 2 work 12 1234");
    assert_string_equal(logs.items->notes.scene, "a, \"b\"; c");
    assert_true(logs.items->notes.setup_ms == 1.5 && !logs.items->notes.captured);
    assert_null(logs.items->events[0]);
    assert_string_equal(logs.items->events[1], "blast hit*3");
}

static void a_capture_gives_a_log_for_each_process_and_swap_chain(void **state) {
    (void)state;
    const char *const time_columns[] = {"msBetweenPresents", "MsBetweenPresents", "FrameTime"};
    for (size_t i = 0; i < sizeof time_columns / sizeof *time_columns; i++) {
        timing_logs logs = read_logs(
            pool_format(&scratch_memory,
                        "\xEF\xBB\xBF"
                        "Application,ProcessID,SwapChainAddress,GPUBusy,%s\n"
                        "game.exe,10,0xA0,NA,16.5\ndwm.exe,4,0x0,1,8\ngame.exe,10,0xB0,NA,1\n"
                        "game.exe,11,0xA0,NA,2\ngame.exe,10,0xA0,NA,NA\ngame.exe,10,0xa0,NA,33.25\n",
                        time_columns[i]));
        assert_string_equal(spell(logs), "game.exe 10 0xA0: sim_ms 16.5 33.25; dwm.exe: sim_ms 8; "
                                         "game.exe 10 0xB0: sim_ms 1; game.exe 11 0xA0: sim_ms 2");
        assert_true(logs.items->notes.captured);
    }
}

static void what_would_give_wrong_figures_is_refused(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"frame,sim_ms\n2,9\n1,3\n", "a.csv:3: frame 1 follows frame 2: rows are missing or out of order"},
        {"time_s,sim_ms\n2,9\n1,3\n", "a.csv:3: time_s goes back"},
        {"frame,sim_ms\n1,9\nTotal,9\n", "a.csv:3: frame is 'Total', which is not a number"},
        {"sim_ms,Sim_ms\n1,2\n", "a.csv:1: two columns are called sim_ms"},
        {"sim_ms,notes\n1,{'scene':\n", "a.csv:2: notes: "},
        {"frame,sim_ms,notes\n7,1,{'scene':'a'|'preset':'b'}\n", "the log starts at frame 7"},
        {"frame,sim_ms\n", "a.csv has a header but no frame times"},
        {"Application,FrameTime\na.exe,NA\n", "a.csv has a header but no frame times"},
        {"Application,SwapChainAddress,FrameTime\na.exe,0x0,2\nSum,,2\n",
         "a.csv:3: SwapChainAddress is empty"},
        {"fps,frametime\n60,16667\n", "a.csv:1: FrameTime is here but not Application"},
        {"name,price\nnail,1\n", "names a column sim_ms, MsBetweenPresents or FrameTime"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_contains(error_of(cases[i][0]), cases[i][1]);
    assert_contains(error_of(shell("echo ProcessID,MsBetweenPresents; seq -f %%g,1.5 1001").out),
                    "a.csv:1002: the capture is over the limit of 1000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_timing_log_gives_its_times_events_and_notes),
        scratch_test(a_capture_gives_a_log_for_each_process_and_swap_chain),
        scratch_test(what_would_give_wrong_figures_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
