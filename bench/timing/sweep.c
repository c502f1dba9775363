#include "bench/timing/sweep.h"

#include <string.h>

#include "rubble/settings.h"

#define PARAM_PREFIX "param."

typedef struct {
    const char *key;  ///< As it was given.
    const char *name; ///< Of the setting or param.
    bool is_setting;
    text_list values;
} sweep;

static bool is_setting(const char *key) {
    for (const rbl_setting *setting = rbl_setting_table; setting->name; setting++)
        if (strcmp(setting->name, key) == 0) return true;
    return false;
}

static bool parse(pool *memory, const char *text, sweep *parsed, rbl_error *error) {
    char *list = pool_copy(memory, text);
    const char *key = strsep(&list, "=");
    bool has_prefix = strncmp(key, PARAM_PREFIX, strlen(PARAM_PREFIX)) == 0;
    *parsed = (sweep){
        .key = key, .name = has_prefix ? key + strlen(PARAM_PREFIX) : key, .is_setting = is_setting(key)};
    text_list values = text_split(memory, list ? list : "", ',');
    if (!*parsed->name || strchr(key, ',') || text_list_has(&values, ""))
        return rbl_fail(error, RBL_BAD_INPUT,
                        "--sweep must be KEY=A,B,..., such as max_debris=400,1200, got '%.200s'", text);
    if (values.count > MOST_VARIANTS)
        return rbl_fail(error, RBL_OVER_LIMIT, "--sweep %s has more than the limit of %d values", key,
                        MOST_VARIANTS);
    list_each (value, &values) {
        if (text_list_has(&parsed->values, *value))
            return rbl_fail(error, RBL_BAD_INPUT, "--sweep %s lists %s twice", key, *value);
        if (parsed->is_setting && !rbl_settings_set(&(rbl_settings){0}, key, *value, error))
            return rbl_fail(error, error->status, "--sweep: %s", error->message);
        list_add(memory, &parsed->values, *value);
    }
    return true;
}

static variant extend(pool *memory, variant base, const sweep *by, const char *value) {
    text_list *list = by->is_setting ? &base.options.sets : &base.options.params;
    list->capacity = 0; // Its items are shared, so it must grow into a copy.
    list_add(memory, list, pool_format(memory, "%s=%s", by->name, value));
    base.name = pool_format(memory, "%s%s%s=%s", base.name, *base.name ? "," : "", by->key, value);
    return base;
}

bool sweep_expand(pool *memory, const text_list *sweeps, const scene_options *options, variant_list *variants,
                  rbl_error *error) {
    text_list keys = {0};
    *variants = (variant_list){0};
    list_add(memory, variants, (variant){"", *options});
    list_each (text, sweeps) {
        sweep next;
        if (!parse(memory, *text, &next, error)) return false;
        if (text_list_has(&keys, next.key))
            return rbl_fail(error, RBL_BAD_INPUT, "--sweep %s is given twice", next.key);
        list_add(memory, &keys, next.key);
        if (variants->count * next.values.count > MOST_VARIANTS)
            return rbl_fail(error, RBL_OVER_LIMIT, "the sweeps make more than the limit of %d combinations",
                            MOST_VARIANTS);
        variant_list longer = {0};
        list_each (base, variants)
            list_each (value, &next.values) list_add(memory, &longer, extend(memory, *base, &next, *value));
        *variants = longer;
    }
    return true;
}

const char *sweep_hint(pool *memory, const text_list *sweeps, const char *message) {
    list_each (text, sweeps) {
        rbl_suggestion suggestion = {.typed = text_split(memory, *text, '=').items[0]};
        if (!strstr(message, pool_format(memory, "--param '%s'", suggestion.typed))) continue;
        for (const rbl_setting *setting = rbl_setting_table; setting->name; setting++)
            rbl_suggestion_offer(&suggestion, setting->name);
        if (suggestion.nearest)
            return pool_format(memory, " (did you mean the setting '%s'?)", suggestion.nearest);
    }
    return "";
}
