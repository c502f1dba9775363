#include "lua/bindings/handles.h"

#include <string.h>

#include "lua/bindings/acting/blows.h"
#include "lua/bindings/binding.h"
#include "lua/bindings/building/containers.h"
#include "lua/bindings/building/lattices.h"
#include "lua/bindings/building/sprites.h"
#include "lua/bindings/building/voxels.h"
#include "lua/sandbox/errors.h"
#include "lua/sandbox/limits.h"
#include "lua/sandbox/text.h"

/// A handle has its kind above its id, so handles sort by kind first, and a part's generation below.
typedef enum {
    HANDLE_OBJECT,
    HANDLE_PART,
    HANDLE_LATTICE,
    HANDLE_GRID,
    HANDLE_CONSTRAINT,
    HANDLE_KINDS
} handle_kind;
enum { ID_BITS = 29, GENERATION_BITS = 32 };
_Static_assert(sizeof(uintptr_t) == sizeof(uint64_t), "a handle takes 64 bits");

static const struct {
    const char *method; ///< What errors call one.
    const binding *methods[6];
} kinds[HANDLE_KINDS] = {
    [HANDLE_OBJECT] = {"object method",
                       {object_methods, placement_methods, shape_calls, prefab_calls, sprite_calls}},
    [HANDLE_PART] = {"part method",
                     {part_methods, heat_methods, cutting_methods, filling_methods, scar_methods}},
    [HANDLE_LATTICE] = {"lattice method", {lattice_methods}},
    [HANDLE_GRID] = {"grid method", {grid_methods}},
    [HANDLE_CONSTRAINT] = {"constraint method", {constraint_methods}},
};

static void push_of_generation(lua_State *L, uint32_t index, handle_kind kind, uint32_t generation) {
    uintptr_t bits = ((uintptr_t)kind << ID_BITS | index) << GENERATION_BITS | generation;
    if (index)
        lua_pushlightuserdata(L, (void *)bits); // NOLINT(performance-no-int-to-ptr): never followed
    else
        lua_pushnil(L);
}

static void push_handle(lua_State *L, uint32_t index, handle_kind kind) {
    push_of_generation(L, index, kind, 0);
}

static uintptr_t bits_of(lua_State *L, int index) {
    return lua_islightuserdata(L, index) ? (uintptr_t)lua_touserdata(L, index) : 0;
}

static handle_kind kind_of(lua_State *L, int index) {
    return (handle_kind)(bits_of(L, index) >> GENERATION_BITS >> ID_BITS);
}

static uint32_t to_handle(lua_State *L, int index, handle_kind kind) {
    return kind_of(L, index) == kind
               ? (uint32_t)(bits_of(L, index) >> GENERATION_BITS) & ((1u << ID_BITS) - 1)
               : 0;
}

void part_push_of_generation(lua_State *L, rbl_part_id part, uint32_t generation) {
    push_of_generation(L, part.index, HANDLE_PART, generation);
}

void part_push(lua_State *L, rbl_part_id part) {
    part_push_of_generation(L, part, rbl_world_part_generation(script_of(L)->world, part));
}

void object_push(lua_State *L, rbl_object_id object) { push_handle(L, object.index, HANDLE_OBJECT); }
void lattice_push(lua_State *L, rbl_lattice_id lattice) { push_handle(L, lattice.index, HANDLE_LATTICE); }
void constraint_push(lua_State *L, rbl_constraint_id constraint) {
    push_handle(L, constraint.index, HANDLE_CONSTRAINT);
}
void grid_push(lua_State *L, rbl_grid_id grid) { push_handle(L, grid.index, HANDLE_GRID); }
rbl_grid_id to_grid(lua_State *L, int index) { return (rbl_grid_id){to_handle(L, index, HANDLE_GRID)}; }

static part_reference to_reference(lua_State *L, int index) {
    return (part_reference){{to_handle(L, index, HANDLE_PART)}, .generation = (uint32_t)bits_of(L, index)};
}

static rbl_part_id current_id(lua_State *L, part_reference part) {
    return part.id.index ? rbl_world_part_of_generation(script_of(L)->world, part.id, part.generation)
                         : part.id;
}

rbl_part_id to_part(lua_State *L, int index) { return current_id(L, to_reference(L, index)); }

