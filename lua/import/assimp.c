#include "lua/import/assimp.h"

#include <assimp/postprocess.h>
#include <stdlib.h>
#include <string.h>

#include "lua/import/formats.h"
#include "render-headless/loader/library.h"

bool assimp_load(assimp *library, rbl_error *error) {
    const library_symbol symbols[] = {
        {"aiImportFileEx", (void **)&library->import},
        {"aiGetErrorString", (void **)&library->last_error},
        {"aiGetMaterialColor", (void **)&library->color},
        {"aiGetMaterialFloatArray", (void **)&library->floats},
        {"aiGetMaterialString", (void **)&library->string},
        {"aiGetMaterialTexture", (void **)&library->texture},
        {0},
    };
    return library_load(&library_assimp, symbols, error);
}

typedef struct {
    const reader *owner;
    const struct aiScene *scene;
    const struct aiScene *numbered; ///< Of an OBJ file, if numbers are wanted.
    const cJSON *gltf;
    bool with_numbers;
    unsigned *channels;
    size_t triangle_count;
} walker;

/// A node, with what it has from those above it.
typedef struct place {
    const struct aiNode *node;
    const struct place *parent;
    rbl_mat3 axes;
    rbl_vec3 origin;
    const cJSON *gltf_node, *extras;
} place;

static rbl_vec3 vector_of(struct aiVector3D v) { return rbl_vec(v.x, v.y, v.z); }

static rbl_mesh_vertex convert_vertex(const walker *self, const place *at, const struct aiMesh *mesh,
                                      unsigned i) {
    rbl_mesh_vertex vertex = {rbl_add(rbl_mat3_apply(at->axes, vector_of(mesh->mVertices[i])), at->origin),
                              .color = {1, 1, 1}};
    if (mesh->mNormals) {
        rbl_mat3 m = at->axes, cofactors = {rbl_cross(m.y, m.z), rbl_cross(m.z, m.x), rbl_cross(m.x, m.y)};
        vertex.normal = rbl_normalize(rbl_mat3_apply(cofactors, vector_of(mesh->mNormals[i])));
    }
    if (mesh->mColors[0]) vertex.color = assimp_color(mesh->mColors[0][i], self->gltf);
    const struct aiVector3D *uv = mesh->mTextureCoords[self->channels[mesh->mMaterialIndex]];
    if (uv) vertex.u = uv[i].x, vertex.v = uv[i].y;
    return vertex;
}

static void send_name(const walker *self, record_kind kind, const char *name) {
    char text[RECORD_NAME_SIZE];
    snprintf(text, sizeof text, "%.*s", RECORD_NAME_SIZE - 1, name);
    record_send_text(self->owner, kind, strcmp(text, "defaultobject") == 0 ? "" : text);
}

static void send_labels(const walker *self, const place *at) {
    const char *own = at->gltf_node ? gltf_name(at->gltf_node) : at->node->mName.data;
    const char *of_mesh = at->gltf_node ? gltf_mesh_name(self->gltf, at->gltf_node)
                                        : self->scene->mMeshes[at->node->mMeshes[0]]->mName.data;
    send_name(self, RECORD_MESH, *own ? own : of_mesh);
    send_name(self, RECORD_ALIAS, of_mesh);
    for (const place *above = at->parent; above && above->node; above = above->parent)
        send_name(self, RECORD_ALIAS, above->node->mName.data);
    const char *extras = at->extras ? cJSON_PrintUnformatted(at->extras) : NULL;
    if (extras) record_send_text(self->owner, RECORD_EXTRAS, extras);
}

/// Assimp's own validation also refuses files over lights, cameras and empty meshes.
static void check_mesh(const walker *self, unsigned index) {
    const struct aiMesh *mesh = index < self->scene->mNumMeshes ? self->scene->mMeshes[index] : NULL;
    bool is_sound = mesh && mesh->mMaterialIndex < self->scene->mNumMaterials;
    for (unsigned i = 0; is_sound && i < mesh->mNumFaces; i++)
        for (unsigned k = 0; k < mesh->mFaces[i].mNumIndices; k++)
            is_sound &= mesh->mFaces[i].mIndices[k] < mesh->mNumVertices;
    if (!is_sound)
        reader_fail(self->owner, RBL_BAD_INPUT,
                    "the file is corrupt: it refers to a mesh, material or vertex that it does not have");
}

