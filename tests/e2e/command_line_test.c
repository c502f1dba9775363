#include "tests/e2e/support.h"

#include <string.h>

#include "cli/arguments.h"
#include "cli/remote.h"

static void help_and_the_manual_name_every_command_and_option(void **state) {
    (void)state;
    const char *overview = shell_expect(0, "rubble --help").out;
    const char *manual = shell_expect(0, "cat \"$PROJECT/docs/reference/tools/commands.md\"").out;
    for (const command *const *each = commands; *each; each++) {
        assert_contains(overview, (*each)->summary);
        assert_contains(manual, pool_format(&scratch_memory, "rubble %s", (*each)->name));
        const char *help = shell_expect(0, "rubble %s --help", (*each)->name).out;
        const option *tables[] = {(*each)->options, (*each)->runs_scenes ? scene_option_table : NULL,
                                  (*each)->runs_remotely ? remote_option_table : NULL};
        for (int i = 0; i < 3; i++)
            for (const option *known = tables[i]; known && known->name; known++) {
                assert_contains(help, pool_format(&scratch_memory, "--%s", known->name));
                assert_contains(manual, pool_format(&scratch_memory, "--%s", known->name));
            }
    }
    assert_contains(shell_expect(0, "rubble --version").out, "rubble 0.");
}

static void bad_usage_is_status_2_and_says_what_was_meant(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"", "Usage"},
        {"tset", "did you mean 'test'?"},
        {"a.lua", "did you mean 'rubble run a.lua'?"},
        {"run", "run needs SCENE"},
        {"run a.lua b.lua", "'b.lua' is one too many"},
        {"run a.lua --presett low", "did you mean '--preset'?"},
        {"run a.lua -no-render", "did you mean '--no-render'?"},
        {"run a.lua --preset", "--preset needs a value"},
        {"run a.lua --out --no-render", "--out needs a value"},
        {"run a.lua --no-render=yes", "takes no value"},
        {"run a.lua --threads 0", "from 1 to 64, got '0'"},
        {"run a.lua --threads=2x", "got '2x'"},
        {"run a.lua --seed -1", "--seed must be a whole number"},
        {"run a.lua --seed 18446744073709551616", "--seed must be a whole number"},
        {"run a.lua --timeout nan", "--timeout must be a number"},
        {"run a.lua --size 640", "such as 640x360"},
        {"run a.lua --size 9000x10", "limit of 8192"},
        {"run a.lua --preset low,high", "only with --film"},
        {"run a.lua --film --no-render", "cannot go with"},
        {"run .", "is a folder"},
        {"test . --shard 0/2", "I from 1 to N"},
        {"test . --shard 3/2", "I from 1 to N"},
        {"test . --preset ../x", "names with commas"},
        {"test . -j0", "--jobs must be"},
        {"generate lua calls", "'calls' is one too many"},
        {"generate markdown", "use calls, fields"},
        {"generate markdown fields blast.raduis", "did you mean 'blast.radius'?"},
        {"generate markdown materials explode", "no figure 'explode'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        shell_result result = shell_expect(2, "rubble %s", cases[i][0]);
        assert_contains(result.err, cases[i][1]);
        assert_string_equal(result.out, "");
    }
    assert_false(exists("out"));
}

static void a_table_of_the_manual_has_the_rows_asked_for_and_no_empty_column(void **state) {
    (void)state;
    assert_string_equal(shell_expect(0, "rubble generate markdown fields tree.height 'sphere.rad*'").out,
                        "| Field | Type | Default | Meaning |\n|---|---|---|---|\n"
                        "| `height` | number | 5 | Metres to the top of the crown. From 0.5 to 200. |\n"
                        "| `radius` | number | required | Metres. |\n");
    assert_contains(shell_expect(0, "rubble generate markdown calls at").out,
                    "| Call | Meaning |\n|---|---|\n| `at(time, callback)` | ");
    assert_contains(shell_expect(0, "rubble generate markdown commands generate").out, "man\\|bash");

    const char *melting = shell_expect(0, "rubble generate markdown materials melting_point young").out;
    assert_contains(melting, "| `steel` | 1450 | 200e9 |\n");
    assert_null(strstr(melting, "wood"));
}

static void results_that_cannot_be_printed_are_status_3(void **state) {
    (void)state;
    shell_expect(3, "rubble --version >/dev/full");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(help_and_the_manual_name_every_command_and_option),
        scratch_test(bad_usage_is_status_2_and_says_what_was_meant),
        scratch_test(a_table_of_the_manual_has_the_rows_asked_for_and_no_empty_column),
        scratch_test(results_that_cannot_be_printed_are_status_3),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
