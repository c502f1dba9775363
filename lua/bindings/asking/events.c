#include "lua/bindings/asking/events.h"

#include "lua/bindings/binding.h"
#include "lua/bindings/handles.h"
#include "lua/bindings/record.h"
#include "lua/bindings/vector.h"
#include "lua/sandbox/errors.h"
#include "lua/sandbox/limits.h"

static const option type_option = {.name = "event type", .type = OPTION_CHOICE, .choices = rbl_event_names};

void events_collect(lua_State *L) {
    script *self = script_of(L);
    rbl_events fresh = rbl_world_events(self->world, &self->events_seen);
    for (uint32_t i = 0; i < fresh.count; i++) {
        const rbl_event *event = &fresh.items[i];
        kept_event kept = {*event, rbl_world_part_generation(self->world, event->part),
                           rbl_world_part_generation(self->world, event->other),
                           rbl_world_part(self->world, event->part).original};
        LIST_PUSH(L, self->events, kept);
    }
}

static void push_field(lua_State *L, const kept_event *kept, const rbl_field *field, const void *value) {
    switch (field->type) {
    case RBL_FIELD_PART:
        part_push_of_generation(L, *(const rbl_part_id *)value,
                                value == &kept->event.part ? kept->of_part : kept->of_other);
        break;
    case RBL_FIELD_CHOICE: lua_pushstring(L, field->choices[*(const uint32_t *)value]); break;
    case RBL_FIELD_FLAG: lua_pushboolean(L, *(const uint32_t *)value != 0); break;
    case RBL_FIELD_COUNT: lua_pushinteger(L, *(const uint32_t *)value); break;
    case RBL_FIELD_NUMBER: lua_pushnumber(L, *(const float *)value); break;
    case RBL_FIELD_VECTOR: vector_push(L, *(const rbl_vec3 *)value); break;
    default: lua_pushnil(L); // The rest are only actions'.
    }
}

static void push_sounds(lua_State *L, const kept_event *kept) {
    const rbl_world *world = script_of(L)->world;
    rbl_event event = kept->event;
    if (rbl_world_part_generation(world, event.part) != kept->of_part) event.part = kept->original;
    rbl_sounds sounds;
    rbl_world_event_sounds(world, &event, &sounds);
    lua_createtable(L, (int)sounds.count, 0);
    for (uint32_t i = 0; i < sounds.count; i++) {
        lua_pushstring(L, sounds.keys[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

static void push_event(lua_State *L, const kept_event *kept) {
    const rbl_event *event = &kept->event;
    enum { USUAL_FIELDS = 8 };
    lua_createtable(L, 0, USUAL_FIELDS);
    set_text_field(L, "type", rbl_event_names[event->type]);
    set_number_field(L, "time", event->step / (double)rbl_world_rules(script_of(L)->world)->rate);
    for (const rbl_field *field = rbl_event_fields(event->type); field->name; field++) {
        const void *value = (const char *)event + field->offset;
        if (field->is_optional && *(const uint32_t *)value == 0) continue;
        push_field(L, kept, field, value);
        lua_setfield(L, -2, field->name);
    }
    push_sounds(L, kept);
    lua_setfield(L, -2, "sounds");
    // The log has the number of a grid, a constraint or a lattice, and a scene gets its handle.
    grid_push(L, (rbl_grid_id){event->grid});
    lua_setfield(L, -2, "grid");
    constraint_push(L, (rbl_constraint_id){event->constraint});
    lua_setfield(L, -2, "constraint");
    if (!event->lattice) return;
    lattice_push(L, (rbl_lattice_id){event->lattice});
    lua_setfield(L, -2, "lattice");
}

void events_deliver(lua_State *L) {
    script *self = script_of(L);
    events_collect(L);
    int listeners = store_push(L, STORE_LISTENERS);
    for (size_t end = self->events.count; self->events_delivered < end; lua_pop(L, 1)) {
        kept_event kept = self->events.items[self->events_delivered++];
        if (lua_rawgeti(L, listeners, kept.event.type) == LUA_TNIL) continue;
        self->running = (script_place){.file = self->def->path, .call = "on"};
        for (lua_Integer i = 1, count = (lua_Integer)lua_rawlen(L, -1); i <= count; i++) {
            lua_rawgeti(L, -1, i);
            push_event(L, &kept);
            lua_call(L, 1, 0);
        }
    }
    lua_pop(L, 1);
}

static int call_on(lua_State *L) {
    int type;
    option_read(L, 1, &type_option, &type);
    if (!lua_isfunction(L, 2)) raise_wrong_value(L, 2, "the callback", "a function");
    binding_limit_arguments(L, 2);
    script_of(L)->is_scene = true;
    int listeners = store_push(L, STORE_LISTENERS);
    if (lua_rawgeti(L, listeners, type) == LUA_TNIL) {
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_rawseti(L, listeners, type);
    }
    lua_pushvalue(L, 2);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    return 0;
}

static int call_events(lua_State *L) {
    const script *self = script_of(L);
    binding_limit_arguments(L, 1);
    int type = -1;
    if (lua_gettop(L) == 1) option_read(L, 1, &type_option, &type);
    events_collect(L);
    lua_newtable(L);
    lua_Integer count = 0;
    for (size_t i = 0; i < self->events.count; i++) {
        if (type >= 0 && (int)self->events.items[i].event.type != type) continue;
        push_event(L, &self->events.items[i]);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static int call_sound(lua_State *L) {
    const char *key = read_string(L, 1, "the key");
    bool is_silenced = lua_isboolean(L, 2) && !lua_toboolean(L, 2);
    if (!is_silenced && lua_type(L, 2) != LUA_TSTRING)
        raise_wrong_value(L, 2, "the replacement", "a string or false");
    binding_limit_arguments(L, 2);
    if (!script_of(L)->loading)
        raise_bad_input(L, "can only be called while the scene loads, not from a callback");
    const char *replacement = is_silenced ? NULL : read_string(L, 2, "the replacement");
    rbl_error error;
    world_changed(L, rbl_world_set_sound(world_to_change(L), key, replacement, &error), &error);
    return 0;
}

const binding event_calls[] = {
    {"sound", call_sound, .summary = "Replaces a sound key in every event, or silences it.",
     .takes = "key: string, replacement: string|false"},
    {"on", call_on, .summary = "Calls a function with each event of a type.",
     .takes = "type: EventType, callback: fun(event: Event)"},
    {"events", call_events, .summary = "The events so far, of one type or of all.",
     .takes = "type?: EventType", .gives = "Event[]"},
    {0},
};
