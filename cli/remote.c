#include "cli/remote.h"

#include <stdlib.h>
#include <string.h>

#include "cli/output/progress.h"
#include "cli/output/terminal.h"
#include "cli/process.h"
#include "reports/io/files.h"

enum { MOST_COLUMNS = 1000 };

#define AT(member) offsetof(remote_options, member)

const option remote_option_table[] = {
    {"server", "URL", "run on this `rubble serve`, and fetch the results", OPTION_TEXT, .offset = AT(server)},
    {"token-file", "FILE", "holds the server's token (default: the variable RUBBLE_TOKEN)", OPTION_TEXT,
     .offset = AT(token_file)},
    {"upload", "PATH", "also send this file or folder; may be repeated", OPTION_TEXTS, .offset = AT(uploads)},
    {"retry-for", "SECONDS",
     "wait this long for a server that is busy or has gone away (default " QUOTE(DEFAULT_RETRY_S) ")",
     OPTION_NUMBER, AT(retry_s), .min = 0, .max = 1e7},
    {"project", "NAME", "whose history a benchmark adds to (default: the name of git's origin)", OPTION_TEXT,
     .offset = AT(project)},
    {"branch", "NAME", "each has a history of its own (default: git's)", OPTION_TEXT, .offset = AT(branch)},
    {"commit", "ID", "that the job is of (default: git's)", OPTION_TEXT, .offset = AT(commit)},
    {"label", "TEXT", "shown with the job (default: the subject of git's commit)", OPTION_TEXT,
     .offset = AT(label)},
    {0},
};

static bool is_for_client(const option *given) {
    for (const option *own = remote_option_table; own->name; own++)
        if (own == given) return true;
    return false;
}

bool remote_check_options(const invocation *call, rbl_error *error) {
    list_each (each, &call->given)
        if (!call->remote->server && is_for_client(each->option))
            return rbl_fail(error, RBL_BAD_INPUT, "--%s needs --server", each->option->name);
    return true;
}

/// An absolute path that leads out of the working folder, and what the server is told in its place.
typedef struct {
    const char *typed, *sent;
} respelling;

typedef struct {
    pool *memory;
    LIST(respelling) respelt;
    const char *waiting[2]; ///< The unfinished lines of stdout and stderr.
} relay;

static const char *as_relative(relay *self, const char *path) {
    const char *sent = remote_relative_path(self->memory, path);
    if (*path == '/' && strncmp(sent, "../", strlen("../")) == 0 && !text_ends_with(sent, ".."))
        list_add(self->memory, &self->respelt, (respelling){path_tidy(self->memory, path), sent});
    return sent;
}

static text_list all_as_relative(relay *self, const text_list *paths) {
    text_list sent = {0};
    list_each (path, paths) list_add(self->memory, &sent, as_relative(self, *path));
    return sent;
}

/// The length of the code that sets a colour, if one starts here. A server may send no other control code.
static size_t color_code_at(const char *text) {
    if (strncmp(text, "\033[", 2) != 0) return 0;
    size_t length = 2 + strspn(text + 2, "0123456789;");
    return text[length] == 'm' ? length + 1 : 0;
}

static const respelling *respelling_at(const relay *self, const char *text) {
    list_each (each, &self->respelt)
        if (strncmp(text, each->sent, strlen(each->sent)) == 0) return each;
    return NULL;
}

static void print_text(const relay *self, FILE *stream, const char *text) {
    if (*text) progress_wipe();
    while (*text) {
        const respelling *path = respelling_at(self, text);
        size_t code = color_code_at(text), length = path   ? strlen(path->sent)
                                                    : code ? code
                                                           : 1 + strcspn(text + 1, "\033.");
        if (path)
            terminal_print(stream, STYLE_PLAIN, "%s", path->typed);
        else if (code)
            fwrite(text, 1, code, stream);
        else
            terminal_print(stream, STYLE_PLAIN, "%.*s", (int)length, text);
        text += length;
    }
    process_flush_results();
}

/// A piece may end anywhere. Part of a line waits for the rest, or the progress bar would wipe it.
static void print_output(void *context, FILE *stream, const char *piece) {
    relay *self = context;
    const char **waiting = &self->waiting[stream == stderr];
    pool scratch = {0};
    char *text = pool_format(&scratch, "%s%s", *waiting, piece), *newline = strrchr(text, '\n');
    char *rest = newline ? newline + 1 + color_code_at(newline + 1) : text;
    *waiting = *rest ? pool_copy(self->memory, rest) : "";
    *rest = '\0';
    print_text(self, stream, text);
    pool_free(&scratch);
}

static bool names_input_file(const option *given) {
    return !is_for_client(given) && text_same(given->value, "FILE");
}

static text_list spell_arguments(relay *self, const invocation *call, const remote_def *def) {
    pool *memory = self->memory;
    text_list words = {0};
    bool has_dash = false;
    list_each (path, &def->paths) has_dash |= **path == '-';
    if (!has_dash)
        list_each (path, &def->paths) list_add(memory, &words, *path);
    list_each (each, &call->given) {
        const option *given = each->option;
        if (is_for_client(given) || strcmp(given->name, "out") == 0) continue;
        bool is_path = names_input_file(given) || text_same(given->value, "DIR");
        list_add(memory, &words,
                 each->value ? pool_format(memory, "--%s=%s", given->name,
                                           is_path ? as_relative(self, each->value) : each->value)
                             : pool_format(memory, "--%s", given->name));
    }
    // The default is the same there, and would only clutter the server's lists.
    if (call->scene->out) list_add(memory, &words, pool_format(memory, "--out=%s", def->options->out));
    if (has_dash) list_add(memory, &words, "--");
    if (has_dash)
        list_each (path, &def->paths) list_add(memory, &words, *path);
    return words;
}

static job_terminal describe_terminal(void) {
    int columns = terminal_width(stdout);
    return (job_terminal){(uint32_t)(columns < MOST_COLUMNS ? columns : MOST_COLUMNS),
                          .color = columns && !text_is_set(getenv("NO_COLOR")),
                          .github_actions = text_is_set(getenv("GITHUB_ACTIONS"))};
}

exit_status remote_command(const invocation *call, remote_def def) {
    relay self = {.memory = call->memory, .waiting = {"", ""}};
    scene_options options = *def.options;
    options.out = as_relative(&self, options.out);
    options.includes = all_as_relative(&self, &options.includes);
    remote_options remote = *call->remote;
    remote.uploads = all_as_relative(&self, &remote.uploads);
    list_each (each, &call->given)
        if (names_input_file(each->option))
            list_add(self.memory, &remote.uploads, as_relative(&self, each->value));
    suite_def suite;
    if (def.suite) {
        suite = *def.suite;
        if (suite.baselines) suite.baselines = as_relative(&self, suite.baselines);
        def.suite = &suite;
    }
    def.options = &options;
    def.remote = &remote;
    def.paths = all_as_relative(&self, &call->operands);
    def.arguments = spell_arguments(&self, call, &def);
    def.terminal = describe_terminal();
    def.on_output = print_output;
    def.context = &self;

    remote_result result = {0};
    rbl_error error;
    bool ok = remote_run(call->memory, &progress_observer, &def, &result, &error);
    print_text(&self, stdout, self.waiting[0]);
    print_text(&self, stderr, self.waiting[1]);
    if (result.trend) {
        terminal_print(stdout, STYLE_PLAIN, "\nBeside the history at %s\n", result.page);
        terminal_print(stdout, result.is_regression ? STYLE_BAD : STYLE_PLAIN, "%s\n", result.trend);
    }
    return ok ? (exit_status)result.exit_status : command_fail(&error);
}