/// Pushes a copy of what is known of a part, which needs nothing of the world's. Its tags follow it.
static void push_last_values(lua_State *L, rbl_part_info part) {
    rbl_part_info *copy = push_scratch(L, 1, sizeof part + part.tag_count * sizeof *part.tags);
    const char **tags = (const char **)(copy + 1);
    for (uint32_t i = 0; i < part.tag_count; i++) tags[i] = keep_text(L, part.tags[i]);
    *copy = part;
    copy->name = keep_text(L, part.name);
    copy->path = keep_text(L, part.path);
    copy->tags = tags;
    copy->shape = NULL;
}

void parts_remember_expiring(lua_State *L) {
    const rbl_world *world = script_of(L)->world;
    rbl_part_list expiring = rbl_world_expiring_parts(world);
    int last_values = store_push(L, STORE_LAST_VALUES);
    for (uint32_t i = 0; i < expiring.count; i++) {
        part_push(L, expiring.items[i]);
        push_last_values(L, rbl_world_part(world, expiring.items[i]));
        lua_rawset(L, last_values);
    }
    lua_pop(L, 1);
}

rbl_part_info part_describe(lua_State *L, int index) {
    part_reference part = to_reference(L, index);
    if (current_id(L, part).index == part.id.index) return rbl_world_part(script_of(L)->world, part.id);
    const void *handle = lua_touserdata(L, index);
    lua_rawgetp(L, store_push(L, STORE_LAST_VALUES), handle);
    rbl_part_info last = *(const rbl_part_info *)lua_touserdata(L, -1);
    lua_pop(L, 2);
    return last;
}

rbl_object_id to_object(lua_State *L, int index) {
    const rbl_world *world = script_of(L)->world;
    if (rbl_world_is_sprite(world, to_part(L, index))) return rbl_world_part(world, to_part(L, index)).object;
    return (rbl_object_id){to_handle(L, index, HANDLE_OBJECT)};
}

static _Noreturn void raise_needs_colon(lua_State *L, const char *receiver) {
    const binding *call = binding_running(L);
    raise_bad_input(L, "call it with a colon, as in %s:%s%s", receiver, call->name,
                    call->options ? " { ... }" : "()");
}

rbl_part_id part_self(lua_State *L) {
    rbl_part_id part = to_part(L, 1);
    if (!part.index) raise_needs_colon(L, "part");
    return part;
}

rbl_object_id object_self(lua_State *L) {
    rbl_object_id object = to_object(L, 1);
    if (!object.index) raise_needs_colon(L, "object");
    return object;
}

rbl_lattice_id lattice_self(lua_State *L) {
    rbl_lattice_id lattice = {to_handle(L, 1, HANDLE_LATTICE)};
    if (!lattice.index) raise_needs_colon(L, "lattice");
    return lattice;
}

rbl_constraint_id constraint_self(lua_State *L) {
    rbl_constraint_id constraint = {to_handle(L, 1, HANDLE_CONSTRAINT)};
    if (!constraint.index) raise_needs_colon(L, "constraint");
    return constraint;
}

rbl_grid_id grid_self(lua_State *L) {
    rbl_grid_id grid = to_grid(L, 1);
    if (!grid.index) raise_needs_colon(L, "grid");
    return grid;
}

rbl_part_list find_parts(lua_State *L, const rbl_part_filter *filter) {
    rbl_error error;
    rbl_part_list found;
    world_changed(L, rbl_world_find_parts(world_to_change(L), filter, &found, &error), &error);
    return found;
}

part_reference read_part_reference(lua_State *L, int index, const char *field) {
    if (lua_type(L, index) == LUA_TSTRING)
        return (part_reference){.name = keep_text(L, read_string(L, index, field))};
    part_reference part = to_reference(L, index);
    if (!part.id.index) raise_wrong_value(L, index, field, "one part, or its name or path");
    return part;
}

/// Brings the index of paths up to date, and pushes what it has for one.
static int look_up_path(lua_State *L, int paths, const char *path) {
    script *self = script_of(L);
    for (; self->paths_indexed < rbl_world_part_count(self->world); self->paths_indexed++) {
        rbl_part_id id = {self->paths_indexed + 1};
        rbl_part_info part = rbl_world_part(self->world, id);
        if (part.discarded) continue;
        part_push(L, id);
        lua_setfield(L, paths, part.path);
    }
    return lua_getfield(L, paths, path);
}

