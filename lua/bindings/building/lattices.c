#include "lua/bindings/building/lattices.h"

#include <stdio.h>

#include "lua/bindings/acting/actions.h"
#include "lua/bindings/record.h"
#include "lua/sandbox/errors.h"
#include "lua/sandbox/limits.h"

enum { NAME_SIZE = 48 };

/// Unless it is given, damping is this share of the square root of stiffness times mass.
static const float DAMPING_SHARE = 0.1f;

typedef struct {
    rbl_link_def def;
    bool has_damping;
} link_request;

typedef struct {
    rbl_lattice_def def;
    link_request link;
    int points, links, mass, pinned; ///< On the stack.
} lattice_request;

#define LATTICE(member) .stored_at = IN(lattice_request, member)

/// The fields that a lattice gives all its links, and that each link may give itself.
#define SPRING_OPTIONS(at)                                                                             \
    {"stiffness", "N/m of a link, whatever its length. Default 10,000.", OPTION_FLOAT,                 \
     (at) + IN(link_request, def.stiffness), .positive = true},                                        \
        {"damping",                                                                                    \
         "N s/m, on a link's change of length. Default `0.1 * sqrt(stiffness * mass)`.",               \
         OPTION_FLOAT,                                                                                 \
         (at) + IN(link_request, def.damping),                                                         \
         (at) + IN(link_request, has_damping),                                                         \
         .max = INFINITY},                                                                             \
    {                                                                                                  \
        "break_strain", "The share of its length by which a link may stretch or shrink. Default 0.2.", \
            OPTION_FLOAT, (at) + IN(link_request, def.break_strain), .positive = true                  \
    }

static const option link_options[] = {
    SPRING_OPTIONS(0),
    {"length", "Metres at rest. Default the distance between its points.", OPTION_FLOAT,
     IN(link_request, def.length), .positive = true},
    {0},
};

static const option lattice_options[] = {
    {"points", "A list of positions. Points are numbered from 1.", OPTION_VALUE, LATTICE(points),
     .required = true, .accepts = "Triple[]"},
    {"links", "A list of pairs of points. Links are numbered from 1.", OPTION_VALUE, LATTICE(links),
     .required = true, .accepts = "(integer[]|Fields)[]", .fields = link_options},
    {"mass", "Kilograms of each point, or a list with one for each. Default 1.", OPTION_VALUE, LATTICE(mass),
     .accepts = "number|number[]"},
    SPRING_OPTIONS(offsetof(lattice_request, link)),
    {"break_energy", "Joules that both ends of a link need before it can snap. Default 0.", OPTION_FLOAT,
     LATTICE(def.break_energy)},
    {"pinned", "A list of the points that are fixed.", OPTION_VALUE, LATTICE(pinned), .accepts = "integer[]"},
    {"name", "A name for messages. Default \"lattice\".", OPTION_TEXT, LATTICE(def.name)},
    {"position", "Where the frame is that `points` are in. Default zero.", OPTION_VECTOR,
     LATTICE(def.pose.position)},
    {"rotation", "How that frame is turned. Default zero.", OPTION_ROTATION, LATTICE(def.pose.rotation)},
    {"velocity", "Metres a second at the start. Default zero.", OPTION_VECTOR, LATTICE(def.velocity)},
    {"spin", "Degrees a second about its centre of mass. Default zero.", OPTION_VECTOR, LATTICE(def.spin)},
    {"friction", "Combines with that of what a point touches as `sqrt(a * b)`. Default 0.5.", OPTION_FLOAT,
     LATTICE(def.friction)},
    {"substep_rate",
     "The fewest substeps a second. Raise it for accuracy; stability never needs it. Default 240.",
     OPTION_FLOAT, LATTICE(def.substep_rate)},
    {"thickness", "Metres across a strut as drawn. Default 6% of the mean link.", OPTION_FLOAT,
     LATTICE(def.thickness), .positive = true},
    {"color", "The colour of a strut with no energy. Default blue.", OPTION_COLOR, LATTICE(def.color)},
    {0},
};

/// Pushes an item of a list, and writes how errors name it.
static void push_item(lua_State *L, int list, const char *field, size_t index, char name[NAME_SIZE]) {
    snprintf(name, NAME_SIZE, "%s[%zu]", field, index + 1);
    lua_rawgeti(L, list, (lua_Integer)index + 1);
}

static uint32_t read_length(lua_State *L, int list, const char *field, const char *wanted, size_t most) {
    size_t count = read_list(L, list, field, wanted);
    if (count > most) raise_over_limit(L, "%s has %zu items; the limit is %zu", field, count, most);
    return (uint32_t)count;
}

/// Reads the number of one of `count` points or links.
static uint32_t read_ordinal(lua_State *L, int index, const char *name, uint32_t count) {
    int is_whole = 0;
    lua_Integer number = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &is_whole) : 0;
    if (is_whole && number >= 1 && number <= count) return (uint32_t)number;
    index = lua_absindex(L, index);
    raise_wrong_value(L, index, name, lua_pushfstring(L, "a whole number from 1 to %d", (int)count));
}

