/// Commands and their options, as data that drives parsing, --help and "did you mean".
///
/// A command is one file that defines a `const command`, and one entry in the table in commands.c.
#pragma once

#include <stdint.h>

#include "reports/io/text.h"
#include "rubble/error.h"

typedef enum {
    EXIT_ALL_WELL,
    EXIT_CHECK_FAILED,
    EXIT_BAD_INPUT,
    EXIT_FAULT,
} exit_status;

/// What an option's value looks like, and the type of the field that receives it.
typedef enum {
    OPTION_SWITCH, ///< bool. Takes no value.
    OPTION_TEXT,   ///< const char *. Never empty.
    OPTION_TEXTS,  ///< text_list. The option may be repeated.
    OPTION_NAMES,  ///< text_list, from "a,b". The option may be repeated.
    OPTION_COUNT,  ///< uint32_t, from `min` to `max`.
    OPTION_NUMBER, ///< double, from `min` to `max`.
    OPTION_SEED,   ///< optional_seed
    OPTION_SIZE,   ///< uint32_t[2], from "WxH", each from `min` to `max`.
    OPTION_SHARD,  ///< uint32_t[2], from "I/N".
} option_type;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order in which tables give them
typedef struct {
    const char *name;  ///< Without the dashes.
    const char *value; ///< What --help calls the value: "DIR". NULL for a switch.
    const char *help;  ///< A phrase with no full stop, which gives the default.
    option_type type;
    size_t offset; ///< In the command's own struct of options.
    double min, max;
    char letter; ///< Its short form, if any.
} option;

/// A macro's value as text, for an option's help.
#define QUOTE(macro) QUOTE_AS_IT_IS(macro)
#define QUOTE_AS_IT_IS(text) #text

typedef struct {
    const option *option;
    const char *value; ///< NULL for a switch.
} given_option;

typedef struct {
    pool *memory; ///< Lives until the command returns.
    text_list operands;
    const void *options;                 ///< The command's own struct, filled in.
    const struct scene_options *scene;   ///< Of a command that `runs_scenes`.
    const struct remote_options *remote; ///< Of a command that `runs_remotely`.
    LIST(given_option) given;            ///< In the order typed.
} invocation;

typedef struct {
    const char *name;
    const char *operands; ///< As --help shows them: "A.png B.png".
    size_t min_operands, max_operands;
    const char *summary; ///< One line, with no full stop.
    const char *details; ///< Sentences for its --help, which wraps them. A newline starts a new line.

    const option *options; ///< Ends with a NULL name.
    const void *defaults;  ///< Its struct of options before parsing.
    size_t options_size;
    bool runs_scenes;   ///< It also takes the options that say how a scene is run.
    bool runs_remotely; ///< And --server, with the options that go with it.

    /// Results go to stdout, and messages to stderr.
    exit_status (*run)(const invocation *call);
} command;

/// Every command, in the order of --help. Ends with NULL.
extern const command *const commands[];

/// Prints the error's message on stderr, and gives the exit status that goes with it.
exit_status command_fail(const rbl_error *error);
