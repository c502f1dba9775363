#include "lua/bindings/building/models.h"

#include <string.h>

#include "lua/bindings/building/building.h"
#include "lua/bindings/handles.h"
#include "lua/bindings/record.h"
#include "lua/import/guess.h"
#include "lua/import/mesh_settings.h"
#include "lua/import/model_cache.h"
#include "lua/import/split.h"
#include "lua/sandbox/errors.h"
#include "lua/sandbox/files.h"

/// A part reaches the lowest point if it comes within this share of the model's height, or within a
/// millimetre.
static const float FOOTING_SHARE = 0.005f, LEAST_FOOTING = 0.001f;

typedef struct {
    object_request object; ///< First, for object_options.
    const char *file;
    rbl_material_id material;
    script_strings tags;
    float tolerance, gap;
    uint32_t max_cuts;
    int scale, materials, grounded, meshes, split; ///< Stack indices.
} model_request;

#define MODEL(member) .stored_at = IN(model_request, member)

static const option model_options[] = {
    {"file", "A mesh file that Assimp reads, relative to the Lua file that names it.", OPTION_TEXT,
     MODEL(file), .required = true},
    {"scale", "Metres in a unit of the file: a number, or one for each axis. Default 1.", OPTION_VALUE,
     MODEL(scale), .accepts = "number|Triple"},
    {"material", "The material of meshes that are given none. Default a guess.", OPTION_MATERIAL,
     MODEL(material)},
    {"materials", "Materials by the name of a mesh, or of a material in the file.", OPTION_VALUE,
     MODEL(materials), .accepts = "table<string, Material>"},
    {"grounded",
     "`true` grounds the parts that reach its lowest point, and a list names meshes. Default false.",
     OPTION_VALUE, MODEL(grounded), .accepts = "boolean|string[]"},
    {"tags", "Tags for all its parts.", OPTION_TEXTS, MODEL(tags)},
    {"meshes", "Settings by the name of a mesh.", OPTION_VALUE, MODEL(meshes),
     .accepts = "table<string, Fields>", .fields = mesh_options},
    {"split", "Vertex ranges that become meshes of their own.", OPTION_VALUE, MODEL(split),
     .accepts = "Fields[]", .fields = split_options},
    {"tolerance", "How far parts may stray from a component, as a share of its longest side. Default 0.01.",
     OPTION_FLOAT, MODEL(tolerance), .min = 0.001, .max = 1},
    {"gap", "Metres between components that still bond. Default 1% of the smaller, and at least 2 mm.",
     OPTION_FLOAT, MODEL(gap), .max = 100},
    {"max_cuts", "The most cuts made to follow its shape. Each adds at most one part. Default 1000.",
     OPTION_COUNT, MODEL(max_cuts)},
    {.more = object_options},
};

typedef struct {
    model_request request;
    model_file file;
    mesh_settings *settings; ///< For each mesh.
    script_strings material_patterns;
    bool stands_on_lowest;
} model_builder;

static void apply_scale(lua_State *L, const model_builder *self) {
    int index = self->request.scale;
    if (!index) return;
    float even = (float)lua_tonumber(L, index);
    rbl_vec3 scale =
        lua_type(L, index) == LUA_TNUMBER ? rbl_vec(even, even, even) : read_vector(L, index, "scale");
    if (!(scale.x > 0 && scale.y > 0 && scale.z > 0 && isfinite(even)))
        raise_wrong_value(L, index, "scale", "above 0");
    rbl_vec3 for_normals = rbl_normalize(rbl_vec(1 / scale.x, 1 / scale.y, 1 / scale.z));
    for (const file_mesh *mesh = self->file.meshes; mesh < self->file.meshes + self->file.mesh_count;
         mesh++) {
        for (rbl_mesh_vertex *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count;
             vertex++) {
            vertex->position = rbl_mul(vertex->position, scale);
            vertex->normal = rbl_normalize(rbl_mul(vertex->normal, for_normals));
        }
    }
}

static void read_grounding(lua_State *L, model_builder *self) {
    int index = self->request.grounded;
    self->stands_on_lowest = index && lua_isboolean(L, index) && lua_toboolean(L, index);
    if (!index || lua_isboolean(L, index)) return;
    if (!lua_istable(L, index) && lua_type(L, index) != LUA_TSTRING)
        raise_wrong_value(L, index, "grounded", "true, false or a list of mesh names");
    script_strings names = {0};
    option_read(L, index, &(option){"grounded", .type = OPTION_TEXTS}, &names);
    for (size_t i = 0; i < names.count; i++) {
        meshes_check_pattern(L, &self->file, names.items[i], false);
        for (uint32_t k = 0; k < self->file.mesh_count; k++)
            self->settings[k].def.grounded |= mesh_matches(&self->file.meshes[k], names.items[i]);
    }
}

