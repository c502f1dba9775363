/// The man page, in the macros of man(7).
#include <stdlib.h>
#include <time.h>

#include "bench/process/machine.h"
#include "cli/arguments.h"
#include "cli/help/help.h"
#include "cli/remote.h"

enum { WRAP_COLUMN = 60 };

typedef struct {
    const char *term, *meaning;
} entry;

static const entry exit_statuses[] = {
    {"0", "All well."},
    {"1", "A check failed: an expectation, a baseline, a difference, a budget or a regression."},
    {"2", "Bad input: usage, a script error, a bad file, or something over a limit."},
    {"3", "Rubble's fault or the machine's: a crash, a full disk or a missing library."},
    {0},
};

static const entry variables[] = {
    {"RUBBLE_GL", "`osmesa` or `egl`: the one back end to try for pictures."},
    {"RUBBLE_TOKEN", "The token of `rubble serve`, and of the commands that are given --server."},
    {"NO_COLOR", "Turns colour off."},
    {"GITHUB_ACTIONS", "Makes a suite print its failures as annotations too."},
    {0},
};

static const entry files[] = {
    {"PREFIX/share/rubble/scenes", "Example scenes, with their baselines."},
    {"PREFIX/share/rubble/lua/rubble.lua", "Definitions of the scene language, for lua-language-server."},
    {"PREFIX/share/doc/rubble", "The manual. Start from docs/guide/README.md."},
    {0},
};

static const entry examples[] = {
    {"rubble init game", "Start a project in the folder game."},
    {"rubble run game/scenes/gate.lua --film", "Run its scene, and write screenshots and an animation."},
    {"rubble test game/scenes", "Check its scenes against their baselines."},
    {"rubble bench game/scenes --preset low,high", "Compare the frame times of two presets."},
    {0},
};

/// Prints text that roff takes literally, with `code` in bold, and leaves the line open.
static void print_text(FILE *stream, const char *text) {
    bool in_code = false;
    for (int column = 0; *text; text++, column++) {
        if (column == 0 && (*text == '.' || *text == '\'')) fputs("\\&", stream);
        if (*text == '\n' || (*text == ' ' && column > WRAP_COLUMN)) {
            fputs(*text == '\n' ? "\n.br\n" : "\n", stream);
            column = -1;
        } else if (*text == '`') {
            in_code = !in_code;
            fputs(in_code ? "\\fB" : "\\fR", stream);
        } else if (*text == '\\' || *text == '-') {
            fputs(*text == '-' ? "\\-" : "\\e", stream);
        } else {
            fputc(*text, stream);
        }
    }
}

static void print_line(FILE *stream, const char *text) {
    print_text(stream, text);
    fputc('\n', stream);
}

static void print_entry(FILE *stream, const char *term, const char *argument, const char *meaning) {
    fputs(".TP\n\\fB", stream);
    print_text(stream, term);
    if (argument) {
        fputs(" \\fI", stream);
        print_text(stream, argument);
    }
    fputs("\\fR\n", stream);
    print_line(stream, meaning);
}

static void print_section(FILE *stream, const char *heading, const entry *entries) {
    fprintf(stream, ".SH %s\n", heading);
    for (const entry *each = entries; each->term; each++)
        print_entry(stream, each->term, NULL, each->meaning);
}

static void print_options(pool *memory, FILE *stream, const option *table) {
    for (const option *each = table; each && each->name; each++) {
        const char *letter = each->letter ? pool_format(memory, "-%c, ", each->letter) : "";
        print_entry(stream, pool_format(memory, "%s--%s", letter, each->name), each->value, each->help);
    }
}

static void print_command(pool *memory, FILE *stream, const command *chosen) {
    fputs(".SS ", stream);
    print_line(stream, text_is_set(chosen->operands)
                           ? pool_format(memory, "rubble %s %s", chosen->name, chosen->operands)
                           : pool_format(memory, "rubble %s", chosen->name));
    print_line(stream, pool_format(memory, "%s.", chosen->summary));
    print_line(stream, chosen->details);
    if (chosen->runs_scenes) print_line(stream, "It takes the `SCENE OPTIONS`.");
    if (chosen->runs_remotely) print_line(stream, "With the `SERVER OPTIONS`, it runs on a server.");
    print_options(memory, stream, chosen->options);
}

/// A reproducible build gives its date in SOURCE_DATE_EPOCH.
static void print_title(FILE *stream) {
    const char *epoch = getenv("SOURCE_DATE_EPOCH");
    time_t when = text_is_set(epoch) ? strtoll(epoch, NULL, 10) : time(NULL);
    struct tm day = {0};
    gmtime_r(&when, &day);
    char date[sizeof "2000-01-01"] = "";
    strftime(date, sizeof date, "%F", &day);
    fprintf(stream, ".TH RUBBLE 1 %s \"Rubble " RBL_VERSION "\" \"User Commands\"\n.nh\n.ad l\n", date);
}

void help_print_man_page(pool *memory, FILE *stream) {
    print_title(stream);
    fputs(".SH NAME\nrubble \\- headless " HELP_PURPOSE "\n"
          ".SH SYNOPSIS\n\\fBrubble\\fR \\fICOMMAND\\fR [\\fIOPERAND\\fR]... [\\fIOPTION\\fR]...\n"
          ".SH DESCRIPTION\n",
          stream);
    print_line(stream,
               "A Lua scene builds objects, and schedules hits and blasts. Rubble breaks them, with the "
               "same bits on every run, and draws screenshots without a window or a GPU. Results go to "
               "stdout, and messages to stderr. `rubble COMMAND --help` lists a command's options, and "
               "`rubble --version` gives the version.");
    for (const command *const *each = commands; *each; each++)
        print_entry(stream, (*each)->name, NULL, (*each)->summary);
    fputs(".SH COMMANDS\n", stream);
    for (const command *const *each = commands; *each; each++) print_command(memory, stream, *each);
    fputs(".SH SCENE OPTIONS\n", stream);
    print_options(memory, stream, scene_option_table);
    fputs(".SH SERVER OPTIONS\n", stream);
    print_options(memory, stream, remote_option_table);
    print_section(stream, "EXIT STATUS", exit_statuses);
    print_section(stream, "ENVIRONMENT", variables);
    print_section(stream, "FILES", files);
    print_section(stream, "EXAMPLES", examples);
}
