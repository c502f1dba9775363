#include "cli/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/remote.h"
#include "reports/io/files.h"
#include "rubble/camera.h"

#define AT(member) offsetof(scene_options, member)

const option scene_option_table[] = {
    {"preset", "NAME,...", "off, low, medium, high, ultra, or one of the scene's own", OPTION_NAMES,
     .offset = AT(presets)},
    {"set", "KEY=VALUE", "change a setting of the preset; may be repeated", OPTION_TEXTS, .offset = AT(sets)},
    {"param", "NAME=VALUE", "give a value to the scene's param(); may be repeated", OPTION_TEXTS,
     .offset = AT(params)},
    {"seed", "N", "replace the scene's seed", OPTION_SEED, .offset = AT(seed)},
    {"include", "DIR", "also look here for what the scene requires; may be repeated", OPTION_TEXTS,
     .offset = AT(includes)},
    {"size", "WxH",
     "of screenshots that give none (default " QUOTE(DEFAULT_WIDTH) "x" QUOTE(DEFAULT_HEIGHT) ")",
     OPTION_SIZE, AT(size), .min = 1, .max = RBL_MAX_SHOT_SIZE},
    {"no-render", NULL, "draw no screenshots, and load no GL library", OPTION_SWITCH,
     .offset = AT(no_render)},
    {"threads", "N",
     "for each scene; changes no result (default 1; for run, the cores, up to " QUOTE(
         MOST_DEFAULT_THREADS) ")",
     OPTION_COUNT, AT(threads), .min = 1, .max = RBL_MAX_THREADS},
    {"portable", NULL, "do without AVX2; changes no result", OPTION_SWITCH, .offset = AT(portable)},
    {"timeout", "SECONDS",
     "limit each run's wall time (default " QUOTE(DEFAULT_TIMEOUT_S) ", and " QUOTE(
         DEFAULT_STALL_S) " for a script that takes no step)",
     OPTION_NUMBER, AT(timeout_s), .min = 0.001, .max = 1e7},
    {"max-memory", "MB",
     "limit the memory of the script and its world (default " QUOTE(DEFAULT_MAX_MEMORY_MB) ")", OPTION_COUNT,
     AT(max_memory_mb), .min = 1, .max = 1 << 24},
    {"max-parts", "N", "limit the parts ever built (default 2000000)", OPTION_COUNT, AT(max_parts), .min = 1,
     .max = 1e8},
    {"out", "DIR", "write here (default: a folder under out/)", OPTION_TEXT, .offset = AT(out)},
    {0},
};

/// Reads digits, and gives what follows them. NULL if there are none, or too many.
static const char *read_whole(const char *text, uint64_t *value) {
    if (!isdigit((unsigned char)*text)) return NULL;
    char *rest;
    errno = 0;
    *value = strtoull(text, &rest, 10);
    return errno ? NULL : rest;
}

/// Reads `count` whole numbers in a range, with one of `separators` between them.
static bool read_counts(const char *text, const char *separators, double min, double max, uint32_t *values,
                        size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t value = 0;
        text = read_whole(text, &value);
        if (!text || (double)value < min || (double)value > max) return false;
        values[i] = (uint32_t)value;
        if (i + 1 < count && !(*text && strchr(separators, *text++))) return false;
    }
    return !*text;
}

static bool add_names(pool *memory, const char *text, text_list *names) {
    text_list given = text_split(memory, text, ',');
    list_each (name, &given) {
        if (!path_stays_below(*name) || strchr(*name, '/')) return false;
        if (!text_list_has(names, *name)) list_add(memory, names, *name);
    }
    return true;
}

/// NULL if all is well, else what the value should have been.
static const char *set_value(pool *memory, const option *chosen, const char *text, void *field) {
    double min = chosen->min, max = chosen->max;
    switch (chosen->type) {
    case OPTION_SWITCH: *(bool *)field = true; return NULL;
    case OPTION_TEXT: *(const char **)field = text; return NULL;
    case OPTION_TEXTS: list_add(memory, (text_list *)field, text); return NULL;
    case OPTION_NAMES: return add_names(memory, text, field) ? NULL : "names with commas between them";
    case OPTION_COUNT:
        if (read_counts(text, "", min, max, field, 1)) return NULL;
        return pool_format(memory, "a whole number from %.0f to %.0f", min, max);
    case OPTION_NUMBER: {
        char *rest;
        double value = *(double *)field = strtod(text, &rest);
        if (!*rest && value >= min && value <= max) return NULL;
        return pool_format(memory, "a number from %.10g to %.10g", min, max);
    }
    case OPTION_SEED: {
        optional_seed *seed = field;
        const char *rest = read_whole(text, &seed->value);
        seed->given = true;
        return rest && !*rest ? NULL : "a whole number from 0 to 18446744073709551615";
    }
    case OPTION_SIZE:
        if (read_counts(text, "xX", min, max, field, 2)) return NULL;
        return pool_format(memory, "a size such as 640x360, each side from %.0f to the limit of %.0f", min,
                           max);
    case OPTION_SHARD: {
        uint32_t *shard = field;
        if (read_counts(text, "/", 1, UINT32_MAX, shard, 2) && shard[0] <= shard[1]) return NULL;
        return "I/N, such as 2/4, with I from 1 to N";
    }
    }
    return NULL;
}

