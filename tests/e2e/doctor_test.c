#include "tests/e2e/support.h"

/// The loader takes a file in LD_LIBRARY_PATH before the system's, even if it is no library.
#define WITH_DAMAGED(files) "for file in " files "; do seq 99 >$file; done; LD_LIBRARY_PATH=$PWD "

static void it_names_the_back_end_that_draws(void **state) {
    (void)state;
    shell_result result = shell_expect(0, "RUBBLE_GL=egl rubble doctor");
    assert_contains(result.out, "Pictures are drawn with EGL, Mesa");
    assert_contains(result.out, "/libassimp.so");
    assert_lacks(result.out, "apt install libegl1");
    assert_contains(shell_expect(2, "RUBBLE_GL=vulkan rubble doctor").err, "RUBBLE_GL must be osmesa or egl");
    assert_contains(shell_expect(2, "rubble doctor gl").err, "doctor takes no operand, got 'gl'");
}

static void without_a_back_end_it_says_what_to_install(void **state) {
    (void)state;
    shell_result result =
        shell_expect(3, WITH_DAMAGED("libOSMesa.so.8 libOSMesa.so.6 libEGL.so.1") "rubble doctor");
    assert_contains(result.out, "invalid ELF header");
    assert_contains(result.out, "apt install libosmesa6\nor\n  sudo apt install libegl1 ");
}

static void another_library_does_not_change_the_status(void **state) {
    (void)state;
    shell_result result =
        shell_expect(0, WITH_DAMAGED("libOSMesa.so.8 libOSMesa.so.6 libsqlite3.so.0") "rubble doctor");
    assert_contains(result.out, "Pictures are drawn with EGL");
    assert_contains(result.out, "apt install libsqlite3-0");
}

/// What a library with another soname lays out in memory may not be what our headers say.
static void assimp_is_loaded_only_by_the_soname_that_it_was_built_with(void **state) {
    (void)state;
    write_text("a.lua", "model { file = 'a.obj' }");
    write_text("a.obj", "v 0 0 0\n");
    shell_expect(0, "ln -s $(rubble doctor | grep -o '/.*libassimp.*') libassimp.so");
    const char *damage = WITH_DAMAGED("$(basename $(readlink libassimp.so))");
    assert_contains(shell_expect(0, "%s rubble doctor", damage).out, "apt install libassimp");
    shell_result run = shell_expect(3, "%s rubble run a.lua --no-render", damage);
    assert_contains(run.err, "cannot load Assimp (install libassimp");
    assert_contains(run.err, "invalid ELF header");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(it_names_the_back_end_that_draws),
        scratch_test(without_a_back_end_it_says_what_to_install),
        scratch_test(another_library_does_not_change_the_status),
        scratch_test(assimp_is_loaded_only_by_the_soname_that_it_was_built_with),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
