/// Completion for bash, zsh and fish. What a value may be is read from the name that --help gives it.
#include <fnmatch.h>
#include <string.h>

#include "cli/arguments.h"
#include "cli/help/help.h"
#include "cli/remote.h"
#include "reports/statistics/verdicts.h"
#include "rubble/settings.h"

typedef enum {
    OFFER_NOTHING,
    OFFER_FOLDERS,
    OFFER_FILES,
    OFFER_WORDS,
    OFFER_WORD_LIST,
    OFFER_KEYS
} offer_kind;

typedef struct {
    offer_kind kind;
    const char *text; ///< The files' ending, or else the words with spaces between them.
} offer;

/// The first that matches a value's name decides.
static const struct {
    const char *pattern;
    offer offered;
} paths[] = {
    {"*.png", {OFFER_FILES, ".png"}},    {"*.json", {OFFER_FILES, ".json"}},
    {"*.csv*", {OFFER_FILES, ".csv"}},   {"SCENE", {OFFER_FILES, ".lua"}},
    {"PATH...", {OFFER_FILES, ".lua"}},  {"*DIR*", {OFFER_FOLDERS, ""}},
    {"*BASELINES", {OFFER_FOLDERS, ""}}, {"*FILE*", {OFFER_FILES, ""}},
    {"*MODEL*", {OFFER_FILES, ""}},      {"*RUBBLE", {OFFER_FILES, ""}},
    {"*PATH", {OFFER_FILES, ""}},
};

static offer offer_for_value(pool *memory, const char *name) {
    if (!text_is_set(name)) return (offer){OFFER_NOTHING, ""};
    if (strchr(name, '|')) {
        text_list words = text_split(memory, text_split(memory, name, ' ').items[0], '|');
        return (offer){OFFER_WORDS, text_join(memory, &words, " ")};
    }
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
        if (fnmatch(paths[i].pattern, name, 0) == 0) return paths[i].offered;
    return (offer){OFFER_NOTHING, ""};
}

static const char *join_names(pool *memory, const char *const *names) {
    text_list words = {0};
    for (; *names; names++) list_add(memory, &words, *names);
    return text_join(memory, &words, " ");
}

static offer offer_for_option(pool *memory, const option *chosen) {
    if (strcmp(chosen->name, "preset") == 0)
        return (offer){OFFER_WORD_LIST, join_names(memory, rbl_preset_names)};
    if (strcmp(chosen->name, "metric") == 0)
        return (offer){OFFER_WORDS, join_names(memory, verdict_metric_names)};
    if (!chosen->value || strncmp(chosen->value, "KEY=", strlen("KEY=")) != 0)
        return offer_for_value(memory, chosen->value);
    text_list keys = {0};
    for (const rbl_setting *each = rbl_setting_table; each->name; each++)
        list_add(memory, &keys, pool_format(memory, "%s=", each->name));
    return (offer){OFFER_KEYS, text_join(memory, &keys, " ")};
}

typedef LIST(option) option_list;

static void add_options(pool *memory, option_list *all, const option *table) {
    for (const option *each = table; each && each->name; each++) list_add(memory, all, *each);
}

static option_list options_of(pool *memory, const command *chosen) {
    option_list all = {0};
    add_options(memory, &all, chosen->options);
    if (chosen->runs_scenes) add_options(memory, &all, scene_option_table);
    if (chosen->runs_remotely) add_options(memory, &all, remote_option_table);
    list_add(memory, &all, (option){"help", .help = "list the options", .letter = 'h'});
    return all;
}

static const char *command_names(pool *memory) {
    text_list names = {0};
    for (const command *const *each = commands; *each; each++) list_add(memory, &names, (*each)->name);
    return text_join(memory, &names, " ");
}

/// `text` with a backslash before each of the `special` characters.
static const char *with_backslashes(pool *memory, const char *text, const char *special) {
    char *escaped = pool_take(memory, 2 * strlen(text) + 1);
    for (char *end = escaped; *text; *end++ = *text++)
        if (strchr(special, *text)) *end++ = '\\';
    return escaped;
}