static void check_parents(lua_State *L, const model_builder *self) {
    for (uint32_t i = 0; i < self->file.mesh_count; i++) {
        rbl_suggestion parent = {.typed = self->settings[i].def.joint_to};
        bool is_known = !parent.typed || !self->settings[i].def.joint;
        for (uint32_t k = 0; k < self->file.mesh_count && !is_known; k++) {
            is_known = strcmp(parent.typed, self->settings[k].def.name) == 0;
            rbl_suggestion_offer(&parent, self->settings[k].def.name);
        }
        if (!is_known) raise_unknown(L, "parent", &parent);
    }
}

static void read_settings(lua_State *L, model_builder *self) {
    model_file *file = &self->file;
    script_strings patterns = meshes_push_patterns(L, self->request.meshes, "meshes", file, false);
    self->material_patterns = meshes_push_patterns(L, self->request.materials, "materials", file, true);
    self->settings = push_scratch(L, file->mesh_count, sizeof *self->settings);
    for (uint32_t i = 0; i < file->mesh_count; i++)
        self->settings[i] = mesh_settings_read(L, file, &file->meshes[i], self->request.meshes, patterns);
    read_grounding(L, self);
    check_parents(L, self);
}

static const rbl_model *make_model(lua_State *L, const model_builder *self) {
    const model_file *file = &self->file;
    rbl_mesh *meshes = push_scratch(L, file->mesh_count, sizeof *meshes);
    bool has_any = false;
    for (uint32_t i = 0; i < file->mesh_count; i++) {
        const file_mesh *mesh = &file->meshes[i];
        const mesh_settings *settings = &self->settings[i];
        rbl_fill fill = !settings->has_hollow ? RBL_FILL_GUESS
                        : settings->hollow    ? RBL_FILL_HOLLOW
                                              : RBL_FILL_SOLID;
        meshes[i] = (rbl_mesh){mesh->vertices, mesh->triangles,    mesh->vertex_count, mesh->triangle_count,
                               fill,           settings->thickness};
        if (settings->ignore) meshes[i].vertex_count = meshes[i].triangle_count = 0;
        has_any |= !settings->ignore;
    }
    if (!has_any) raise_bad_input(L, "%s: every mesh is ignored", file->path);
    rbl_model_def def = {meshes,
                         file->paints,
                         file->mesh_count,
                         file->material_count,
                         self->request.tolerance,
                         self->request.gap,
                         self->request.max_cuts,
                         script_of(L)->def->world.max_memory};
    return model_cache_get(L, file->path, &def);
}

static rbl_material_id choose_material(lua_State *L, const model_builder *self, const rbl_model_part *part) {
    const file_mesh *mesh = &self->file.meshes[part->mesh];
    const file_material *own = &self->file.materials[part->paint];
    rbl_material_id material = self->settings[part->mesh].def.material;
    for (size_t i = 0; i < self->material_patterns.count; i++) {
        const char *pattern = self->material_patterns.items[i];
        if (!mesh_matches(mesh, pattern) && !name_matches(own->name, pattern)) continue;
        lua_getfield(L, self->request.materials, pattern);
        option_read(L, lua_gettop(L), &(option){"each of materials", .type = OPTION_MATERIAL}, &material);
        lua_pop(L, 1);
    }
    const rbl_world *world = script_of(L)->world;
    if (!material.index) material = self->request.material;
    if (!material.index) material = guess_material(world, &self->file, mesh, own);
    return material.index ? material : rbl_world_find_material(world, "concrete", NULL);
}

/// A part's box along the world's axes, from the object's origin.
static rbl_bounds reach_of(const rbl_model_part *part, rbl_quat rotation) {
    rbl_bounds bounds = RBL_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < part->point_count; i++)
        bounds = rbl_bounds_include(bounds, rbl_rotate(rotation, rbl_add(part->position, part->points[i])));
    return bounds;
}

/// The height that a part must get down to, to be grounded.
static float footing_of(const rbl_model *model, rbl_quat rotation) {
    rbl_bounds all = RBL_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < model->part_count; i++)
        all = rbl_bounds_union(all, reach_of(&model->parts[i], rotation));
    return all.min.y + rbl_max(LEAST_FOOTING, FOOTING_SHARE * (all.max.y - all.min.y));
}

static rbl_skin push_plain_skin(lua_State *L, rbl_skin skin, rbl_color color) {
    rbl_skin_vertex *vertices = push_scratch(L, skin.vertex_count, sizeof *vertices);
    for (uint32_t i = 0; i < skin.vertex_count; i++)
        vertices[i] = skin.vertices[i], vertices[i].color = color;
    skin.vertices = vertices;
    return skin;
}

