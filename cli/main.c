#include <errno.h>
#include <string.h>

#include "bench/process/machine.h"
#include "cli/arguments.h"
#include "cli/help/help.h"
#include "cli/output/terminal.h"
#include "cli/process.h"
#include "render-headless/files/inputs.h"
#include "reports/io/files.h"
#include "reports/io/json.h"

static const command *find_command(pool *memory, const char *name, rbl_error *error) {
    rbl_suggestion suggestion = {.typed = name};
    for (const command *const *each = commands; *each; each++) {
        if (strcmp((*each)->name, name) == 0) return *each;
        rbl_suggestion_offer(&suggestion, (*each)->name);
    }
    rbl_suggestion_offer(&suggestion, "--help");
    rbl_suggestion_offer(&suggestion, "--version");
    if (text_ends_with(name, ".lua")) suggestion.nearest = pool_format(memory, "rubble run %s", name);
    rbl_fail_unknown(error, *name == '-' ? "option" : "command", &suggestion);
    return NULL;
}

static exit_status fail_usage(const rbl_error *error, const command *chosen) {
    command_fail(error);
    if (chosen)
        fprintf(stderr, "See `rubble %s --help`.\n", chosen->name);
    else
        fputs("See `rubble --help`.\n", stderr);
    return EXIT_BAD_INPUT;
}

/// Every file that the command line names is an input, but for the one that --out names.
static void add_inputs(const invocation *call) {
    list_each (operand, &call->operands)
        if (path_is_file(*operand)) inputs_add(*operand);
    list_each (given, &call->given)
        if (given->value && strcmp(given->option->name, "out") != 0 && path_is_file(given->value))
            inputs_add(given->value);
}

static exit_status obey(pool *memory, char *const *words) {
    if (!*words) {
        help_print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(*words, "--version") == 0) {
        puts("rubble " RBL_VERSION);
        return EXIT_ALL_WELL;
    }
    bool asks_help = strcmp(*words, "help") == 0 || arguments_ask_for_help((char *[]){*words, NULL});
    if (asks_help && !*++words) {
        help_print_overview(stdout);
        return EXIT_ALL_WELL;
    }

    rbl_error error;
    const command *chosen = find_command(memory, *words++, &error);
    if (!chosen) return fail_usage(&error, NULL);
    if (asks_help || arguments_ask_for_help(words)) {
        help_print_command(stdout, chosen);
        return EXIT_ALL_WELL;
    }
    invocation call = {.memory = memory};
    if (!arguments_parse(chosen, words, &call, &error)) return fail_usage(&error, chosen);
    if (!inputs_begin(&error)) return command_fail(&error);
    add_inputs(&call);
    return chosen->run(&call);
}

int main(int count, char **words) {
    process_prepare();
    json_prepare();
    pool memory = {0};
    exit_status status = obey(&memory, words + (count > 0));
    pool_free(&memory);
    int cause = process_flush_results();
    if (cause && cause != EPIPE) {
        rbl_error error;
        rbl_fail(&error, RBL_FAULT, "cannot write the results: %s", strerror(cause));
        status = command_fail(&error);
    }
    return (int)status;
}
