#include "bench/service/base64.h"

#include <string.h>

#include "tests/e2e/support.h"

static void the_examples_of_rfc_4648_go_both_ways(void **state) {
    (void)state;
    assert_true(base64_load(NULL));
    const char *const texts[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    for (size_t length = 0, size; length < sizeof texts / sizeof *texts; length++) {
        assert_string_equal(base64_encode(&scratch_memory, "foobar", length), texts[length]);
        const char *bytes = base64_decode(&scratch_memory, texts[length], &size);
        assert_non_null(bytes);
        assert_int_equal(size, length);
        assert_true(strlen(bytes) == length && strncmp(bytes, "foobar", length) == 0);
    }
}

static void line_breaks_are_passed_over_and_nothing_else_is(void **state) {
    (void)state;
    assert_true(base64_load(NULL));
    size_t size;
    assert_string_equal(base64_decode(&scratch_memory, "Zm9v\r\n YmFy\n", &size), "foobar");
    const char *const wrong[] = {"Zm9v-mFy", "Zm9v_mFy", "Zm9vYg", "Zm9vY", "Zg==Zg==", "Zm9v!"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        if (base64_decode(&scratch_memory, wrong[i], &size)) fail_msg("%s was taken", wrong[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_examples_of_rfc_4648_go_both_ways),
        scratch_test(line_breaks_are_passed_over_and_nothing_else_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
