#include "render-headless/files/whole_file.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/e2e/support.h"

static void the_old_content_stays_until_the_commit(void **state) {
    (void)state;
    write_text("folder/a.txt", "old");
    whole_file file;
    assert_true(whole_file_open(&file, "folder/a.txt", NULL));
    fputs("new", file.stream);
    fflush(file.stream);
    assert_string_equal(read_text("folder/a.txt"), "old");
    assert_true(whole_file_commit(&file, NULL));
    assert_string_equal(read_text("folder/a.txt"), "new");
    assert_string_equal(shell("ls -A folder").out, "a.txt\n");
}

static void a_discarded_file_leaves_nothing(void **state) {
    (void)state;
    whole_file file;
    assert_true(whole_file_open(&file, "one/two/a.txt", NULL));
    fputs("half", file.stream);
    whole_file_discard(&file);
    assert_string_equal(shell_expect(0, "ls -A one/two").out, "");
}

static void a_failed_write_keeps_the_old_file(void **state) {
    (void)state;
    write_text("folder/a.txt", "old");
    whole_file file;
    assert_true(whole_file_open(&file, "folder/a.txt", NULL));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){10, usual.rlim_max});
    fputs("more than ten bytes", file.stream);
    rbl_error error;
    bool committed = whole_file_commit(&file, &error);
    setrlimit(RLIMIT_FSIZE, &usual);

    assert_false(committed);
    assert_contains(error.message, "folder/a.txt");
    assert_string_equal(read_text("folder/a.txt"), "old");
    assert_string_equal(shell("ls -A folder").out, "a.txt\n");
}

static void a_pipe_is_written_to_and_not_replaced(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    whole_file file;
    assert_true(whole_file_open(&file, pool_format(&scratch_memory, "/dev/fd/%d", ends[1]), NULL));
    fputs("through", file.stream);
    assert_true(whole_file_commit(&file, NULL));
    char received[16] = "";
    assert_int_equal(read(ends[0], received, sizeof received - 1), strlen("through"));
    close(ends[0]);
    close(ends[1]);
}

static void a_path_that_cannot_be_a_file_is_bad_input(void **state) {
    (void)state;
    write_text("folder/a.txt", "");
    for (const char *const *path = (const char *const[]){"folder", "folder/a.txt/b.txt", "", NULL}; *path;
         path++) {
        whole_file file;
        rbl_error error;
        assert_false(whole_file_open(&file, *path, &error));
        assert_int_equal(error.status, RBL_BAD_INPUT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_old_content_stays_until_the_commit),
        scratch_test(a_discarded_file_leaves_nothing),
        scratch_test(a_failed_write_keeps_the_old_file),
        scratch_test(a_pipe_is_written_to_and_not_replaced),
        scratch_test(a_path_that_cannot_be_a_file_is_bad_input),
    };
    return cmocka_run_group_tests_name("whole files", tests, NULL, NULL);
}
