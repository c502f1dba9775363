#include "tests/e2e/support.h"

#define WORKFLOW ".github/workflows/scenes.yml"

static void a_new_project_passes_and_notices_a_change(void **state) {
    (void)state;
    assert_contains(shell_expect(0, "rubble init \"it's new\" --source ../rubble").out, "cd 'it'\\''s new'");
    assert_true(exists("it's new/scenes/baselines/gate/high/blast.png"));
    assert_string_equal(shell_expect(0, "cd it* && ls -A scenes .rubble").out,
                        ".rubble:\nrubble.lua\n\nscenes:\nbaselines\ngate.lua\n");
    assert_contains(shell_expect(0, "cd it* && rubble test scenes").out, "1 passed");
    assert_contains(shell_expect(1, "cd it* && rubble test scenes --no-render --param radius=0.2").out,
                    "the lintel came down");
}

static void the_binary_for_ci_is_stripped_and_can_be_renewed(void **state) {
    (void)state;
    write_text("scenes/baselines/gate/kept", "");
    write_text(WORKFLOW, "run: install -D .rubble/rubble somewhere");
    assert_contains(shell_expect(0, "rubble init").out, "wrote .rubble/rubble  (");
    assert_contains(shell_expect(0, "nm \"$(command -v rubble)\" | grep ' main$'").out, "main");
    assert_string_equal(shell("nm .rubble/rubble").out, "");
    shell_expect(0, "test $(wc -c <.rubble/rubble) -lt $(wc -c <\"$(command -v rubble)\")");
    shell_expect(0, ".rubble/rubble run scenes/gate.lua --no-render");
}

static void the_starter_scene_has_budgets_that_can_fail(void **state) {
    (void)state;
    write_text("scenes/baselines/gate/kept", "");
    shell_expect(0, "rubble init --source ../rubble");
    assert_contains(read_text("scenes/gate.lua"), "max_ms =");
    const char *bench = "rubble bench scenes --preset high --runs 1 --no-render";
    shell_expect(0, "sed -i '/max_ms/d' scenes/gate.lua && %s", bench);
    assert_contains(shell_expect(1, "sed -i 's/block = 0.4/block = 0.15/' scenes/gate.lua && %s", bench).out,
                    "budget");
}

static void nothing_is_overwritten(void **state) {
    (void)state;
    static const char *const files[] = {"scenes/gate.lua", "scenes/baselines/gate/high/outcome.json",
                                        ".gitignore", ".rubble/rubble.lua", WORKFLOW};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) write_text(files[i], "mine");
    shell_result result = shell_expect(0, "ln -s nowhere .luarc.json && rubble init");
    assert_lacks(result.out, "wrote");
    assert_contains(result.out, "kept  .gitignore  (it should list out/)");
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        assert_string_equal(read_text(files[i]), "mine");
    assert_string_equal(shell_expect(0, "readlink .luarc.json").out, "nowhere\n");
    assert_false(exists("nowhere"));
}

static void a_scene_that_fails_gets_no_baselines(void **state) {
    (void)state;
    write_text(WORKFLOW, "mine");
    write_text("scenes/gate.lua", "scene { duration = 0.1 }\nexpect(false, 'no')");
    assert_contains(shell_expect(2, "rubble init").err, "scenes/gate.lua fails its checks");
    write_text("scenes/gate.lua", "scene { duratoin = 0.1 }");
    assert_contains(shell_expect(2, "rubble init").err, "scenes/gate.lua:1: scene: unknown field");
    assert_string_equal(shell_expect(0, "ls -A scenes").out, "gate.lua\n");
}

static void the_source_stays_text_in_the_workflow(void **state) {
    (void)state;
    write_text("scenes/baselines/gate/kept", "");
    shell_expect(0, "rubble init --source \"/a: it's #@REF@ @IMAGE@\" --ref @URL@");
    assert_contains(read_text(WORKFLOW), "RUBBLE_URL: '/a: it''s #@REF@ @IMAGE@'\n");
    assert_contains(read_text(WORKFLOW), "RUBBLE_REF: '@URL@'\n");
}

static void bad_input_writes_nothing(void **state) {
    (void)state;
    assert_contains(shell_expect(2, "rubble init new --source '${{ secrets.A }}'").err,
                    "--source must not hold");
    assert_contains(shell_expect(2, "rubble init new --source a --ref 'a\nb'").err, "--ref must not hold");
    assert_contains(shell_expect(2, "rubble init new --ref v1").err, "--ref needs --source");
    assert_contains(shell_expect(2, "rubble init ''").err, "needs a name");
    assert_false(exists("new") || exists("scenes"));
    write_text("file", "mine");
    assert_contains(shell_expect(2, "rubble init file").err, "file");
    assert_string_equal(read_text("file"), "mine");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_new_project_passes_and_notices_a_change),
        scratch_test(the_binary_for_ci_is_stripped_and_can_be_renewed),
        scratch_test(the_starter_scene_has_budgets_that_can_fail),
        scratch_test(nothing_is_overwritten),
        scratch_test(a_scene_that_fails_gets_no_baselines),
        scratch_test(the_source_stays_text_in_the_workflow),
        scratch_test(bad_input_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
