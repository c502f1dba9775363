#include "bench/service/api/submission.h"

#include <limits.h>
#include <string.h>

#include "bench/service/base64.h"
#include "lua/sandbox/confinement.h"
#include "reports/io/files.h"

enum {
    LONGEST_LABEL = 200,
    LONGEST_PATH = 1024,
    MOST_ARGUMENT_BYTES = 100000,
    MOST_COLUMNS = 1000,
    /// A value takes many times more memory parsed than as text, so the size of a body does not bound that.
    MOST_VALUES = 10 * SUBMISSION_MOST_FILES,
};

static const json_field file_fields[] = {
    JSON_FIELD(submitted_file, path, &json_text),
    JSON_OPTIONAL(submitted_file, text, &json_text),
    JSON_OPTIONAL(submitted_file, base64, &json_text),
    {0},
};
static const json_type file_json = JSON_RECORD_OF(submitted_file, file_fields);

static const json_field terminal_fields[] = {
    JSON_OPTIONAL(job_terminal, columns, &json_count),
    JSON_OPTIONAL(job_terminal, color, &json_bool),
    JSON_OPTIONAL(job_terminal, github_actions, &json_bool),
    {0},
};
static const json_type terminal_json = JSON_RECORD_OF(job_terminal, terminal_fields);

