#include "lua/bindings/building/layers.h"

#include "lua/sandbox/errors.h"

static const option coat_options[] = {
    {"material", "What the coat is made of. Default \"plaster\".", OPTION_MATERIAL,
     .stored_at = IN(rbl_coat, material)},
    {"thickness", "Metres. It lies within the part's size. Default 0.015.", OPTION_FLOAT,
     .stored_at = IN(rbl_coat, thickness)},
    {"color", "Its colour. Default the material's.", OPTION_COLOR, .stored_at = IN(rbl_coat, color)},
    {0},
};

static const option rebar_options[] = {
    {"material", "What the bars are made of. Default \"steel\".", OPTION_MATERIAL,
     .stored_at = IN(rbl_rebar, material)},
    {"spacing", "Metres between bars. Default 0.2.", OPTION_FLOAT, .stored_at = IN(rbl_rebar, spacing)},
    {"diameter", "Metres across a bar. Default 0.012.", OPTION_FLOAT, .stored_at = IN(rbl_rebar, diameter)},
    {0},
};

const option layer_options[] = {
    {"coat", "A layer over the part, which blows knock off.", OPTION_VALUE,
     .stored_at = IN(part_request, coat), .accepts = "boolean|Material|Fields", .fields = coat_options},
    {"rebar", "A square mesh of bars through the middle of the part.", OPTION_VALUE,
     .stored_at = IN(part_request, rebar), .accepts = "boolean|Material|Fields", .fields = rebar_options},
    {"axis", "The part's own axis that runs through the wall, for its coat and rebar.", OPTION_CHOICE,
     .stored_at = IN(part_request, def.layers.axis), .choices = rbl_axis_names},
    {.more = part_options},
};

/// Returns whether there is such a layer.
static bool read_layer(lua_State *L, int index, const char *name, const option *options, void *layer,
                       rbl_material_id *material) {
    if (lua_type(L, index) == LUA_TSTRING)
        option_read(L, index, &(option){.name = name, .type = OPTION_MATERIAL}, material);
    else if (lua_istable(L, index))
        options_read(L, index, options, name, layer);
    else if (!lua_isboolean(L, index))
        raise_wrong_value(L, index, name, "true, false, a material's name or a table");
    return lua_toboolean(L, index);
}

void read_layers(lua_State *L, part_request *request) {
    rbl_coat *coat = &request->def.layers.coat;
    rbl_rebar *rebar = &request->def.layers.rebar;
    if (request->coat)
        coat->present = read_layer(L, request->coat, "coat", coat_options, coat, &coat->material);
    if (request->rebar)
        rebar->present = read_layer(L, request->rebar, "rebar", rebar_options, rebar, &rebar->material);
}