static void read_masses(lua_State *L, int given, rbl_point_def *points, uint32_t count) {
    char name[NAME_SIZE] = "mass";
    const option field = {.name = name, .type = OPTION_FLOAT, .positive = true};
    bool is_list = given && lua_istable(L, given);
    float mass = 1;
    if (given && !is_list) option_read(L, given, &field, &mass);
    if (is_list && read_list(L, given, "mass", "a number or a list of numbers") != count)
        raise_bad_input(L, "mass must have a number for each of the %u points, and has %zu", count,
                        (size_t)lua_rawlen(L, given));
    for (uint32_t i = 0; i < count; i++) {
        if (is_list) {
            push_item(L, given, "mass", i, name);
            option_read(L, -1, &field, &mass);
            lua_pop(L, 1);
        }
        points[i].mass = mass;
    }
}

static void read_points(lua_State *L, lattice_request *request) {
    uint32_t count = read_length(L, request->points, "points", "a list of positions", RBL_MAX_LATTICE_POINTS);
    if (!count) raise_bad_input(L, "points must not be empty");
    rbl_point_def *points = push_scratch(L, count, sizeof *points);
    char name[NAME_SIZE];
    for (uint32_t i = 0; i < count; i++, lua_pop(L, 1)) {
        push_item(L, request->points, "points", i, name);
        points[i] = (rbl_point_def){.position = read_vector(L, lua_gettop(L), name)};
    }
    read_masses(L, request->mass, points, count);
    size_t pins = request->pinned ? read_list(L, request->pinned, "pinned", "a list of points' numbers") : 0;
    for (size_t i = 0; i < pins; i++, lua_pop(L, 1)) {
        push_item(L, request->pinned, "pinned", i, name);
        points[read_ordinal(L, -1, name, count) - 1].pinned = true;
    }
    request->def.points = points;
    request->def.point_count = count;
}

/// Reads what a link has besides its two points.
static void read_link_fields(lua_State *L, int table, const char *name, link_request *link) {
    int fields = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        lua_Integer place = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
        if (place == 1 || place == 2) continue;
        if (!fields) {
            lua_newtable(L);
            lua_insert(L, -3);
            fields = lua_gettop(L) - 2;
        }
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, fields);
    }
    if (fields) options_read(L, fields, link_options, name, link);
}

/// Reads the link on top of the stack.
static rbl_link_def read_link(lua_State *L, const lattice_request *request, const char *name) {
    int table = lua_gettop(L);
    const rbl_lattice_def *def = &request->def;
    double ends[2];
    bool is_pair = to_numbers(L, table, 2, ends);
    for (int i = 0; i < 2 && is_pair; i++)
        is_pair = ends[i] >= 1 && ends[i] <= def->point_count && ends[i] == floor(ends[i]);
    if (!is_pair)
        raise_wrong_value(L, table, name,
                          lua_pushfstring(L, "a pair of points, each from 1 to %d", (int)def->point_count));
    link_request link = request->link;
    link.def.a = (uint32_t)ends[0];
    link.def.b = (uint32_t)ends[1];
    read_link_fields(L, table, name, &link);
    float mass = rbl_min(def->points[link.def.a - 1].mass, def->points[link.def.b - 1].mass);
    if (!link.has_damping) link.def.damping = DAMPING_SHARE * sqrtf(link.def.stiffness * mass);
    return link.def;
}

static void read_links(lua_State *L, lattice_request *request) {
    uint32_t count =
        read_length(L, request->links, "links", "a list of pairs of points", RBL_MAX_LATTICE_LINKS);
    rbl_link_def *links = push_scratch(L, count, sizeof *links);
    char name[NAME_SIZE];
    int top = lua_gettop(L);
    for (uint32_t i = 0; i < count; i++, lua_settop(L, top)) {
        push_item(L, request->links, "links", i, name);
        links[i] = read_link(L, request, name);
    }
    request->def.links = links;
    request->def.link_count = count;
}

static int call_lattice(lua_State *L) {
    lattice_request request = {.def = rbl_lattice_def_default(), .link.def = rbl_link_def_default()};
    binding_read(L, &request);
    request.def.spin = rbl_scale(request.def.spin, RBL_TAU_F / 360);
    read_points(L, &request);
    read_links(L, &request);
    rbl_error error;
    rbl_lattice_id id = rbl_world_add_lattice(world_to_change(L), &request.def, &error);
    world_changed(L, id.index, &error);
    script_of(L)->is_scene = true;
    lattice_push(L, id);
    return 1;
}

static int lattice_thrust(lua_State *L) {
    rbl_action action = rbl_action_default(RBL_ACTION_THRUST);
    action.thrust.lattice = lattice_self(L);
    action_request request = action_read(L, action);
    return action_submit(L, &request, action_run);
}