static const char bash_functions[] =
    "# Completion of rubble for bash, from `rubble generate bash`.\n"
    "_rubble_nothing() { :; }\n"
    "_rubble_words() { mapfile -t COMPREPLY < <(compgen -W \"$1\" -- \"$word\"); }\n"
    "_rubble_keys() { compopt -o nospace 2>/dev/null; _rubble_words \"$1\"; }\n"
    "_rubble_word_list() {\n"
    "    local last=${word##*,}\n"
    "    mapfile -t COMPREPLY < <(compgen -P \"${word%\"$last\"}\" -W \"$1\" -- \"$last\")\n"
    "}\n"
    "_rubble_folders() {\n"
    "    compopt -o filenames 2>/dev/null\n"
    "    mapfile -t COMPREPLY < <(compgen -d -- \"$word\")\n"
    "}\n"
    "_rubble_files() {\n"
    "    compopt -o filenames 2>/dev/null\n"
    "    mapfile -t COMPREPLY < <(compgen -d -- \"$word\"; compgen -f -X \"!*$1\" -- \"$word\")\n"
    "}\n\n"
    "_rubble() {\n"
    "    local word=$2 before=$3\n"
    "    # Bash makes three words of --option=value.\n"
    "    [[ $word == = ]] && word=\n"
    "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    COMPREPLY=()\n";

static const char *bash_action(pool *memory, offer offered) {
    static const char *const functions[] = {
        [OFFER_NOTHING] = "nothing", [OFFER_FOLDERS] = "folders",     [OFFER_FILES] = "files",
        [OFFER_WORDS] = "words",     [OFFER_WORD_LIST] = "word_list", [OFFER_KEYS] = "keys",
    };
    return pool_format(memory, "_rubble_%s '%s'", functions[offered.kind], offered.text);
}

static void print_bash_command(pool *memory, FILE *stream, const command *chosen) {
    option_list all = options_of(memory, chosen);
    text_list spellings = {0};
    fprintf(stream, "    %s)\n        case $before:$word in\n", chosen->name);
    list_each (each, &all) {
        list_add(memory, &spellings, pool_format(memory, "--%s", each->name));
        if (!each->value) continue;
        const char *letter = each->letter ? pool_format(memory, "-%c:* | ", each->letter) : "";
        fprintf(stream, "        %s--%s:*) %s ;;\n", letter, each->name,
                bash_action(memory, offer_for_option(memory, each)));
    }
    fprintf(stream, "        *:-*) _rubble_words '%s' ;;\n", text_join(memory, &spellings, " "));
    fprintf(stream, "        *) %s ;;\n        esac ;;\n",
            bash_action(memory, offer_for_value(memory, chosen->operands)));
}

void help_print_bash_completion(pool *memory, FILE *stream) {
    const char *names = command_names(memory);
    fputs(bash_functions, stream);
    fprintf(stream, "    if ((COMP_CWORD == 1)); then _rubble_words '%s help --help --version'; return; fi\n",
            names);
    fprintf(stream, "    case ${COMP_WORDS[1]} in\n    help) _rubble_words '%s' ;;\n", names);
    for (const command *const *each = commands; *each; each++) print_bash_command(memory, stream, *each);
    fputs("    esac\n}\ncomplete -F _rubble rubble\n", stream);
}

static const char *zsh_action(pool *memory, offer offered) {
    switch (offered.kind) {
    case OFFER_FOLDERS: return "_files -/";
    case OFFER_FILES: return pool_format(memory, "_files -g \"*%s(-.)\"", offered.text);
    case OFFER_WORDS: return pool_format(memory, "(%s)", offered.text);
    case OFFER_WORD_LIST: return pool_format(memory, "_sequence compadd - %s", offered.text);
    case OFFER_KEYS: return pool_format(memory, "{compadd -Q -S \"\" -- %s}", offered.text);
    case OFFER_NOTHING: break;
    }
    return " ";
}

