#include "tests/e2e/support.h"

#include "reports/io/files.h"

static void only_plain_relative_paths_stay_below(void **state) {
    (void)state;
    const char *const below[] = {"a", "a/b.png", "..a", "a/...", NULL};
    const char *const others[] = {"", "/a", "..", "../a", "a/../..", "a/", "a//b", ".", NULL};
    for (const char *const *path = below; *path; path++) assert_true(path_stays_below(*path));
    for (const char *const *path = others; *path; path++) assert_false(path_stays_below(*path));
}

static void a_link_does_not_count_as_below(void **state) {
    (void)state;
    shell_expect(0, "mkdir -p in/real other && touch in/real/a other/a && ln -s ../other in/link && ln -s "
                    "../other/a in/a");
    assert_true(path_really_below(&scratch_memory, "in", "real/a"));
    assert_false(path_really_below(&scratch_memory, "in", "link/a"));
    assert_false(path_really_below(&scratch_memory, "in", "a"));
}

static void a_listing_is_sorted_skips_hidden_names_and_survives_a_loop(void **state) {
    (void)state;
    shell_expect(0, "mkdir -p .top/b .top/.git && cd .top && touch z b/c a .hidden .git/x && ln -s .. b/up");
    text_list files;
    assert_true(folder_list(&scratch_memory, ".top", &files, NULL));
    assert_string_equal(text_join(&scratch_memory, &files, " "), "a b/c z");
}

static void removing_a_file_takes_only_the_folders_that_it_empties(void **state) {
    (void)state;
    shell_expect(0, "mkdir -p top/a/b/c && touch top/a/kept top/a/b/c/gone");
    assert_true(file_remove_below(&scratch_memory, "top", "a/b/c/gone", NULL));
    assert_false(exists("top/a/b"));
    assert_true(file_remove_below(&scratch_memory, "top", "a/kept", NULL));
    assert_true(exists("top") && !exists("top/a"));
}

static void a_word_for_the_shell_comes_back_as_it_was(void **state) {
    (void)state;
    const char *word = "it's $HOME `id` \"*\" \\ ;\n";
    assert_string_equal(shell_expect(0, "printf %%s %s", text_for_shell(&scratch_memory, word)).out, word);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(only_plain_relative_paths_stay_below),
        scratch_test(a_link_does_not_count_as_below),
        scratch_test(a_listing_is_sorted_skips_hidden_names_and_survives_a_loop),
        scratch_test(removing_a_file_takes_only_the_folders_that_it_empties),
        scratch_test(a_word_for_the_shell_comes_back_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