/// Only a scene that uses paths pays for their index.
rbl_part_id part_at_path(lua_State *L, const char *path) {
    int paths = store_push(L, STORE_PATHS);
    if (look_up_path(L, paths, path) == LUA_TNIL || part_describe(L, -1).discarded) {
        // A piece may have taken an id that was looked at before.
        lua_pop(L, 1);
        script_of(L)->paths_indexed = 0;
        look_up_path(L, paths, path);
    }
    rbl_part_id part = to_part(L, -1);
    lua_pop(L, 2);
    return part;
}

/// The part whose path is "object/name/index", or null if the text is no path.
static rbl_part_id find_by_path(lua_State *L, const char *path) {
    if (strchr(path, '/') == strrchr(path, '/')) return (rbl_part_id){0};
    rbl_part_id part = part_at_path(L, path);
    if (!part.index) raise_unknown_key(L, "part path", path, store_push(L, STORE_PATHS));
    return part;
}

rbl_part_id resolve_part(lua_State *L, part_reference reference) {
    rbl_part_id id = reference.id.index ? current_id(L, reference) : find_by_path(L, reference.name);
    if (id.index) return id;
    rbl_part_list found =
        find_parts(L, &(rbl_part_filter){.name = reference.name, .states = ALL_PART_STATES});
    if (found.count == 1) return found.items[0];
    raise_bad_input(L, "%u parts are named '%s'; give a handle, or a path such as '%s'", found.count,
                    reference.name, rbl_world_part(script_of(L)->world, found.items[found.count - 1]).path);
}

/// Its upvalues are the methods of each kind.
static int handle_index(lua_State *L) {
    handle_kind kind = kind_of(L, 1);
    int methods = lua_upvalueindex((int)kind + 1);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, methods) != LUA_TNIL) return 1;
    if (lua_type(L, 2) != LUA_TSTRING) raise_bad_input(L, "%s is not a list", describe_value(L, 1));
    raise_unknown_key(L, kinds[kind].method, lua_tostring(L, 2), methods);
}

static int handle_set(lua_State *L) {
    raise_bad_input(L, "%s has no fields to set; use it as a key in a table of your own",
                    describe_value(L, 1));
}

static int handle_tostring(lua_State *L) {
    const rbl_world *world = script_of(L)->world;
    rbl_part_id part = to_part(L, 1);
    rbl_lattice_id lattice = {to_handle(L, 1, HANDLE_LATTICE)};
    if (part.index)
        lua_pushfstring(L, "part %s", part_describe(L, 1).path);
    else if (lattice.index)
        lua_pushfstring(L, "lattice %s", rbl_world_lattice(world, lattice).name);
    else if (kind_of(L, 1) == HANDLE_CONSTRAINT)
        lua_pushfstring(L, "constraint %d", (int)to_handle(L, 1, HANDLE_CONSTRAINT));
    else if (to_grid(L, 1).index)
        lua_pushfstring(L, "grid %s", rbl_world_grid(world, to_grid(L, 1)).name);
    else
        lua_pushfstring(L, "object %s", rbl_world_object_name(world, to_object(L, 1)));
    return 1;
}

void handles_open(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__newindex", handle_set}, {"__tostring", handle_tostring}, {"__concat", text_concatenate}, {0}};
    lua_pushlightuserdata(L, NULL); // All light userdata share one metatable.
    lua_newtable(L);
    luaL_setfuncs(L, metamethods, 0);
    lua_pushliteral(L, "handle");
    lua_setfield(L, -2, "__metatable");
    for (int kind = 0; kind < HANDLE_KINDS; kind++) {
        lua_newtable(L);
        for (const binding *const *methods = kinds[kind].methods; *methods; methods++)
            bindings_register(L, *methods, true);
    }
    lua_pushcclosure(L, handle_index, HANDLE_KINDS);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    lua_pop(L, 1);
}

const binding *const *handle_methods(int kind, const char **name) {
    if (kind >= HANDLE_KINDS) return NULL;
    *name = kinds[kind].method;
    return kinds[kind].methods;
}
