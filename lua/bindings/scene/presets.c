/// preset and settings. Their fields come from the core's table of settings.
#include <string.h>

#include "lua/bindings/binding.h"
#include "lua/bindings/record.h"
#include "lua/bindings/scene/setup.h"
#include "lua/sandbox/errors.h"
#include "lua/sandbox/limits.h"

enum { LONGEST_PRESET_NAME = 64 };

typedef struct {
    rbl_settings settings;
    const char *name, *base;
} preset_request;

static const option preset_options[] = {
    {"name", "A name that is not yet in use.", OPTION_TEXT, IN(preset_request, name), .required = true},
    {"base", "The preset that gives every setting that is left out. Default \"high\".", OPTION_TEXT,
     .stored_at = IN(preset_request, base)},
    {0},
};

static bool find_preset(lua_State *L, const char *name, rbl_settings *settings) {
    bool is_own = store_get(L, STORE_PRESETS, name) != LUA_TNIL;
    if (is_own) *settings = *(const rbl_settings *)lua_touserdata(L, -1);
    lua_pop(L, 1);
    return is_own || rbl_settings_preset(settings, name, NULL);
}

/// Pushes a list of the built-in presets' names and the scene's, which ends with NULL.
static const char **push_preset_names(lua_State *L) {
    const script *self = script_of(L);
    size_t count = 0;
    while (rbl_preset_names[count]) count++;
    const char **names = push_scratch(L, count + self->own_presets.count + 1, sizeof *names);
    memcpy(names, rbl_preset_names, count * sizeof *names);
    for (size_t i = 0; i < self->own_presets.count; i++) names[count++] = self->own_presets.items[i];
    names[count] = NULL;
    return names;
}

static rbl_settings need_preset(lua_State *L, const char *name) {
    rbl_settings settings;
    if (find_preset(L, name, &settings)) return settings;
    rbl_error error;
    rbl_choose(push_preset_names(L), "preset", name, &error);
    raise_error(L, &error);
}

static void apply_set(lua_State *L, const char *set, rbl_settings *settings) {
    const char *equals = strchr(set, '=');
    if (!equals) raise_bad_input(L, "--set takes key=value, got '%s'", set);
    rbl_error error;
    if (!rbl_settings_set(settings, lua_pushlstring(L, set, (size_t)(equals - set)), equals + 1, &error))
        raise_bad_input(L, "--set: %s", error.message);
    lua_pop(L, 1);
}

void presets_apply(lua_State *L) {
    script *self = script_of(L);
    const char *name = self->def->preset ? self->def->preset : RBL_DEFAULT_PRESET;
    rbl_settings settings;
    if (!find_preset(L, name, &settings))
        settings = need_preset(L, self->loading ? RBL_DEFAULT_PRESET : name);
    for (size_t i = 0; i < self->def->sets.count; i++) apply_set(L, self->def->sets.items[i], &settings);
    rbl_error error;
    world_changed(L, rbl_world_set_settings(world_to_change(L), &settings, &error), &error);
    for (size_t i = 0; !self->loading && i < self->presets.count; i++) {
        self->running = self->declared;
        need_preset(L, self->presets.items[i]);
        for (size_t j = 0; j < i; j++)
            if (self->presets.items[j] == self->presets.items[i])
                raise_bad_input(L, "presets lists '%s' twice", self->presets.items[i]);
    }
}

/// Pushes the options of preset{}: its own, and one for each setting.
static const option *push_all_options(lua_State *L) {
    size_t count = 0;
    while (rbl_setting_table[count].name) count++;
    option *options = push_scratch(L, count + 1, sizeof *options);
    for (size_t i = 0; i < count; i++) {
        options[i] = option_of_setting(&rbl_setting_table[i]);
        options[i].stored_at += offsetof(preset_request, settings);
    }
    options[count] = (option){.more = preset_options};
    return options;
}

/// A preset's name becomes that of a folder, and goes in lists with commas.
static void check_new_name(lua_State *L, const char *name) {
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    if (length == 0 || length > LONGEST_PRESET_NAME || name[length] || name[0] == '-')
        raise_bad_input(L, "name must be 1 to %d letters, digits, '_' or '-', got \"%.200s\"",
                        LONGEST_PRESET_NAME, name);
    for (const char **taken = push_preset_names(L); *taken; taken++)
        if (strcasecmp(*taken, name) == 0) raise_bad_input(L, "there is a preset named '%s' already", *taken);
}

static int call_preset(lua_State *L) {
    script *self = script_of(L);
    if (!self->loading) raise_bad_input(L, "can only be called while the scene loads, not from a callback");
    binding_limit_arguments(L, 1);
    if (!lua_istable(L, 1)) raise_wrong_value(L, 1, "its argument", "a table of named fields");
    const option *options = push_all_options(L);
    preset_request request = {.base = RBL_DEFAULT_PRESET};
    // The first reading finds the base, and the second lays the other fields over it.
    options_read(L, 1, options, NULL, &request);
    request.settings = need_preset(L, request.base);
    options_read(L, 1, options, NULL, &request);
    check_new_name(L, request.name);

    const char *name = keep_text(L, request.name);
    *(rbl_settings *)push_scratch(L, 1, sizeof request.settings) = request.settings;
    store_set(L, STORE_PRESETS, name);
    LIST_PUSH(L, self->own_presets, name);
    if (self->def->preset && strcmp(self->def->preset, name) == 0) presets_apply(L);
    lua_pushstring(L, name);
    return 1;
}

static int call_settings(lua_State *L) {
    binding_limit_arguments(L, 0);
    const script *self = script_of(L);
    lua_newtable(L);
    for (const rbl_setting *setting = rbl_setting_table; setting->name; setting++) {
        double value = rbl_settings_get(rbl_world_settings(self->world), setting);
        switch (setting->type) {
        case RBL_SETTING_CHOICE: lua_pushstring(L, setting->choices[(size_t)value]); break;
        case RBL_SETTING_COUNT: lua_pushinteger(L, (lua_Integer)value); break;
        case RBL_SETTING_NUMBER: lua_pushnumber(L, value); break;
        case RBL_SETTING_SWITCH: lua_pushboolean(L, value != 0); break;
        }
        lua_setfield(L, -2, setting->name);
    }
    set_text_field(L, "name", self->def->preset ? self->def->preset : RBL_DEFAULT_PRESET);
    seal_record(L);
    return 1;
}

const binding preset_calls[] = {
    {"preset", call_preset, "Defines a preset. It also takes each setting as a field.", preset_options,
     .gives = "string"},
    {"settings", call_settings, .summary = "The preset in force: its `name`, and each setting.",
     .gives = "Settings"},
    {0},
};
