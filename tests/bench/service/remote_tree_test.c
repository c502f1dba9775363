#include "bench/service/client/remote_tree.h"

#include "tests/e2e/support.h"

static void each_file_and_folder_is_there_once_however_it_was_spelt(void **state) {
    (void)state;
    shell_expect(0, "mkdir a b && touch a/x b/y z");
    remote_tree tree;
    assert_true(remote_tree_start(&tree, &scratch_memory, NULL));
    const char *const paths[] = {"z", "b/y", "a/x", "./a//x", "b/../a/x", "b", "z", "gone"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) remote_tree_add(&tree, paths[i]);
    remote_tree_finish(&tree);

    text_list names = {0};
    list_each (file, &tree.files) list_add(&scratch_memory, &names, remote_tree_name(&tree, file->place));
    list_each (folder, &tree.folders)
        list_add(&scratch_memory, &names, remote_tree_name(&tree, folder->place));
    assert_string_equal(text_join(&scratch_memory, &names, " "), "a/x b/y z b");
    assert_true(remote_tree_has(&tree, "b/y"));
    assert_false(remote_tree_has(&tree, "b"));
    assert_false(remote_tree_has(&tree, "gone"));
}

int main(void) {
    const struct CMUnitTest tests[] = {scratch_test(each_file_and_folder_is_there_once_however_it_was_spelt)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
