#include "lua/bindings/acting/replay.h"

#include <stdlib.h>
#include <string.h>

#include "lua/bindings/asking/events.h"
#include "lua/bindings/handles.h"
#include "lua/bindings/scene/setup.h"
#include "lua/sandbox/errors.h"
#include "lua/sandbox/limits.h"

/// Seconds by which a log's rounding may move a time.
static const double TIME_ROUNDING = 0.000051;

/// Whether it is aimed at a piece that a restore did away with. Its path may be another piece's by now.
static bool is_void(const rbl_world *world, const rbl_action *action) {
    for (const rbl_field *field = rbl_action_fields(action->type); field->name; field++) {
        const rbl_part_id *part = (const void *)((const char *)action + field->offset);
        if (field->type == RBL_FIELD_PART && rbl_world_part(world, *part).discarded) return true;
    }
    return false;
}

static void perform(lua_State *L, const rbl_action *action, void *result, rbl_error *error) {
    script *self = script_of(L);
    events_collect(L);
    uint64_t events_before = self->events_seen;
    if (!rbl_world_act(world_to_change(L), action, result, error)) return;
    if (self->def->acted && !is_void(self->world, action))
        self->def->acted(self->def->context, self->world,
                         &(script_deed){action, events_before, self->finishing});
}

static double step_of(const script *self, const script_action *logged) {
    return logged->step >= 0 ? logged->step : floor(logged->time * rbl_world_rules(self->world)->rate + 0.5);
}

/// NULL if the next is not due.
static const script_action *next_due(const script *self, bool in_finish) {
    const script_replay *log = self->def->replay;
    if (!log || self->actions_replayed == log->count) return NULL;
    const script_action *next = &log->items[self->actions_replayed];
    return step_of(self, next) <= rbl_world_steps(self->world) && (in_finish || !next->is_in_finish) ? next
                                                                                                     : NULL;
}

/// Ends the scene with the log's line, whatever would catch an error.
static _Noreturn void fail_at(lua_State *L, const script_action *logged, rbl_error *error) {
    script *self = script_of(L);
    place_prefix((script_place){self->def->replay->file, logged->line, rbl_action_names[logged->action.type]},
                 error);
    self->limits.fatal = *error;
    raise_error(L, error);
}

/// The object that is "name/number", or 0.
static uint32_t object_at_path(const rbl_world *world, const char *path) {
    const char *slash = strrchr(path, '/');
    uint32_t index = slash ? (uint32_t)strtoul(slash + 1, NULL, 10) : 0;
    const char *name = rbl_world_object_name(world, (rbl_object_id){index});
    return name && strlen(name) == (size_t)(slash - path) && strncmp(name, path, strlen(name)) == 0 ? index
                                                                                                    : 0;
}

static bool find_id(lua_State *L, const rbl_field *field, const char *name, uint32_t *index,
                    rbl_error *error) {
    const rbl_world *world = script_of(L)->world;
    if (field->type == RBL_FIELD_MATERIAL)
        return (*index = rbl_world_find_material(world, name, error).index);
    bool is_part = field->type == RBL_FIELD_PART;
    *index = is_part ? part_at_path(L, name).index : object_at_path(world, name);
    return *index || rbl_fail(error, RBL_BAD_INPUT, "%s: the scene has no %s '%.500s' at step %u",
                              field->name, is_part ? "part" : "object", name, rbl_world_steps(world));
}

static void replay_next(lua_State *L, const script_action *logged, void *result) {
    script_of(L)->actions_replayed++;
    rbl_action action = logged->action;
    rbl_error error = {0};
    const char *const *name = logged->names;
    for (const rbl_field *field = rbl_action_fields(action.type); field->name; field++) {
        if (!rbl_field_is_id(field)) continue;
        if (*name && !find_id(L, field, *name, (uint32_t *)((char *)&action + field->offset), &error))
            fail_at(L, logged, &error);
        name++;
    }
    perform(L, &action, result, &error);
    if (error.status) fail_at(L, logged, &error);
    world_changed(L, true, NULL);
}

void action_perform(lua_State *L, rbl_action action, void *result) {
    const script *self = script_of(L);
    setup_use_rules_of(L, action.type);
    if (self->def->replay && self->def->replay->is_blank) {
        rbl_error error;
        rbl_fail(&error, RBL_BAD_INPUT, "the log is empty, so it is not that of this scene, which acts");
        fail_at(L, &(script_action){.line = 1, .action = action}, &error);
    }
    if (self->def->replay) {
        const script_action *next = next_due(self, self->finishing);
        if (next && next->action.type == action.type && !is_void(self->world, &action))
            replay_next(L, next, result);
        return;
    }
    rbl_error error = {0};
    perform(L, &action, result, &error);
    world_changed(L, !error.status, &error);
}

void action_shape(lua_State *L, rbl_action action, void *result) {
    rbl_error error;
    if (script_of(L)->loading)
        world_changed(L, rbl_world_act(world_to_change(L), &action, result, &error), &error);
    else
        action_perform(L, action, result);
}

bool replay_catch_up(lua_State *L, bool has_finished) {
    size_t before = script_of(L)->actions_replayed;
    for (const script_action *next; (next = next_due(script_of(L), has_finished));)
        replay_next(L, next, NULL);
    return script_of(L)->actions_replayed > before;
}

void replay_check(lua_State *L) {
    const script *self = script_of(L);
    double rate = rbl_world_rules(self->world)->rate, last = 0;
    for (size_t i = 0; self->def->replay && i < self->def->replay->count; i++) {
        const script_action *logged = &self->def->replay->items[i];
        double step = step_of(self, logged);
        rbl_error error = {0};
        if (logged->step >= 0 && logged->time >= 0 && fabs(step / rate - logged->time) > TIME_ROUNDING)
            rbl_fail(&error, RBL_BAD_INPUT, "step %.0f is not at time %g in a scene whose rate is %g", step,
                     logged->time, rate);
        else if (step > self->steps)
            rbl_fail(&error, RBL_BAD_INPUT, "time %g is past the scene's duration of %g", step / rate,
                     self->duration);
        else if (step < last)
            rbl_fail(&error, RBL_BAD_INPUT, "time %g is before that of the action above it", step / rate);
        if (error.status) fail_at(L, logged, &error);
        last = step;
    }
}
