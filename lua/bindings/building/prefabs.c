#include "lua/bindings/building/prefabs.h"

#include <string.h>

#include "lua/bindings/binding.h"
#include "lua/bindings/building/building.h"
#include "lua/bindings/building/layers.h"
#include "lua/bindings/handles.h"
#include "lua/bindings/scene/setup.h"
#include "lua/sandbox/errors.h"

#define PRELUDE_FILES(X) \
    X(arch)              \
    X(bridge)            \
    X(building)          \
    X(chimney) X(facade) X(flight) X(floor) X(house) X(kit) X(masonry) X(roof) X(stairs) X(tree) X(wall)
#define DECLARE_FILE(name) extern const char embedded_lua_prelude_##name##_lua[];
#define LIST_FILE(name) {#name, embedded_lua_prelude_##name##_lua},

PRELUDE_FILES(DECLARE_FILE)

static const struct { const char *name, *source; } prelude[] = {PRELUDE_FILES(LIST_FILE)};

/// Metres: the range of a prefab's measurements.
#define SPAN .min = 0.01, .max = RBL_MAX_PART_SIZE

typedef struct {
    part_request part;   ///< First, as part_options counts from it.
    int block, openings; ///< Stack indices.
} prefab_request;

#define BLOCK(summary) \
    { "block", summary, OPTION_VALUE, .stored_at = IN(prefab_request, block), .accepts = "number|number[]" }

static const option opening_options[] = {
    {"at", "{u, v}: its lower left corner, in metres from the wall's.", OPTION_PAIR, .required = true,
     .max = INFINITY},
    {"size", "{width, height}.", OPTION_PAIR, .required = true, SPAN},
    {"fill", "The material of a pane or door in it.", .type = OPTION_MATERIAL},
    {0},
};

static const option wall_options[] = {
    {"size", "{length, height, thickness}. Default {4, 2.5, 0.3}.", OPTION_VECTOR, SPAN},
    BLOCK("About how large a block is: one number, {length, height}, or those and a thickness. Default {1, "
          "0.5}."),
    {"openings", "Doorways and windows.", OPTION_VALUE, .stored_at = IN(prefab_request, openings),
     .accepts = "Fields[]", .fields = opening_options},
    {.more = layer_options},
};

static const option floor_options[] = {
    {"size", "{width, thickness, depth}. Default {4, 0.2, 4}.", OPTION_VECTOR, SPAN},
    BLOCK("About how large a slab is: one number, or {width, depth}. Default 1."),
    {"openings", "As a wall's, with `at = {x, z}` from the corner at -x and -z.", OPTION_VALUE,
     .stored_at = IN(prefab_request, openings), .accepts = "Fields[]", .fields = opening_options},
    {.more = layer_options},
};

static const option stairs_options[] = {
    {"size", "{width, rise, run}. Default {1.2, 1.8, 2.8}.", OPTION_VECTOR, SPAN},
    {"steps", "How many steps. Default one for each 0.18 m of rise.", OPTION_COUNT, .positive = true},
    {.more = part_options},
};

static const option tree_options[] = {
    {"height", "Metres to the top of the crown. Default 5.", OPTION_FLOAT, .min = 0.5, .max = 200},
    {"radius", "The radius of the crown. Default 0.38 of `height`.", OPTION_FLOAT, .min = 0.1, .max = 100},
    {"branches", "How many branches, each with a tuft of leaves. Default 6.", OPTION_COUNT, .max = 32},
    {"leaves", "The crown's material. Default \"foliage\".", .type = OPTION_MATERIAL},
    {"leaf_color", "The crown's colour. Default its material's.", .type = OPTION_COLOR},
    {.more = part_options},
};

static const option house_options[] = {
    {"size", "{width, height of a storey, depth}. Default {7, 2.6, 5}.", OPTION_VECTOR, .min = 2.4,
     .max = RBL_MAX_PART_SIZE},
    {"storeys", "How many storeys. Default 2.", OPTION_COUNT, .min = 1, .max = 100},
    BLOCK("About how large a wall's block is: one number, or {length, height}. Default {1, 0.55}."),
    {"pitch", "The roof's slope, in degrees. Default 42.", OPTION_FLOAT, .min = 10, .max = 60},
    {"roof", "The roof's material. Default \"tile\".", .type = OPTION_MATERIAL},
    {"roof_color", "The roof's colour.", .type = OPTION_COLOR},
    {"trim_color", "The colour of the door and shutters. Default teal.", .type = OPTION_COLOR},
    {"chimney", "Whether it has a chimney. Default true.", .type = OPTION_BOOLEAN},
    {.more = layer_options},
};

