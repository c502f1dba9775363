/// For tests of the binary: a scratch folder for each test, shell commands in it, and its files.
///
/// Whatever goes wrong fails the test. What is returned lives until the test ends.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cjson/cJSON.h>
#include <cmocka.h>

#include "reports/io/pool.h"

/// A test that runs with an empty scratch folder as its working folder.
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)
int scratch_enter(void **state);
int scratch_leave(void **state);

/// Freed when the test ends.
extern pool scratch_memory;

typedef struct {
    int status; ///< The exit status, or 128 plus the signal that ended it.
    const char *out, *err;
} shell_result;

/// Runs a shell command. `rubble` in it is the binary under test, and $PROJECT is the project's root.
__attribute__((format(printf, 1, 2))) shell_result shell(const char *format, ...);

/// The same, but any other exit status than `status` fails the test and shows the output.
#define shell_expect(status, ...) shell_check(shell(__VA_ARGS__), status, __FILE__, __LINE__)
shell_result shell_check(shell_result result, int status, const char *file, int line);

/// Makes the folders on the way too.
void write_text(const char *path, const char *text);
const char *read_text(const char *path);
bool exists(const char *path);

const cJSON *read_json(const char *path);
const cJSON *parse_json(const char *text);

/// What a path such as "entries.0.status" leads to. It must be there.
const cJSON *json_at(const cJSON *root, const char *path);
const char *json_text_at(const cJSON *root, const char *path);
double json_number_at(const cJSON *root, const char *path);
int json_count_at(const cJSON *root, const char *path);

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);
