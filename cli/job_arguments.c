#include "cli/job_arguments.h"

#include <string.h>

#include "bench/service/api/submission.h"
#include "cli/arguments.h"

static bool check_not_refused(const char *word, rbl_error *error) {
    static const struct {
        const char *option, *reason;
    } refused[] = {
        {"--against", "the server runs no program but its own"},
        {"--against-scenes", "the server's trends compare commits"},
        {"--server", "a job cannot send a job"},
        {"--help", "it would run nothing"},
    };
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        if (strcspn(word, "=") == strlen(refused[i].option) &&
            strncmp(word, refused[i].option, strlen(refused[i].option)) == 0)
            return rbl_fail(error, RBL_BAD_INPUT, "a job cannot have %s: %s", refused[i].option,
                            refused[i].reason);
    return true;
}

/// Any text is held to the rule for paths, so an option that is added later cannot be overlooked.
static bool check_values(pool *memory, const job_request *request, const option *table, const void *record,
                         rbl_error *error) {
    for (const option *each = table; each && each->name; each++) {
        const void *field = (const char *)record + each->offset;
        text_list values = {0};
        if (each->type == OPTION_TEXTS) values = *(const text_list *)field;
        if (each->type == OPTION_TEXT && *(const char *const *)field)
            list_add(memory, &values, *(const char *const *)field);
        list_each (value, &values)
            if (!submission_check_path(request, pool_format(memory, "--%s", each->name), *value, error))
                return false;
    }
    return true;
}

bool job_arguments_check(pool *memory, const job_request *request, rbl_error *error) {
    const command *const *chosen = commands;
    while (!text_same((*chosen)->name, job_command_names[request->command])) chosen++;
    text_list words = {0};
    list_each (word, &request->arguments) {
        if (!check_not_refused(*word, error)) return false;
        list_add(memory, &words, *word);
    }
    list_add(memory, &words, NULL);

    invocation call = {.memory = memory};
    if (!arguments_parse(*chosen, (char *const *)words.items, &call, error)) return false;
    list_each (operand, &call.operands)
        if (!submission_check_path(request, "a scene", *operand, error)) return false;
    return check_values(memory, request, (*chosen)->options, call.options, error) &&
           check_values(memory, request, scene_option_table, call.scene, error);
}
