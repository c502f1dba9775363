#include "tests/e2e/support.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "render-headless/files/whole_file.h"
#include "reports/io/files.h"

enum { SIGNAL_STATUS = 128 };

pool scratch_memory;

/// Holds the test's working folder, and beside it what the test should not see.
static const char *scratch;
static char project[PATH_MAX];
static LIST(cJSON *) documents;

int scratch_enter(void **state) {
    (void)state;
    if (!*project && !getcwd(project, sizeof project)) return -1;
    const char *temporary = getenv("TMPDIR");
    scratch = mkdtemp(pool_format(&scratch_memory, "%s/rubble-test-XXXXXX", temporary ? temporary : "/tmp"));
    if (!scratch) return -1;
    setenv("PROJECT", project, true);
    unsetenv("GITHUB_ACTIONS");
    const char *work = path_join(&scratch_memory, scratch, "work");
    return folder_make(&scratch_memory, work, NULL) ? chdir(work) : -1;
}

int scratch_leave(void **state) {
    (void)state;
    int status = chdir(project);
    folder_remove(scratch);
    list_each (document, &documents) cJSON_Delete(*document);
    memset(&documents, 0, sizeof documents);
    pool_free(&scratch_memory);
    return status;
}

shell_result shell(const char *format, ...) {
    char *command;
    va_list arguments;
    va_start(arguments, format);
    assert_true(vasprintf(&command, format, arguments) >= 0);
    va_end(arguments);

    const char *binary = getenv("RUBBLE");
    const char *folder =
        binary ? path_folder(&scratch_memory, binary) : path_join(&scratch_memory, project, "build");
    const char *out = path_join(&scratch_memory, scratch, "stdout"),
               *err = path_join(&scratch_memory, scratch, "stderr");
    int status =
        system(pool_format(&scratch_memory, "PATH=%s:$PATH; exec </dev/null >%s 2>%s\n%s",
                           text_for_shell(&scratch_memory, folder), text_for_shell(&scratch_memory, out),
                           text_for_shell(&scratch_memory, err), command));
    free(command);
    return (shell_result){WIFSIGNALED(status) ? SIGNAL_STATUS + WTERMSIG(status) : WEXITSTATUS(status),
                          read_text(out), read_text(err)};
}

shell_result shell_check(shell_result result, int status, const char *file, int line) {
    if (result.status != status) {
        fprintf(stderr, "exit status %d, expected %d\n--- stdout\n%s--- stderr\n%s", result.status, status,
                result.out, result.err);
        _fail(file, line);
    }
    return result;
}

void write_text(const char *path, const char *text) {
    whole_file file;
    rbl_error error;
    bool ok = whole_file_open(&file, path, &error);
    if (ok) fputs(text, file.stream);
    if (!ok || !whole_file_commit(&file, &error)) fail_msg("%s", error.message);
}

const char *read_text(const char *path) {
    file_content content = {0};
    rbl_error error;
    if (!file_read(&scratch_memory, path, &content, &error)) fail_msg("%s", error.message);
    return content.bytes;
}

bool exists(const char *path) { return access(path, F_OK) == 0; }

const cJSON *parse_json(const char *text) {
    cJSON *root = cJSON_ParseWithOpts(text, NULL, true);
    if (!root) fail_msg("not JSON: %.500s", text);
    list_add(&scratch_memory, &documents, root);
    return root;
}

const cJSON *read_json(const char *path) { return parse_json(read_text(path)); }

const cJSON *json_at(const cJSON *root, const char *path) {
    text_list steps = text_split(&scratch_memory, path, '.');
    list_each (step, &steps) {
        root = cJSON_IsArray(root) ? cJSON_GetArrayItem(root, (int)strtol(*step, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(root, *step);
        if (!root) fail_msg("the JSON has no '%s' of '%s'", *step, path);
    }
    return root;
}

const char *json_text_at(const cJSON *root, const char *path) {
    const cJSON *item = json_at(root, path);
    if (!cJSON_IsString(item)) fail_msg("'%s' is not a string", path);
    return cJSON_GetStringValue(item);
}

double json_number_at(const cJSON *root, const char *path) {
    const cJSON *item = json_at(root, path);
    if (!cJSON_IsNumber(item)) fail_msg("'%s' is not a number", path);
    return cJSON_GetNumberValue(item);
}

int json_count_at(const cJSON *root, const char *path) {
    const cJSON *item = json_at(root, path);
    if (!cJSON_IsArray(item)) fail_msg("'%s' is not a list", path);
    return cJSON_GetArraySize(item);
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line) {
    if ((strstr(text, part) != NULL) == wanted) return;
    fprintf(stderr, "expected %s \"%s\" in:\n%s\n", wanted ? "to find" : "no", part, text);
    _fail(file, line);
}