/// Assimp makes a mesh for each material, but those of one node are one surface.
static void send_meshes(walker *self, const place *at) {
    size_t vertex_room = 0, triangle_room = 0;
    for (unsigned m = 0; m < at->node->mNumMeshes; m++) {
        check_mesh(self, at->node->mMeshes[m]);
        vertex_room += self->scene->mMeshes[at->node->mMeshes[m]]->mNumVertices;
        triangle_room += self->scene->mMeshes[at->node->mMeshes[m]]->mNumFaces;
    }
    if ((self->triangle_count += triangle_room) > RBL_MAX_MODEL_TRIANGLES ||
        vertex_room > (size_t)3 * RBL_MAX_MODEL_TRIANGLES)
        reader_fail(self->owner, RBL_OVER_LIMIT, "it has more than the limit of %d triangles",
                    RBL_MAX_MODEL_TRIANGLES);
    rbl_mesh_vertex *vertices = reader_take(self->owner, vertex_room, sizeof *vertices);
    rbl_mesh_triangle *triangles = reader_take(self->owner, triangle_room, sizeof *triangles);
    uint32_t *numbers = reader_take(self->owner, vertex_room, sizeof *numbers), first = 0, count = 0;
    for (unsigned m = 0; m < at->node->mNumMeshes; m++) {
        const struct aiMesh *mesh = self->scene->mMeshes[at->node->mMeshes[m]];
        const struct aiMesh *twin = self->numbered ? self->numbered->mMeshes[at->node->mMeshes[m]] : NULL;
        for (unsigned i = 0; i < mesh->mNumVertices; i++) {
            vertices[first + i] = convert_vertex(self, at, mesh, i);
            numbers[first + i] = twin ? (uint32_t)twin->mVertices[i].x : first + i;
        }
        for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++)
            if (face->mNumIndices == 3)
                triangles[count++] = (rbl_mesh_triangle){
                    {first + face->mIndices[0], first + face->mIndices[1], first + face->mIndices[2]},
                    mesh->mMaterialIndex};
        first += mesh->mNumVertices;
    }
    if (count) {
        send_labels(self, at);
        record_send(self->owner, RECORD_VERTICES, vertices, first * sizeof *vertices);
        record_send(self->owner, RECORD_TRIANGLES, triangles, count * sizeof *triangles);
        if (self->with_numbers) record_send(self->owner, RECORD_NUMBERS, numbers, first * sizeof *numbers);
    }
    free(vertices), free(triangles), free(numbers);
}

static void walk(walker *self, const struct aiNode *node, const cJSON *gltf_node, const place *parent) {
    const struct aiMatrix4x4 *m = &node->mTransformation;
    rbl_mat3 axes = {{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}};
    place at = {node,
                parent,
                rbl_mat3_mul(parent->axes, axes),
                rbl_add(rbl_mat3_apply(parent->axes, rbl_vec(m->a4, m->b4, m->c4)), parent->origin),
                gltf_node,
                gltf_extras(self->gltf, gltf_node, parent->extras)};
    send_meshes(self, &at);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (node->mChildren[i]) walk(self, node->mChildren[i], gltf_child(self->gltf, gltf_node, i), &at);
}

static const struct aiScene *import(const assimp *library, source_shelf *shelf, unsigned steps) {
    const struct aiScene *scene = library->import(basename(shelf->model.path), steps, &shelf->io);
    if (scene) return scene;
    const char *cause = library->last_error();
    if (strstr(cause, "No suitable reader"))
        reader_fail(shelf->owner, RBL_BAD_INPUT,
                    "not a model file of a kind that Assimp reads, such as OBJ or glTF");
    if (strstr(cause, "bad_alloc"))
        reader_fail(shelf->owner, RBL_OVER_LIMIT, "reading it passed the memory limit (see --max-memory)");
    size_t length = strcspn(cause, "\n");
    while (length && strchr(". !", cause[length - 1])) length--;
    reader_fail(shelf->owner, RBL_BAD_INPUT,
                "the file is corrupt, truncated or of another kind (Assimp: %.*s)", (int)length, cause);
}

void assimp_send_model(const assimp *library, const reader *self, bool with_numbers) {
    source model = source_read_model(self);
    bool is_obj = path_has_extension(model.path, "obj");
    if (is_obj) obj_check(self, model);
    ending_check(self, model);
    walker walk_state = {self, .gltf = gltf_document(self, model), .with_numbers = with_numbers};
    source_shelf shelf;
    source_shelf_init(&shelf, self, model);
    const struct aiScene *scene = walk_state.scene =
        import(library, &shelf, aiProcess_Triangulate | aiProcess_TransformUVCoords);
    if (is_obj && shelf.missing) reader_note(self, "the material file %s is missing or empty", shelf.missing);
    if (is_obj && with_numbers) {
        source_shelf_init(&shelf, self, obj_numbered(self, model));
        walk_state.numbered = import(library, &shelf, 0);
    }
    walk_state.channels = reader_take(self, scene->mNumMaterials, sizeof *walk_state.channels);
    assimp_send_materials(library, self, scene, walk_state.gltf, walk_state.channels);
    if (scene->mRootNode)
        walk(&walk_state, scene->mRootNode, gltf_root(walk_state.gltf),
             &(place){.axes = rbl_mat3_from_quat(RBL_QUAT_IDENTITY)});
}