#define REQUEST(member, type, optional) \
    { #member, offsetof(submission, request.member), type, optional }

static const json_field submission_fields[] = {
    REQUEST(command, JSON_CHOICE_OF(job_command_names), false),
    REQUEST(arguments, &json_texts, false),
    REQUEST(directory, &json_text, true),
    REQUEST(project, &json_text, true),
    REQUEST(branch, &json_text, true),
    REQUEST(commit, &json_text, true),
    REQUEST(label, &json_text, true),
    JSON_OPTIONAL(submission, files, JSON_LIST_OF(&file_json)),
    JSON_OPTIONAL(submission, folders, &json_texts),
    JSON_OPTIONAL(submission, key, &json_text),
    JSON_OPTIONAL(submission, terminal, &terminal_json),
    {0},
};
const json_type submission_json = JSON_RECORD_OF(submission, submission_fields);

/// Refuses what cJSON would cut short in silence, or fill the memory with.
static bool check_text(const char *body, size_t size, rbl_error *error) {
    if (strlen(body) < size)
        return rbl_fail(error, RBL_BAD_INPUT, "the body must be JSON in UTF-8, and it holds a NUL");
    size_t values = 0;
    bool is_in_string = false;
    for (const char *at = body; (at = strpbrk(at, is_in_string ? "\"\\" : "\",[{")); at++) {
        if (*at == '"')
            is_in_string = !is_in_string;
        else if (!is_in_string && ++values > MOST_VALUES)
            return rbl_fail(error, RBL_OVER_LIMIT, "the body is over the limit of %d JSON values",
                            MOST_VALUES);
        else if (strncmp(at, "\\u0000", strlen("\\u0000")) == 0)
            return rbl_fail(error, RBL_BAD_INPUT, "a string holds \\u0000; send such a file as base64");
        else if (is_in_string && at[1])
            at++;
    }
    return true;
}

static bool check_field_names(const cJSON *value, const json_type *type, rbl_error *error) {
    for (const cJSON *member = value->child; member; member = member->next) {
        const json_type *inner = type->item;
        if (type->kind == JSON_RECORD && member->string) {
            rbl_suggestion suggestion = {.typed = member->string};
            for (const json_field *field = type->fields; field->name; field++) {
                if (strcmp(field->name, member->string) == 0) inner = field->type;
                rbl_suggestion_offer(&suggestion, field->name);
            }
            if (!inner) return rbl_fail_unknown(error, "field", &suggestion);
        }
        if (inner && !check_field_names(member, inner, error)) return false;
    }
    return true;
}

static bool parse(pool *memory, const char *body, submission *self, rbl_error *error) {
    const char *end = body;
    cJSON *root = cJSON_ParseWithOpts(body, &end, true);
    if (!root) return rbl_fail(error, RBL_BAD_INPUT, "the body is not valid JSON, at byte %td", end - body);
    bool ok = cJSON_IsObject(root) ? check_field_names(root, &submission_json, error) &&
                                         json_read_object(memory, root, submission_fields, self, error)
                                   : rbl_fail(error, RBL_BAD_INPUT, "the body must be a JSON object");
    cJSON_Delete(root);
    return ok;
}

static bool check_name(pool *memory, const char *what, const char *path, rbl_error *error) {
    if (!path_stays_below(path))
        return rbl_fail(error, RBL_BAD_INPUT,
                        "%s must be a relative path with no empty, . or .. step, got '%.200s'", what, path);
    if (strcmp(text_as_utf8(memory, path), path) != 0)
        return rbl_fail(error, RBL_BAD_INPUT, "%s must be UTF-8, got '%.200s'", what, path);
    bool fits = strlen(path) <= LONGEST_PATH;
    for (const char *step = path; fits && step; step = strchr(step + 1, '/'))
        fits = strcspn(step + (*step == '/'), "/") <= NAME_MAX;
    return fits || rbl_fail(error, RBL_OVER_LIMIT, "%s is over the limit of %d bytes, or %d a step: '%.200s'",
                            what, LONGEST_PATH, NAME_MAX, path);
}

/// With a slash after each, a file sorts right before all that would lie below it.
static bool check_no_clash(pool *memory, const submission *self, rbl_error *error) {
    text_list all = {0};
    list_each (file, &self->files) list_add(memory, &all, pool_format(memory, "%s/", file->path));
    list_each (folder, &self->folders) list_add(memory, &all, pool_format(memory, "%s/.", *folder));
    list_add(memory, &all, pool_format(memory, "%s/.", self->request.directory));
    text_list_sort(&all);
    for (size_t i = 1; i < all.count; i++) {
        const char *first = all.items[i - 1], *second = all.items[i];
        size_t length = strlen(first);
        if (first[length - 1] == '/' && strncmp(first, second, length) == 0)
            return rbl_fail(error, RBL_BAD_INPUT, "files has '%.*s' %s", (int)length - 1, first,
                            second[length] ? "as a file, and it must also be a folder" : "twice");
    }
    return true;
}

static bool decode(pool *memory, const char *what, submitted_file *file, rbl_error *error) {
    if (file->text && file->base64)
        return rbl_fail(error, RBL_BAD_INPUT, "%s has both text and base64", what);
    if (!file->base64) {
        file->bytes = file->text ? file->text : "";
        file->size = strlen(file->bytes);
        return true;
    }
    file->bytes = base64_decode(memory, file->base64, &file->size);
    return file->bytes || rbl_fail(error, RBL_BAD_INPUT, "%s.base64 is not valid base64", what);
}

static bool read_tree(pool *memory, submission *self, rbl_error *error) {
    if (self->files.count + self->folders.count > SUBMISSION_MOST_FILES)
        return rbl_fail(error, RBL_OVER_LIMIT, "the job is over the limit of %d files",
                        SUBMISSION_MOST_FILES);
    job_request *request = &self->request;
    if (text_same(request->directory, ".")) request->directory = "";
    if (*request->directory && !check_name(memory, "directory", request->directory, error)) return false;
    list_each (folder, &self->folders)
        if (!check_name(memory, pool_format(memory, "folders[%td]", folder - self->folders.items), *folder,
                        error))
            return false;
    list_each (file, &self->files) {
        const char *what = pool_format(memory, "files[%td]", file - self->files.items);
        if (!check_name(memory, pool_format(memory, "%s.path", what), file->path, error) ||
            !decode(memory, what, file, error))
            return false;
    }
    return check_no_clash(memory, self, error);
}

static bool check_sizes(const submission *self, rbl_error *error) {
    const job_request *request = &self->request;
    const struct {
        const char *name, *text;
    } labels[] = {{"project", request->project},
                  {"branch", request->branch},
                  {"commit", request->commit},
                  {"label", request->label},
                  {"key", self->key}};
    for (size_t i = 0; i < sizeof labels / sizeof *labels; i++)
        if (labels[i].text && strlen(labels[i].text) > LONGEST_LABEL)
            return rbl_fail(error, RBL_BAD_INPUT, "%s must have at most %d bytes", labels[i].name,
                            LONGEST_LABEL);
    if (self->terminal.columns > MOST_COLUMNS)
        return rbl_fail(error, RBL_BAD_INPUT, "terminal.columns must be at most %d", MOST_COLUMNS);
    size_t bytes = 0;
    list_each (word, &request->arguments) bytes += strlen(*word) + 1;
    return bytes <= MOST_ARGUMENT_BYTES ||
           rbl_fail(error, RBL_OVER_LIMIT, "the arguments are over the limit of %d bytes",
                    MOST_ARGUMENT_BYTES);
}

bool submission_read(pool *memory, const char *body, size_t size, submission *self, rbl_error *error) {
    *self = (submission){.request.directory = ""};
    if (!check_text(body, size, error) || !parse(memory, body, self, error)) return false;
    if (!text_is_set(self->key)) self->key = NULL;
    return check_sizes(self, error) && read_tree(memory, self, error);
}

bool submission_check_path(const job_request *request, const char *what, const char *path, rbl_error *error) {
    return path_stays_within(request->directory, path) ||
           rbl_fail(error, RBL_BAD_INPUT,
                    "%s must be a relative path that stays within the job's files, got '%.200s'", what, path);
}
