/// Full disks, signals and closed streams. `ulimit -f` stands for the full disk, since it needs no root.
#include "tests/e2e/support.h"

#include "tests/e2e/scenes.h"

#define PICTURE "screenshot { name = 'large', time = 0.1, size = {320, 200} }\n"
#define SPINS "at(0.5, function() while true do end end)\n"

/// Blocks are of 512 bytes. The messages go through a pipe, which has no limit.
static const char *with_file_limit(int blocks, const char *command) {
    return shell_expect(0, "(ulimit -f %d; %s 2>&1 >/dev/null; echo \"status $?\") | cat", blocks, command)
        .out;
}

static void a_full_disk_is_status_3_with_its_cause_and_leaves_no_part_of_a_file(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("") TOWER PICTURE);
    shell_expect(
        0, "rubble test a.lua --out suite; rubble bench a.lua --preset low --runs 1 --no-render --out bench");
    const char *const commands[] = {
        "rubble run a.lua --no-render --out o",
        "rubble test a.lua --no-render --out o",
        "rubble bench a.lua --preset low --runs 1 --no-render --out o",
        "rubble approve suite --baselines o",
        "rubble merge suite --out o",
        "rubble merge bench --out o",
        "rubble report bench --out o",
        "rubble bake a.lua --texel 0.01 --out o",
    };
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        for (int blocks = 0; blocks < 2; blocks++) {
            const char *said = with_file_limit(blocks, commands[i]);
            assert_contains(said, ": File too large\nstatus 3\n");
            assert_lacks(said, "draft");
            // A run that erred still says so in a result, if that fits.
            assert_string_equal(shell("find o -type f -o -name '.*' | grep -v result.json").out, "");
        }
}

static void a_suite_stops_at_a_full_disk_though_its_report_would_fit(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("") TOWER PICTURE);
    const char *said = with_file_limit(8, "rubble test a.lua --out o");
    assert_contains(said, "cannot write o/a/high/large.png: File too large\nstatus 3\n");
    assert_string_equal(shell("ls -A o").out, "");
}

/// Signals the command once `ready` holds. Its children hold its stderr, so `cat` outlives them all; `grep`
/// looks for them as soon as it has ended itself.
static const char *interrupt(const char *command, const char *ready, const char *signal_name) {
    return shell_expect(0,
                        "{ env --default-signal %s --out \"$PWD/o\" & pid=$!\n"
                        "for i in $(seq 3000); do %s && break; sleep 0.01; done\n"
                        "kill -%s $pid; wait $pid 2>/dev/null; echo \"status $?\"\n"
                        "grep -las -e \"$PWD/[o]\" /proc/[0-9]*/cmdline; } 2>&1 | timeout 60 cat",
                        command, ready, signal_name)
        .out;
}

#define HAS_CHILD "[ -n \"$(cat /proc/$pid/task/$pid/children)\" ]"

static void a_signal_is_reported_and_leaves_no_file_and_no_process(void **state) {
    (void)state;
    write_text("spins.lua", ONE_SECOND("") TOWER SPINS);
    write_text("a.lua", ONE_SECOND("") TOWER);
    const char *const cases[][2] = {
        {"rubble run spins.lua", HAS_CHILD},
        {"rubble test spins.lua", HAS_CHILD},
        {"rubble bake spins.lua --time 1", HAS_CHILD},
        {"rubble bench a.lua --preset low --runs 1000 --no-render", "[ -d o/.rubble-draft/.run ]"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *said = interrupt(cases[i][0], cases[i][1], i % 2 ? "TERM" : "INT");
        assert_contains(said, "stopped early: no results were written to ");
        const char *ending = i % 2 ? "rubble: terminated\nstatus 143\n" : "rubble: interrupted\nstatus 130\n";
        assert_contains(said, ending);
        assert_lacks(said, "/proc/");
        assert_string_equal(shell("ls -A o").out, "");
    }
}

static void a_suite_whose_reader_has_gone_says_that_it_wrote_nothing(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("") TOWER);
    shell_result run = shell("mkfifo gone; exec 3<>gone 4>gone 3<&-\n"
                             "env --default-signal=PIPE rubble test a.lua --no-render --out o --verbose >&4");
    assert_int_equal(run.status, 141);
    assert_contains(run.err, "no results were written to o");
    assert_string_equal(shell("ls -A o").out, "");
}

static void what_is_printed_to_a_closed_stream_goes_into_no_file(void **state) {
    (void)state;
    write_text("a.lua", ONE_SECOND("") TOWER "at(0.5, function() print('stray') end)");
    shell_expect(3, "rubble run a.lua --no-render --out o <&- >&-");
    assert_string_equal(shell("grep -rl stray o").out, "o/result.json\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_full_disk_is_status_3_with_its_cause_and_leaves_no_part_of_a_file),
        scratch_test(a_suite_stops_at_a_full_disk_though_its_report_would_fit),
        scratch_test(a_signal_is_reported_and_leaves_no_file_and_no_process),
        scratch_test(a_suite_whose_reader_has_gone_says_that_it_wrote_nothing),
        scratch_test(what_is_printed_to_a_closed_stream_goes_into_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
