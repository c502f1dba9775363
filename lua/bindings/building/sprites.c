/// sprite{}: its fields, which a file may give too.
#include "lua/bindings/building/sprites.h"

#include <string.h>

#include "lua/bindings/building/building.h"
#include "lua/bindings/handles.h"
#include "lua/import/sprite_file.h"
#include "lua/import/sprite_maps.h"
#include "lua/sandbox/errors.h"
#include "lua/sandbox/files.h"
#include "lua/sandbox/limits.h"

typedef struct {
    part_request part; ///< First, so that `part_options` read into it.
    rbl_sprite_def def;
    const char *file, *maps[SPRITE_MAPS];
    rbl_vec3 anchor;
    bool has_anchor;
} sprite_request;

#define SPRITE(member) .stored_at = IN(sprite_request, member)

/// The maps come first, in their own order.
static const option sprite_options[] = {
    [SPRITE_ALBEDO] = {"albedo", "A PNG file of colours, whose alpha says what is covered.", OPTION_TEXT,
                       SPRITE(maps[SPRITE_ALBEDO])},
    [SPRITE_HEIGHT] = {"height", "A PNG file: how near the viewer the front is.", OPTION_TEXT,
                       SPRITE(maps[SPRITE_HEIGHT])},
    [SPRITE_HEIGHT_BACK] = {"height_back", "A PNG file: how near the viewer the back is.", OPTION_TEXT,
                            SPRITE(maps[SPRITE_HEIGHT_BACK])},
    [SPRITE_NORMAL] = {"normal", "A PNG file of the front's normals.", OPTION_TEXT,
                       SPRITE(maps[SPRITE_NORMAL])},
    [SPRITE_EMISSION] = {"emission", "A PNG file of the light that it gives.", OPTION_TEXT,
                         SPRITE(maps[SPRITE_EMISSION])},
    [SPRITE_DEBRIS] = {"debris", "A PNG file that is white where it turns into leaves or sparks.",
                       OPTION_TEXT, SPRITE(maps[SPRITE_DEBRIS])},
    {"file", "A sprite.json, which gives the fields that the call does not.", OPTION_TEXT, SPRITE(file)},
    {"view", "The direction in which the maps were seen, before `rotation`. Default {0, 0, -1}.",
     OPTION_VECTOR, SPRITE(def.view)},
    {"texel", "Metres along a texel's side. Default 0.045.", OPTION_FLOAT, SPRITE(def.texel),
     .positive = true},
    {"depth", "Metres from black to white in the height maps. Default the maps' width.", OPTION_FLOAT,
     SPRITE(def.depth), .positive = true},
    {"anchor", "What stands at `position`: {column, row, height from 0 to 1}. Default its foot.",
     OPTION_VECTOR, SPRITE(anchor), IN(sprite_request, has_anchor)},
    {.more = part_options},
};

/// Adds what the request's file says of the fields that the table at `given` leaves out.
static void read_file(lua_State *L, int given, sprite_request *request) {
    const char *path = files_locate(L, request->file);
    int fields = sprite_file_push(L, path, given);
    const char *own[SPRITE_MAPS];
    memcpy(own, request->maps, sizeof own);
    options_read(L, fields, sprite_options, path, request);
    for (int map = 0; map < SPRITE_MAPS; map++)
        if (request->maps[map] && !own[map]) request->maps[map] = files_beside(L, path, request->maps[map]);
}

static void read_request(lua_State *L, sprite_request *request) {
    luaL_checkstack(L, 8 * SPRITE_MAPS, NULL);
    int given = binding_read(L, request);
    for (int map = 0; map < SPRITE_MAPS; map++)
        if (request->maps[map]) request->maps[map] = files_locate(L, request->maps[map]);
    if (request->file) read_file(L, given, request);
    for (int map = 0; map < SPRITE_REQUIRED_MAPS; map++)
        if (!request->maps[map]) raise_bad_input(L, "missing field '%s'", sprite_options[map].name);
}

static void read_maps(lua_State *L, sprite_request *request) {
    rbl_error error;
    rbl_sprite_def *def = &request->def;
    if (!sprite_maps_measure(request->maps, &def->width, &def->height, &error)) raise_error(L, &error);
    rbl_texel *texels = push_scratch(L, (size_t)def->width * def->height, sizeof *texels);
    if (!sprite_maps_read(request->maps, def->width, def->height, texels, &error)) raise_error(L, &error);
    def->texels = texels;
}

/// A sprite on its own is an object, whose frame is at its anchor.
static void give_own_object(lua_State *L, rbl_part_def *part) {
    rbl_object_def object = rbl_object_def_default();
    object.name = part->name ? part->name : "sprite";
    object.pose = part->pose;
    part->pose = RBL_POSE_IDENTITY;
    rbl_error error;
    part->object = rbl_world_add_object(world_to_change(L), &object, &error);
    world_changed(L, part->object.index, &error);
}

static int call_sprite(lua_State *L) {
    sprite_request request = {.part.def = rbl_part_def_default(), .def = rbl_sprite_def_default()};
    if (binding_is_method(L)) request.part.def.object = object_self(L);
    read_request(L, &request);
    read_maps(L, &request);
    if (request.has_anchor) request.def.anchor = &request.anchor;
    if (!binding_is_method(L)) give_own_object(L, &request.part.def);
    settle_part_request(L, &request.part);
    request.def.part = request.part.def;

    rbl_error error;
    rbl_part_id part = rbl_world_add_sprite(world_to_change(L), &request.def, &error);
    world_changed(L, part.index, &error);
    part_push(L, part);
    return 1;
}

const binding sprite_calls[] = {
    {"sprite", call_sprite, "Builds a part from baked sprite maps.", sprite_options, .gives = "Part"},
    {0},
};
