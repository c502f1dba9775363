#include "lua/script.h"

#include <stdlib.h>

#include "lua/bindings/acting/blows.h"
#include "lua/bindings/asking/events.h"
#include "lua/bindings/asking/queries.h"
#include "lua/bindings/binding.h"
#include "lua/bindings/building/containers.h"
#include "lua/bindings/building/lattices.h"
#include "lua/bindings/building/models.h"
#include "lua/bindings/building/prefabs.h"
#include "lua/bindings/building/sprites.h"
#include "lua/bindings/building/voxels.h"
#include "lua/bindings/handles.h"
#include "lua/bindings/scene/expect.h"
#include "lua/bindings/scene/measures.h"
#include "lua/bindings/scene/setup.h"
#include "lua/bindings/scene/timeline.h"
#include "lua/bindings/vector.h"
#include "lua/sandbox/deadline.h"
#include "lua/sandbox/errors.h"
#include "lua/sandbox/files.h"
#include "lua/sandbox/limits.h"
#include "lua/sandbox/sandbox.h"

const binding *const global_calls[] = {
    setup_calls,      material_calls, preset_calls,  param_calls,   module_calls, object_calls, shape_calls,
    prefab_calls,     action_calls,   blast_calls,   fluid_calls,   blow_calls,   hit_calls,    joint_calls,
    constraint_calls, timeline_calls, picture_calls, measure_calls, query_calls,  probe_calls,  event_calls,
    lattice_calls,    voxel_calls,    sprite_calls,  model_calls,   NULL,
};

/// From here on, an error that has no line of its own is put down to the scene's file.
static void blame_scene(script *self) { self->running = (script_place){.file = self->def->path}; }

static bool run_protected(script *self, lua_CFunction task, rbl_error *error) {
    lua_State *L = self->lua;
    blame_scene(self);
    lua_settop(L, 0);
    lua_pushcfunction(L, errors_explain);
    lua_pushcfunction(L, task);
    int status = lua_pcall(L, 0, 0, 1);
    const rbl_error *fatal = limits_fatal(self);
    if (fatal) return rbl_fail(error, fatal->status, "%s", fatal->message);
    if (status == LUA_OK) return true;
    // Lua gives its handler only errors of the ordinary kind.
    rbl_fail(error, RBL_BAD_INPUT, "%s", lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "error");
    if (error && status != LUA_ERRRUN) place_prefix(self->running, error);
    return false;
}

static void open_language(lua_State *L) {
    stores_create(L);
    sandbox_open(L);
    deadline_open(L);
    vector_open(L);
    handles_open(L);
    queries_open(L);
    expect_open(L);
    prefabs_open(L);
    lua_pushglobaltable(L);
    for (const binding *const *calls = global_calls; *calls; calls++) bindings_register(L, *calls, false);
    lua_pop(L, 1);
}

static int load_scene(lua_State *L) {
    script *self = script_of(L);
    open_language(L);
    if (self->def->model_scale > 0)
        models_push_scene(L);
    else
        files_load(L, self->def->path);
    params_check_form(L);
    setup_begin(L);
    presets_apply(L);
    lua_call(L, 0, 0);
    self->loading = false;
    presets_apply(L);
    measures_settle(L);
    timeline_start(L);
    return 0;
}

script *script_load(const script_def *def, rbl_error *error) {
    script *self = calloc(1, sizeof *self);
    if (!self) {
        rbl_fail(error, RBL_FAULT, "out of memory");
        return NULL;
    }
    rbl_world_def world = def->world;
    world.max_events = 0; // A scene reads them at every step, and keeps its own.
    *self = (script){.def = def, .loading = true, .world = rbl_world_create(&world, error)};
    if (self->world) self->lua = lua_newstate(limits_allocate, self);
    if (self->lua) {
        *(script **)lua_getextraspace(self->lua) = self;
        if (run_protected(self, load_scene, error)) return self;
    } else if (self->world) {
        rbl_fail(error, RBL_OVER_LIMIT, "%s", limits_fatal(self)->message);
    }
    script_free(self);
    return NULL;
}

void script_free(script *self) {
    if (!self) return;
    deadline_close(self);
    if (self->lua) lua_close(self->lua);
    rbl_world_destroy(self->world);
    free(self->own_presets.items);
    free(self->files.items);
    free(self->screenshots.items);
    free(self->expectations.items);
    free(self->measures.items);
    free(self->budgets.items);
    free(self->timeline.items);
    free(self->finishers.items);
    free(self->events.items);
    free(self);
}

static int play_moment(lua_State *L) {
    timeline_play_moment(L);
    return 0;
}

static int step_world(lua_State *L) {
    events_collect(L);
    parts_remember_expiring(L);
    rbl_error error;
    world_changed(L, rbl_world_step(world_to_change(L), &error), &error);
    return 0;
}

static int finish_scene(lua_State *L) {
    timeline_finish(L);
    blame_scene(script_of(L));
    params_check_read(L);
    return 0;
}

bool script_play_moment(script *self, rbl_error *error) { return run_protected(self, play_moment, error); }
bool script_step(script *self, rbl_error *error) { return run_protected(self, step_world, error); }
bool script_finish(script *self, rbl_error *error) { return run_protected(self, finish_scene, error); }

bool script_reload(script *self, rbl_error *error) {
    size_t size = rbl_world_save(self->world, NULL, 0, error);
    if (!size) return false;
    void *saved = malloc(size);
    if (!saved) return rbl_fail(error, RBL_FAULT, "out of memory");
    rbl_world_save(self->world, saved, size, error);
    rbl_world *loaded = rbl_world_load(&self->def->world, saved, size, error);
    free(saved);
    if (!loaded) return false;
    rbl_world_destroy(self->world);
    self->world = loaded;
    return true;
}

rbl_world *script_world(const script *self) { return self->world; }

script_info script_describe(const script *self) {
    return (script_info){
        .steps = self->steps,
        .pin = self->pin,
        .presets = self->presets,
        .own_presets = {self->own_presets.items, self->own_presets.count},
        .files = {self->files.items, self->files.count},
        .screenshots = {self->screenshots.items, self->screenshots.count},
        .expectations = self->expectations.items,
        .expectation_count = self->expectations.count,
        .measures = self->measures.items,
        .measure_count = self->measures.count,
        .budgets = self->budgets.items,
        .budget_count = self->budgets.count,
        .calls_scene = self->declared.file != NULL,
        .is_library = !self->is_scene && rbl_world_part_count(self->world) == 0 &&
                      rbl_world_grid_count(self->world) == 0,
    };
}