static script_strings push_joined(lua_State *L, script_strings a, script_strings b) {
    const char **items = push_scratch(L, a.count + b.count, sizeof *items);
    for (size_t i = 0; i < a.count + b.count; i++) items[i] = i < a.count ? a.items[i] : b.items[i - a.count];
    return (script_strings){items, a.count + b.count};
}

static void build_parts(lua_State *L, const model_builder *self, const rbl_model *model,
                        rbl_object_id object) {
    rbl_quat rotation = self->request.object.def.pose.rotation;
    float footing = self->stands_on_lowest ? footing_of(model, rotation) : -FLT_MAX;
    int top = lua_gettop(L);
    for (const rbl_model_part *part = model->parts; part < model->parts + model->part_count; part++) {
        const mesh_settings *settings = &self->settings[part->mesh];
        part_request made = {settings->def, .tags = push_joined(L, self->request.tags, settings->tags)};
        rbl_part_def *def = &made.def;
        def->object = object;
        def->shape = RBL_SHAPE_HULL;
        def->pose.position = part->position;
        def->points = part->points, def->point_count = part->point_count;
        def->material = choose_material(L, self, part);
        def->grounded |= !settings->has_grounded && reach_of(part, rotation).min.y <= footing;

        if (def->color == RBL_COLOR_OF_MATERIAL && !self->file.materials[part->paint].has_color)
            def->color = rbl_world_material(script_of(L)->world, def->material)->color;
        rbl_skin skin =
            def->color == RBL_COLOR_OF_MATERIAL ? part->skin : push_plain_skin(L, part->skin, def->color);
        if (def->color == RBL_COLOR_OF_MATERIAL) def->color = part->color;
        def->skin = skin.triangle_count ? &skin : NULL;
        build_part(L, &made);
        lua_settop(L, top);
    }
}

static void tell_host(lua_State *L, const model_file *file, const rbl_model *model) {
    const script_def *def = script_of(L)->def;
    script_model summary = {file->path, file->mesh_count, .pieces = model->piece_count,
                            .thin_pieces = model->hollow_count, .parts = model->part_count};
    for (uint32_t i = 0; i < file->mesh_count; i++) summary.triangles += file->meshes[i].triangle_count;
    for (uint32_t i = 0; i < model->part_count; i++)
        summary.deviation = rbl_max(summary.deviation, model->parts[i].deviation);
    if (def->model) def->model(def->context, &summary);
}

/// The file's name with no folder or extension.
static const char *push_stem(lua_State *L, const char *path) {
    const char *name = basename(path), *dot = strrchr(name, '.');
    size_t length = dot && dot > name ? (size_t)(dot - name) : strlen(name);
    return lua_pushlstring(L, name, length < RBL_MAX_NAME ? length : RBL_MAX_NAME);
}

static int call_model(lua_State *L) {
    rbl_model_def usual = rbl_model_def_default();
    model_builder self = {.request = {{.def = rbl_object_def_default()},
                                      .tolerance = usual.tolerance,
                                      .gap = usual.gap,
                                      .max_cuts = usual.max_cuts}};
    self.request.object.def.name = NULL;
    binding_read(L, &self.request);
    self.file = model_file_read(L, files_locate(L, self.request.file), self.request.split);
    luaL_checkstack(L, 2 * LUA_MINSTACK, NULL);
    const char *stem = push_stem(L, self.file.path);
    if (!self.request.object.def.name) self.request.object.def.name = stem;
    for (file_mesh *mesh = self.file.meshes; mesh < self.file.meshes + self.file.mesh_count; mesh++)
        if (!*mesh->names[0] || *mesh->names[0] == '<') mesh->names[0] = stem; // Assimp's own are in <>.
    if (self.request.split) meshes_split(L, self.request.split, &self.file);
    apply_scale(L, &self);
    read_settings(L, &self);

    const rbl_model *model = make_model(L, &self);
    rbl_object_id object = build_object(L, &self.request.object);
    build_parts(L, &self, model, object);
    tell_host(L, &self.file, model);
    object_push(L, object);
    return 1;
}

const binding model_calls[] = {
    {"model", call_model, "Builds an object from a mesh file.", model_options, .gives = "Object"},
    {0},
};

static int run_model_scene(lua_State *L) {
    const script_def *def = script_of(L)->def;
    // With no ground, which would hide whatever is below the file's origin.
    lua_getglobal(L, "scene");
    lua_newtable(L);
    set_boolean_field(L, "ground", false);
    lua_call(L, 1, 0);
    binding_push(L, model_calls, false);
    lua_newtable(L);
    set_text_field(L, "file", basename(def->path));
    set_number_field(L, "scale", def->model_scale);
    set_boolean_field(L, "grounded", true);
    lua_call(L, 1, 0);
    return 0;
}

void models_push_scene(lua_State *L) { lua_pushcfunction(L, run_model_scene); }
