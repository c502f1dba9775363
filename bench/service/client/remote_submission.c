#include "bench/service/client/remote_submission.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "bench/service/base64.h"
#include "render-headless/loader/subprocess.h"
#include "reports/io/files.h"

enum { MIB = 1 << 20, MOST_TEXT_BYTES = 200, LARGEST_NAMED = 3 };

/// The first line of git's answer, cut to what the server takes. Empty without git, or outside a repository.
static char *ask_git(pool *memory, const char *arguments) {
    text_list words = text_split(memory, pool_format(memory, "/usr/bin/env git %s", arguments), ' ');
    list_add(memory, &words, NULL);
    subprocess_answer answer = subprocess_ask(words.items, 0, false);
    char *text = pool_copy(memory, answer.succeeded ? text_as_utf8(memory, answer.line) : "");
    size_t length = strnlen(text, MOST_TEXT_BYTES);
    while ((text[length] & 0xc0) == 0x80) length--;
    text[length] = '\0';
    return text;
}

/// The last step of the origin's address, which unlike the folder's name is the same in every clone.
static const char *find_project(pool *memory) {
    char *address = ask_git(memory, "config --get remote.origin.url");
    while (text_ends_with(address, "/")) address[strlen(address) - 1] = '\0';
    if (text_ends_with(address, ".git")) address[strlen(address) - strlen(".git")] = '\0';
    const char *name = address + strlen(address);
    while (name > address && !strchr("/:@", name[-1])) name--;
    return name;
}

static void describe_source(pool *memory, const remote_options *given, job_request *job) {
    job->project = given->project ? given->project : find_project(memory);
    job->branch = given->branch ? given->branch : ask_git(memory, "symbolic-ref --quiet --short HEAD");
    job->commit =
        given->commit ? given->commit : ask_git(memory, "describe --always --dirty --abbrev=64 --exclude=*");
    job->label = given->label || given->commit ? given->label
                                               : ask_git(memory, "log -1 --no-show-signature --format=%s");
}

static int compare_sizes(const void *first, const void *second) {
    const tree_path *a = first, *b = second;
    return (a->size < b->size) - (a->size > b->size);
}

static bool check_limits(pool *memory, const remote_tree *tree, service_limits limits, rbl_error *error) {
    size_t count = tree->files.count;
    if (count > limits.files)
        return rbl_fail(error, RBL_OVER_LIMIT, "the job needs %zu files, and the server's limit is %u", count,
                        limits.files);
    double mb = 0;
    list_each (file, &tree->files) mb += (double)file->size * 4 / 3 / MIB;
    if (mb <= limits.request_mb) return true;

    tree_path *sorted =
        memcpy(pool_take(memory, count * sizeof *sorted), tree->files.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_sizes);
    text_list largest = {0};
    for (size_t i = 0; i < count && i < LARGEST_NAMED; i++)
        list_add(memory, &largest,
                 pool_format(memory, "%s (%.1f MiB)", sorted[i].path, (double)sorted[i].size / MIB));
    return rbl_fail(
        error, RBL_OVER_LIMIT,
        "the job's files take %.1f MiB in base64, and the server's limit is %u MiB; the largest: %s", mb,
        limits.request_mb, text_join(memory, &largest, ", "));
}

/// JSON would change the bytes, and with them what the text names.
static bool check_utf8(pool *memory, const char *text, rbl_error *error) {
    return text_same(text, text_as_utf8(memory, text)) ||
           rbl_fail(error, RBL_BAD_INPUT, "'%s' is not UTF-8, so it cannot be sent to a server",
                    text_as_utf8(memory, text));
}

static bool add_file(pool *memory, const char *path, const char *name, submission *job, rbl_error *error) {
    pool scratch = {0};
    file_content content = {0};
    bool ok = check_utf8(&scratch, name, error) && file_read(&scratch, path, &content, error);
    const char *base64 = ok ? base64_encode(memory, content.bytes, content.size) : NULL;
    list_add(memory, &job->files, (submitted_file){name, .base64 = base64});
    pool_free(&scratch);
    return ok && (base64 || rbl_fail(error, RBL_FAULT, "out of memory for %s", path));
}

static bool add_tree(pool *memory, const remote_tree *tree, submission *job, rbl_error *error) {
    job->request.directory = remote_tree_name(tree, tree->here);
    list_each (folder, &tree->folders)
        if (*remote_tree_name(tree, folder->place))
            list_add(memory, &job->folders, remote_tree_name(tree, folder->place));
    list_each (file, &tree->files)
        if (!add_file(memory, file->path, remote_tree_name(tree, file->place), job, error)) return false;
    return true;
}

const char *remote_submission(pool *memory, const remote_def *def, const remote_tree *tree,
                              service_limits limits, rbl_error *error) {
    list_each (word, &def->arguments)
        if (!check_utf8(memory, *word, error)) return NULL;
    uint64_t key[2];
    if (getentropy(key, sizeof key) != 0) {
        rbl_fail(error, RBL_FAULT, "cannot get random numbers: %s", strerror(errno));
        return NULL;
    }
    pool scratch = {0};
    submission job = {.request = {def->command, .arguments = def->arguments},
                      .key = pool_format(&scratch, "%016" PRIx64 "%016" PRIx64, key[0], key[1]),
                      .terminal = def->terminal};
    describe_source(&scratch, def->remote, &job.request);
    bool ok = check_limits(&scratch, tree, limits, error) && base64_load(error) &&
              add_tree(&scratch, tree, &job, error);
    const char *body = ok ? json_as_line(memory, submission_json.fields, &job) : NULL;
    pool_free(&scratch);
    return body;
}