/// An option, and the struct that its offset is in.
typedef struct {
    const option *option;
    const char *spelling; ///< With its dashes.
    char *record;
} choice;

typedef struct {
    pool *memory;
    LIST(choice) choices;
    char *const *next;
    invocation *call;
} parser;

static void offer(parser *self, const option *table, void *record) {
    for (const option *each = table; each && each->name; each++)
        list_add(self->memory, &self->choices,
                 (choice){each, pool_format(self->memory, "--%s", each->name), record});
}

/// Sets `attached` to a value that is part of the word, as in --size=64x64 or -j4.
static const choice *find_choice(const parser *self, const char *word, const char **attached,
                                 rbl_error *error) {
    size_t length = strcspn(word, "=");
    rbl_suggestion suggestion = {.typed = pool_format(self->memory, "%.*s", (int)length, word)};
    list_each (each, &self->choices) {
        if (strcmp(each->spelling, suggestion.typed) == 0) {
            *attached = word[length] ? word + length + 1 : NULL;
            return each;
        }
        if (each->option->letter == word[1] && (!word[2] || isdigit((unsigned char)word[2]))) {
            *attached = word[2] ? word + 2 : NULL;
            return each;
        }
    }
    // The dashes are left out of the comparison: they would make any two short names look alike.
    rbl_suggestion bare = {.typed = suggestion.typed + strspn(suggestion.typed, "-")};
    list_each (each, &self->choices) rbl_suggestion_offer(&bare, each->option->name);
    rbl_suggestion_offer(&bare, "help");
    if (bare.nearest) suggestion.nearest = pool_format(self->memory, "--%s", bare.nearest);
    rbl_fail_unknown(error, "option", &suggestion);
    return NULL;
}

static bool read_option(parser *self, const char *word, rbl_error *error) {
    const char *value = NULL;
    const choice *found = find_choice(self, word, &value, error);
    if (!found) return false;
    const option *chosen = found->option;
    if (chosen->type == OPTION_SWITCH) {
        if (value) return rbl_fail(error, RBL_BAD_INPUT, "%s takes no value", found->spelling);
    } else {
        if (!value && *self->next && strncmp(*self->next, "--", 2) != 0) value = *self->next++;
        if (!text_is_set(value))
            return rbl_fail(error, RBL_BAD_INPUT, "%s needs a value: %s", found->spelling, chosen->value);
    }
    list_add(self->memory, &self->call->given, (given_option){chosen, value});
    const char *wanted = set_value(self->memory, chosen, value, found->record + chosen->offset);
    return !wanted ||
           rbl_fail(error, RBL_BAD_INPUT, "%s must be %s, got '%.200s'", found->spelling, wanted, value);
}

bool arguments_ask_for_help(char *const *words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0) return true;
    return false;
}

bool arguments_parse(const command *chosen, char *const *words, invocation *call, rbl_error *error) {
    void *own = pool_take(call->memory, chosen->options_size);
    if (chosen->defaults) memcpy(own, chosen->defaults, chosen->options_size);
    scene_options *scene = pool_take(call->memory, sizeof *scene);
    remote_options *remote = pool_take(call->memory, sizeof *remote);
    remote->retry_s = DEFAULT_RETRY_S;
    call->remote = remote;
    call->options = own;
    call->scene = scene;

    parser self = {.memory = call->memory, .next = words, .call = call};
    offer(&self, chosen->options, own);
    if (chosen->runs_scenes) offer(&self, scene_option_table, scene);
    if (chosen->runs_remotely) offer(&self, remote_option_table, remote);
    for (bool options_ended = false; *self.next;) {
        const char *word = *self.next++;
        if (options_ended || word[0] != '-' || !word[1])
            list_add(call->memory, &call->operands, word);
        else if (strcmp(word, "--") == 0)
            options_ended = true;
        else if (!read_option(&self, word, error))
            return false;
    }
    if (call->operands.count < chosen->min_operands)
        return rbl_fail(error, RBL_BAD_INPUT, "%s needs %s", chosen->name, chosen->operands);
    if (call->operands.count && !chosen->max_operands)
        return rbl_fail(error, RBL_BAD_INPUT, "%s takes no operand, got '%.200s'", chosen->name,
                        call->operands.items[0]);
    if (call->operands.count > chosen->max_operands)
        return rbl_fail(error, RBL_BAD_INPUT, "%s takes only %s, so '%.200s' is one too many", chosen->name,
                        chosen->operands, call->operands.items[chosen->max_operands]);
    return remote_check_options(call, error);
}