static const option building_options[] = {
    {"storeys", "How many storeys. Default 4.", OPTION_COUNT, .min = 1, .max = 100},
    {"bays", "How many bays, {along x, along z}. Default {3, 2}.", OPTION_PAIR, .min = 1, .max = 100},
    {"bay", "Metres between columns. Default 5.", OPTION_FLOAT, .min = 3, .max = 8},
    {"storey_height", "Metres from floor to floor. Default 3.", OPTION_FLOAT, .min = 2, .max = 6},
    {"windows", "Whether the storeys above the first are glazed. Panes hold nothing up. Default true.",
     .type = OPTION_BOOLEAN},
    {.more = part_options},
};

static const option bridge_options[] = {
    {"spans", "How many spans. Default 3.", OPTION_COUNT, .min = 1, .max = 100},
    {"span", "Clear metres between piers. Default 12.", OPTION_FLOAT, .min = 3, .max = 40},
    {"height", "Metres up to the road. It must leave 0.5 m under the deck. Default 6.", OPTION_FLOAT,
     .min = 1, .max = 100},
    {"width", "Metres across the deck. Default 4.", OPTION_FLOAT, .min = 1, .max = 40},
    {.more = part_options},
};

static const option arch_options[] = {
    {"span", "Clear metres between the abutments. Default 6.", OPTION_FLOAT, .min = 0.5, .max = 200},
    {"rise",
     "Metres from their tops up to the keystone: a twentieth to a half of `span`. Default half of `span`.",
     OPTION_FLOAT, SPAN},
    {"thickness", "Metres through the ring. Default a tenth of `span`.", OPTION_FLOAT, SPAN},
    {"depth", "Metres along z. Default a quarter of `span`.", OPTION_FLOAT, SPAN},
    {"blocks", "How many blocks make the ring. Default 15.", OPTION_COUNT, .min = 3, .max = 200},
    {.more = part_options},
};

static const option chimney_options[] = {
    {"height", "Metres. Default 20.", OPTION_FLOAT, .min = 2, .max = 200},
    {"radius", "Metres, at the foot. Default a sixteenth of `height`.", OPTION_FLOAT, .min = 0.1, .max = 20},
    {"courses", "How many rings of blocks. Default one for each 0.8 of `radius`.", OPTION_COUNT, .min = 2,
     .max = 1000},
    {.more = part_options},
};

static void check_block(lua_State *L, int index) {
    double size[3];
    option block = {.name = "block", .type = OPTION_PAIR, SPAN};
    if (lua_type(L, index) == LUA_TNUMBER) block.type = OPTION_DOUBLE;
    if (to_numbers(L, index, 3, size)) block.type = OPTION_VECTOR;
    option_read(L, index, &block, size);
}

static void check_openings(lua_State *L, int index) {
    int count = (int)read_list(L, index, "openings", "a list of {at=, size=}"), top = lua_gettop(L);
    for (int i = 1; i <= count; i++, lua_settop(L, top)) {
        const char *name = lua_pushfstring(L, "openings[%d]", i);
        lua_rawgeti(L, index, i);
        options_read(L, -1, opening_options, name, NULL);
    }
}

/// Where a prefab goes. The prelude passes it back to `native`.
typedef struct {
    rbl_object_id object;
    rbl_pose pose;
    rbl_random random;
    bool has_own_seed;
} site;

/// native.add(site, shape, fields) builds a part in the prefab's frame.
static int native_add(lua_State *L) {
    const site *at = lua_touserdata(L, 1);
    part_request request = read_shape(L, lua_tostring(L, 2), 3);
    request.def.object = at->object;
    request.def.pose = rbl_pose_mul(at->pose, request.def.pose);
    build_part(L, &request);
    return 1;
}

/// native.reserve(count) refuses a prefab at once if so many more parts would pass the limit.
static int native_reserve(lua_State *L) {
    const script *self = script_of(L);
    double count = lua_tonumber(L, 1);
    if (count + rbl_world_part_count(self->world) > self->def->world.max_parts)
        raise_over_limit(L, "about %.0f more parts would pass the limit of %u parts", count,
                         self->def->world.max_parts);
    return 0;
}

/// native.random(site) is from 0 to 1.
static int native_random(lua_State *L) {
    site *at = lua_touserdata(L, 1);
    if (!at->has_own_seed) setup_use_rule(L, RULE_SEED);
    lua_pushnumber(L, rbl_random_range(&at->random, 0, 1));
    return 1;
}

/// native.material(name) gives its colour as 0xRRGGBB, and how it breaks.
static int native_material(lua_State *L) {
    rbl_material_id id;
    option_read(L, 1, &(option){.name = "material", .type = OPTION_MATERIAL}, &id);
    const rbl_material *material = rbl_world_material(script_of(L)->world, id);
    lua_pushinteger(L, material->color);
    lua_pushstring(L, rbl_fracture_names[material->fracture]);
    return 2;
}

