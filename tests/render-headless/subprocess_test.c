#include "render-headless/loader/subprocess.h"

#include <string.h>

#include "tests/e2e/support.h"

static subprocess_answer ask_shell(const char *command, bool with_errors) {
    return subprocess_ask((const char *[]){"/bin/sh", "-c", command, NULL}, 0, with_errors);
}

static void a_program_gives_its_first_line_or_what_went_wrong(void **state) {
    (void)state;
    const char *talks = "echo warning >&2; echo answer; head -c 1000000 /dev/zero";
    subprocess_answer answer = ask_shell(talks, false);
    assert_true(answer.succeeded);
    assert_string_equal(answer.line, "answer");
    answer = ask_shell("echo warning >&2; exit 1", true);
    assert_false(answer.succeeded);
    assert_string_equal(answer.line, "warning");
    answer = subprocess_ask((const char *[]){"sh", NULL}, 0, true); // PATH is not searched.
    assert_false(answer.succeeded);
    assert_string_equal(answer.line, "No such file or directory");
}

static void a_child_does_not_inherit_blocked_signals(void **state) {
    (void)state;
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigprocmask(SIG_BLOCK, &blocked, &before);
    subprocess_answer answer = ask_shell("kill -ALRM $$", false);
    sigprocmask(SIG_SETMASK, &before, NULL);
    assert_false(answer.succeeded);
    assert_string_equal(answer.line, strsignal(SIGALRM));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_program_gives_its_first_line_or_what_went_wrong),
        scratch_test(a_child_does_not_inherit_blocked_signals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