static void print_zsh_option(pool *memory, FILE *stream, const option *chosen) {
    const char *meaning = pool_format(memory, "[%s]", with_backslashes(memory, chosen->help, "\\[]:"));
    if (chosen->value)
        meaning = pool_format(memory, "%s:%s:%s", meaning, with_backslashes(memory, chosen->value, ":"),
                              zsh_action(memory, offer_for_option(memory, chosen)));
    bool repeats = chosen->type == OPTION_TEXTS || chosen->type == OPTION_NAMES;
    const char *spec = pool_format(memory, "%s--%s%s%s", repeats ? "*" : "", chosen->name,
                                   chosen->value ? "=" : "", meaning);
    fprintf(stream, " \\\n    %s", text_for_shell(memory, spec));
    if (!chosen->letter) return;
    spec = pool_format(memory, "-%c%s%s", chosen->letter, chosen->value ? "+" : "", meaning);
    fprintf(stream, " \\\n    %s", text_for_shell(memory, spec));
}

void help_print_zsh_completion(pool *memory, FILE *stream) {
    fputs("#compdef rubble\n# From `rubble generate zsh`.\nlocal -a subcommands=(\n", stream);
    for (const command *const *each = commands; *each; each++)
        fprintf(stream, "    %s\n",
                text_for_shell(memory, pool_format(memory, "%s:%s", (*each)->name, (*each)->summary)));
    fputs(")\nif ((CURRENT == 2)) || [[ $words[2] == help ]]; then\n"
          "    [[ $PREFIX == -* ]] && subcommands=('--help:List the commands' '--version:Give the version')\n"
          "    _describe command subcommands\n    return\nfi\n"
          "shift words\n((CURRENT--))\ncase $words[1] in\n",
          stream);
    for (const command *const *each = commands; *each; each++) {
        fprintf(stream, "%s) _arguments -S", (*each)->name);
        option_list all = options_of(memory, *each);
        list_each (chosen, &all) print_zsh_option(memory, stream, chosen);
        if ((*each)->max_operands)
            fprintf(stream, " \\\n    '*:%s:%s'", (*each)->operands,
                    zsh_action(memory, offer_for_value(memory, (*each)->operands)));
        fputs(" ;;\n", stream);
    }
    fputs("esac\n", stream);
}

static const char *fish_action(pool *memory, offer offered) {
    switch (offered.kind) {
    case OFFER_FOLDERS: return " -f -a '(__fish_complete_directories)'";
    case OFFER_FILES:
        return *offered.text ? pool_format(memory, " -f -k -a '(__fish_complete_suffix %s)'", offered.text)
                             : " -F";
    case OFFER_WORDS:
    case OFFER_KEYS: return pool_format(memory, " -f -a '%s'", offered.text);
    case OFFER_WORD_LIST:
        return pool_format(memory, " -f -a '(__fish_complete_list , \"string join \\\\n %s\")'",
                           offered.text);
    case OFFER_NOTHING: break;
    }
    return " -f";
}

static void print_fish_command(pool *memory, FILE *stream, const command *chosen) {
    fprintf(stream, "\ncomplete -c rubble -n '__fish_is_first_arg; or __rubble_is help' -a %s -d '%s'\n",
            chosen->name, with_backslashes(memory, chosen->summary, "\\'"));
    const char *start = pool_format(memory, "complete -c rubble -n '__rubble_is %s'", chosen->name);
    fprintf(stream, "%s%s\n", start, fish_action(memory, offer_for_value(memory, chosen->operands)));
    option_list all = options_of(memory, chosen);
    list_each (each, &all) {
        fprintf(stream, "%s -l %s", start, each->name);
        if (each->letter) fprintf(stream, " -s %c", each->letter);
        if (each->value) fprintf(stream, " -r%s", fish_action(memory, offer_for_option(memory, each)));
        fprintf(stream, " -d '%s'\n", with_backslashes(memory, each->help, "\\'"));
    }
}

void help_print_fish_completion(pool *memory, FILE *stream) {
    fputs("# Completion of rubble for fish, from `rubble generate fish`.\n"
          "function __rubble_is\n    set -l words (commandline -opc)\n    test \"$words[2]\" = "
          "$argv[1]\nend\n\n"
          "complete -c rubble -f\n"
          "complete -c rubble -n __fish_is_first_arg -l help -d 'List the commands'\n"
          "complete -c rubble -n __fish_is_first_arg -l version -d 'Give the version'\n",
          stream);
    for (const command *const *each = commands; *each; each++) print_fish_command(memory, stream, *each);
}
