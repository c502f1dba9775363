#include "tests/e2e/support.h"

#include "tests/e2e/scenes.h"

/// Seven entries, and a library.
static void write_suite(void) {
    write_text("s/a.lua", ONE_SECOND("presets = {'off', 'low', 'high'}") TOWER);
    write_text("s/a_library.lua", "return {}");
    shell_expect(0, "cp s/a.lua s/b.lua");
    write_text("s/c.lua", ONE_SECOND("") TOWER);
}

static const char *entry_names(const char *folder) {
    return shell_expect(0, "grep '\"folder\"' %s/suite.json", folder).out;
}

static void shards_are_even_and_merge_into_the_whole_suite(void **state) {
    (void)state;
    write_suite();
    shell_expect(0, "rubble test s --out whole; for i in 1 2 3; do rubble test s --shard $i/3; done; true");
    assert_int_equal(json_count_at(read_json("out/shard-1/suite.json"), "entries"), 3);
    assert_int_equal(json_count_at(read_json("out/shard-3/suite.json"), "entries"), 2);
    assert_contains(shell_expect(1, "rubble merge out/shard-3 out/shard-1 out/shard-2").out, "7 failed");
    assert_string_equal(entry_names("out/merged"), entry_names("whole"));
    shell_expect(0, "rm -r out/shard-* && rubble approve out/merged && rubble test s");
}

static void a_missing_doubled_or_foreign_shard_fails_the_merge(void **state) {
    (void)state;
    write_suite();
    shell_expect(0,
                 "rubble test s --update --shard 1/2 --out 1 && rubble test s --update --shard 2/2 --out 2");
    shell_expect(0, "rubble merge 1 2");
    assert_contains(shell_expect(1, "rubble merge 1").out, "shard 2/2 is missing");
    assert_string_equal(json_text_at(read_json("out/merged/suite.json"), "status"), "failed");
    assert_contains(read_text("out/merged/junit.xml"), "shard 2/2 is missing");
    assert_contains(shell_expect(1, "rubble merge 1 2 1").out, "shard 1/2 is given twice");
    assert_contains(shell_expect(1, "rubble test s --shard 2/3 --out 3 && rubble merge 1 3").out,
                    "one of 3 shards");
    assert_contains(
        shell_expect(1, "echo >>s/c.lua; rubble test s --shard 2/2 --out 3 && rubble merge 1 3").out,
        "different scenes");
    assert_contains(shell_expect(2, "rubble merge 1 s").err, "s/suite.json");
    assert_contains(shell_expect(2, "rubble merge 1 2 --out 1").err, "1 is an input");
}

static void presets_in_different_shards_must_still_agree(void **state) {
    (void)state;
    write_text("s/a.lua", ONE_SECOND("presets = {'off', 'high'}") TOWER ACTS_ON_DEBRIS);
    shell_expect(0, "for i in 1 2 3; do rubble test s --update --shard $i/3 || exit; done");
    assert_contains(shell_expect(1, "rubble merge out/shard-*").out, "the outcome under high differs");
}

static void the_gnu_parallel_recipe_gives_one_verdict(void **state) {
    (void)state;
    write_suite();
    // ":" is this machine, without ssh.
    const char *recipe = "PARALLEL_HOME=$PWD \"$PROJECT/docs/ci/gnu-parallel.sh\" : 3 'my scenes'";
    shell_expect(0, "mv s 'my scenes' && rubble test 'my scenes' --update");
    assert_contains(shell_expect(0, "%s", recipe).out, "7 passed");
    assert_contains(shell_expect(1, "%s --param damage=1", recipe).out, "7 failed");
    assert_string_equal(shell("ls out").out, "merged\ntest\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(shards_are_even_and_merge_into_the_whole_suite),
        scratch_test(a_missing_doubled_or_foreign_shard_fails_the_merge),
        scratch_test(presets_in_different_shards_must_still_agree),
        scratch_test(the_gnu_parallel_recipe_gives_one_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
