#include "bench/tools/project.h"
#include "cli/help/help.h"

typedef enum { MAN, BASH, ZSH, FISH, LUA, MARKDOWN } product;
static const char *const product_names[] = {"man", "bash", "zsh", "fish", "lua", "markdown", NULL};

static bool print_product(const invocation *call, rbl_error *error) {
    int chosen = rbl_choose(product_names, "kind of file", call->operands.items[0], error);
    text_list rest = {call->operands.items + 1, call->operands.count - 1, 0};
    if (chosen >= 0 && chosen != MARKDOWN && rest.count)
        return rbl_fail(error, RBL_BAD_INPUT, "only markdown takes a table, so '%.200s' is one too many",
                        rest.items[0]);
    switch (chosen) {
    case MAN: help_print_man_page(call->memory, stdout); return true;
    case BASH: help_print_bash_completion(call->memory, stdout); return true;
    case ZSH: help_print_zsh_completion(call->memory, stdout); return true;
    case FISH: help_print_fish_completion(call->memory, stdout); return true;
    case LUA: return project_print_definitions(stdout, error);
    case MARKDOWN: return help_print_markdown(call->memory, stdout, &rest, error);
    default: return false;
    }
}

static exit_status generate(const invocation *call) {
    rbl_error error;
    return print_product(call, &error) ? EXIT_ALL_WELL : command_fail(&error);
}

const command generate_command = {
    .name = "generate",
    .operands = "man|bash|zsh|fish|lua|markdown [TABLE]",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Print the man page, completion, editor definitions or a table of the manual",
    .details = "`lua` is the scene language as LuaCATS, which lua-language-server reads. `make install` puts "
               "the first five where they are looked for, and `rubble init` gives a project its own `lua`.\n"
               "A TABLE is calls, fields, events, settings, presets, commands or options, and then globs for "
               "its rows, as in `fields 'blast.*'`. Or it is materials, and then the fields to show.",
    .run = generate,
};