static int submit_pin(lua_State *L, bool pinned) {
    action_request request =
        action_read(L, (rbl_action){RBL_ACTION_PIN, .pin = {lattice_self(L), .pinned = pinned}});
    return action_submit(L, &request, action_run_shaping);
}

static int lattice_pin(lua_State *L) { return submit_pin(L, true); }
static int lattice_unpin(lua_State *L) { return submit_pin(L, false); }

static int lattice_name(lua_State *L) {
    rbl_lattice_id id = lattice_self(L);
    binding_limit_arguments(L, 1);
    lua_pushstring(L, rbl_world_lattice(script_of(L)->world, id).name);
    return 1;
}

static int lattice_info(lua_State *L) {
    rbl_lattice_id id = lattice_self(L);
    binding_limit_arguments(L, 1);
    rbl_lattice_info info = rbl_world_lattice(script_of(L)->world, id);
    rbl_lattice_totals totals = rbl_world_lattice_totals(script_of(L)->world, id);
    lua_newtable(L);
    set_count_field(L, "points", info.points);
    set_count_field(L, "links", info.links);
    set_count_field(L, "broken", info.broken);
    set_count_field(L, "substeps", info.substeps);
    set_count_field(L, "stalls", info.stalls);
    set_boolean_field(L, "asleep", info.asleep);
    set_number_field(L, "mass", totals.mass);
    set_number_field(L, "energy", totals.energy);
    set_number_field(L, "kinetic", totals.kinetic);
    set_number_field(L, "elastic", totals.elastic);
    set_number_field(L, "potential", totals.potential);
    set_number_field(L, "work", totals.work);
    set_number_field(L, "trimmed", totals.trimmed);
    set_vector_field(L, "position", totals.center);
    set_vector_field(L, "velocity", rbl_scale(totals.momentum, (float)(1 / totals.mass)));
    set_vector_field(L, "momentum", totals.momentum);
    set_vector_field(L, "angular_momentum", totals.angular_momentum);
    seal_record(L);
    return 1;
}

static int lattice_point(lua_State *L) {
    const rbl_world *world = script_of(L)->world;
    rbl_lattice_id id = lattice_self(L);
    binding_limit_arguments(L, 2);
    rbl_point_info point = rbl_world_lattice_point(
        world, id, read_ordinal(L, 2, "the point", rbl_world_lattice(world, id).points));
    lua_newtable(L);
    set_vector_field(L, "position", point.position);
    set_vector_field(L, "velocity", point.velocity);
    set_number_field(L, "mass", point.mass);
    set_number_field(L, "energy", point.energy);
    set_boolean_field(L, "pinned", point.pinned);
    if (point.parent)
        set_count_field(L, "parent", point.parent);
    else
        set_boolean_field(L, "parent", false);
    seal_record(L);
    return 1;
}

static int lattice_link(lua_State *L) {
    const rbl_world *world = script_of(L)->world;
    rbl_lattice_id id = lattice_self(L);
    binding_limit_arguments(L, 2);
    rbl_link_info link =
        rbl_world_lattice_link(world, id, read_ordinal(L, 2, "the link", rbl_world_lattice(world, id).links));
    lua_newtable(L);
    set_count_field(L, "a", link.a);
    set_count_field(L, "b", link.b);
    set_boolean_field(L, "stub", link.is_stub);
    set_number_field(L, "length", link.length);
    set_number_field(L, "strain", link.strain);
    set_number_field(L, "tension", link.tension);
    seal_record(L);
    return 1;
}

const binding lattice_calls[] = {
    {"lattice", call_lattice, "Builds point masses joined by springs.", lattice_options, .gives = "Lattice"},
    {0},
};

const binding lattice_methods[] = {
    {"thrust", lattice_thrust, "Pushes a point with a steady force.", action_options[RBL_ACTION_THRUST]},
    {"pin", lattice_pin, "Stops a point, and fixes it where it is.", action_options[RBL_ACTION_PIN]},
    {"unpin", lattice_unpin, "Frees a pinned point.", action_options[RBL_ACTION_PIN]},
    {"name", lattice_name, .summary = "Its name.", .gives = "string"},
    {"info", lattice_info, .summary = "Its counts, energy and momentum.",
     .gives = "{ points: integer, links: integer, broken: integer, substeps: integer, stalls: integer, "
              "asleep: boolean, mass: number, energy: number, kinetic: number, elastic: number, potential: "
              "number, work: number, trimmed: number, position: Vector, velocity: Vector, momentum: Vector, "
              "angular_momentum: Vector }"},
    {"point", lattice_point, .summary = "One of its points, by number.", .takes = "point: integer",
     .gives = "{ position: Vector, velocity: Vector, mass: number, energy: number, pinned: boolean, parent: "
              "integer|false }"},
    {"link", lattice_link, .summary = "One of its links or stubs, by number.", .takes = "link: integer",
     .gives = "{ a: integer, b: integer, stub: boolean, length: number, strain: number, tension: number }"},
    {0},
};