static int native_fail(lua_State *L) { raise_bad_input(L, "%s", lua_tostring(L, 1)); }

static int prelude_require(lua_State *L) {
    const char *name = lua_tostring(L, 1);
    if (store_get(L, STORE_PRELUDE, name) != LUA_TNIL) return 1;
    size_t file = 0;
    while (strcmp(prelude[file].name, name) != 0) file++;
    const char *source = prelude[file].source;
    if (luaL_loadbufferx(L, source, strlen(source), lua_pushfstring(L, "=prefab %s", name), "t") != LUA_OK)
        lua_error(L);
    store_get(L, STORE_PRELUDE, "_ENV");
    lua_setupvalue(L, -2, 1);
    lua_call(L, 0, 1);
    lua_pushvalue(L, -1);
    store_set(L, STORE_PRELUDE, name);
    return 1;
}

static void push_copy(lua_State *L, int table) {
    lua_newtable(L);
    for (lua_pushnil(L); lua_next(L, table);) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        lua_rawset(L, -4);
    }
}

void prefabs_open(lua_State *L) {
    static const luaL_Reg native[] = {
        {"add", native_add},           {"reserve", native_reserve}, {"random", native_random},
        {"material", native_material}, {"fail", native_fail},       {0},
    };
    static const char *const libraries[] = {"math", "string", "table"};
    // The prelude has globals of its own, so that a scene may reuse any name.
    lua_pushglobaltable(L);
    int globals = lua_gettop(L), own = globals + 1;
    push_copy(L, globals);
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++, lua_pop(L, 1)) {
        lua_getfield(L, globals, libraries[i]);
        push_copy(L, lua_gettop(L));
        lua_setfield(L, own, libraries[i]);
    }
    lua_pushcfunction(L, prelude_require);
    lua_setfield(L, own, "require");
    store_set(L, STORE_PRELUDE, "_ENV");
    luaL_newlib(L, native);
    store_set(L, STORE_PRELUDE, "native");
    lua_pop(L, 1);
}

/// Like a part's, a prefab's stream is keyed by a path, so that adding a house changes no tree.
static rbl_random random_for(lua_State *L, const part_request *request, rbl_object_id object) {
    const rbl_world *world = script_of(L)->world;
    if (request->has_seed) return rbl_random_stream(request->def.seed, "prefab");
    const char *stem =
        lua_pushfstring(L, "%s/%s", rbl_world_object_name(world, object), binding_running(L)->name);
    store_get(L, STORE_PREFAB_COUNTS, stem);
    lua_Integer number = lua_tointeger(L, -1) + 1;
    lua_pushinteger(L, number);
    store_set(L, STORE_PREFAB_COUNTS, stem);
    return rbl_random_stream(rbl_world_rules(world)->seed, lua_pushfstring(L, "prefab %s/%I", stem, number));
}

static int call_prefab(lua_State *L) {
    if (binding_is_method(L)) object_self(L);
    prefab_request request = {.part.def = rbl_part_def_default()};
    int fields = binding_read(L, &request);
    if (request.block) check_block(L, request.block);
    if (request.openings) check_openings(L, request.openings);
    site at = {.object = building_target(L), .pose = request.part.def.pose};
    at.random = random_for(L, &request.part, at.object);
    at.has_own_seed = request.part.has_seed;

    lua_pushcfunction(L, prelude_require);
    lua_pushstring(L, binding_running(L)->name);
    lua_call(L, 1, 1);
    *(site *)push_scratch(L, 1, sizeof at) = at;
    lua_pushvalue(L, fields);
    lua_call(L, 2, 1);
    return 1;
}

const binding prefab_calls[] = {
    {"wall", call_prefab, "Builds a wall of blocks, and returns them.", wall_options, .gives = "Part[]"},
    {"floor", call_prefab, "Builds a floor of slabs, and returns them.", floor_options, .gives = "Part[]"},
    {"stairs", call_prefab, "Builds a flight of stairs, and returns its steps.", stairs_options,
     .gives = "Part[]"},
    {"tree", call_prefab, "Builds a tree, and returns its parts.", tree_options, .gives = "Part[]"},
    {"house", call_prefab, "Builds a house, and returns its parts.", house_options, .gives = "Part[]"},
    {"building", call_prefab, "Builds a framed building, and returns its parts.", building_options,
     .gives = "Part[]"},
    {"bridge", call_prefab, "Builds a bridge, and returns its parts.", bridge_options, .gives = "Part[]"},
    {"arch", call_prefab, "Builds an arch, and returns its parts.", arch_options, .gives = "Part[]"},
    {"chimney", call_prefab, "Builds a chimney, and returns its parts.", chimney_options, .gives = "Part[]"},
    {0},
};
