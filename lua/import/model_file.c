#include "lua/import/model_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lua/import/assimp.h"
#include "lua/sandbox/errors.h"
#include "lua/sandbox/files.h"
#include "lua/sandbox/limits.h"
#include "render-headless/loader/subprocess.h"

/// Lets the address space grow by no more than `bytes`.
static void limit_growth(size_t bytes) {
    char text[32] = "";
    int file = open("/proc/self/statm", O_RDONLY);
    if (bytes == SIZE_MAX || file < 0 || read(file, text, sizeof text - 1) <= 0) return;
    rlim_t most = strtoul(text, NULL, 10) * (size_t)getpagesize() + bytes;
    setrlimit(RLIMIT_AS, &(struct rlimit){most, most});
}

static _Noreturn void be_reader(const assimp *library, const char *path, bool with_numbers, size_t memory,
                                int answer) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    limit_growth(memory);
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO), dup2(nowhere, STDERR_FILENO);
    reader self = {path, fdopen(answer, "w")};
    if (self.answer) assimp_send_model(library, &self, with_numbers);
    _exit(!self.answer || fflush(self.answer) != 0 || ferror(self.answer));
}

/// Runs the reader, which writes to `answer`. Fails unless it ends by itself.
static bool run_reader(lua_State *L, const char *path, bool with_numbers, int answer, rbl_error *error) {
    assimp library;
    if (!assimp_load(&library, error)) return false;
    pid_t child = subprocess_fork(error);
    if (child < 0) return false;
    if (child == 0) be_reader(&library, path, with_numbers, script_of(L)->def->world.max_memory, answer);
    int status = subprocess_wait(child);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        return rbl_fail(error, RBL_BAD_INPUT,
                        "the file is corrupt or truncated: Assimp never finished reading it");
    return status == 0 ||
           rbl_fail(error, RBL_BAD_INPUT, "the file is corrupt or truncated: Assimp crashed on it");
}

typedef struct {
    char *bytes;
    size_t size;
} answer_bytes;

static int push_block(lua_State *L) {
    push_scratch(L, (size_t)lua_tointeger(L, 1), 1);
    return 1;
}

static _Noreturn void raise_about(lua_State *L, const char *path, rbl_error *error) {
    rbl_fail(error, error->status, "%s: %s", path, error->message);
    raise_error(L, error);
}

static answer_bytes push_answer(lua_State *L, const char *path, bool with_numbers) {
    rbl_error error;
    rbl_fail(&error, RBL_FAULT, "cannot hold it in memory");
    int file = memfd_create("model", MFD_CLOEXEC);
    struct stat status;
    answer_bytes answer = {0};
    if (file >= 0 && run_reader(L, path, with_numbers, file, &error) && fstat(file, &status) == 0) {
        lua_pushcfunction(L, push_block); // Under protection, so that the file is closed whatever happens.
        lua_pushinteger(L, status.st_size);
        char *bytes = lua_pcall(L, 1, 1, 0) == LUA_OK ? lua_touserdata(L, -1) : NULL;
        if (bytes && pread(file, bytes, (size_t)status.st_size, 0) == status.st_size)
            answer = (answer_bytes){bytes, (size_t)status.st_size};
    }
    if (file >= 0) close(file);
    limits_check(L);
    if (!answer.bytes) raise_about(L, path, &error);
    return answer;
}

static void print_note(lua_State *L, const char *path, const char *note) {
    const script_def *def = script_of(L)->def;
    const char *line = lua_pushfstring(L, "%s: note: %s", path, note);
    if (def->print) def->print(def->context, line, strlen(line));
    lua_pop(L, 1);
}

static void take_for_mesh(file_mesh *mesh, record_header header, void *bytes) {
    size_t names = 0;
    while (mesh->names[names]) names++;
    if (header.kind == RECORD_MESH || (header.kind == RECORD_ALIAS && names < MODEL_MESH_MAX_NAMES))
        mesh->names[names] = bytes;
    if (header.kind == RECORD_EXTRAS) mesh->extras = bytes;
    if (header.kind == RECORD_NUMBERS) mesh->numbers = bytes;
    if (header.kind == RECORD_VERTICES)
        mesh->vertices = bytes, mesh->vertex_count = header.size / sizeof *mesh->vertices;
    if (header.kind == RECORD_TRIANGLES)
        mesh->triangles = bytes, mesh->triangle_count = header.size / sizeof *mesh->triangles;
}

static void take_material(model_file *file, const material_record *record, const uint8_t *const *textures) {
    file->paints[file->material_count] = record->paint;
    file->paints[file->material_count].texels = record->texture ? textures[record->texture - 1] : NULL;
    file->materials[file->material_count++] =
        (file_material){record->name, record->texture_name, record->has_color, record->is_clear};
}

model_file model_file_read(lua_State *L, const char *path, bool with_numbers) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    answer_bytes answer = push_answer(L, path, with_numbers);
    size_t counts[RECORD_KINDS] = {0}, texture_count = 0;
    record_header header;
    for (size_t at = 0; at < answer.size; at += record_stride(header.size)) {
        memcpy(&header, answer.bytes + at, sizeof header);
        counts[header.kind]++;
    }
    model_file file = {.path = path};
    file.meshes = push_scratch(L, counts[RECORD_MESH], sizeof *file.meshes);
    file.paints = push_scratch(L, counts[RECORD_MATERIAL], sizeof *file.paints);
    file.materials = push_scratch(L, counts[RECORD_MATERIAL], sizeof *file.materials);
    const uint8_t **textures = push_scratch(L, counts[RECORD_TEXELS], sizeof *textures);
    int top = lua_gettop(L);
    for (size_t at = 0; at < answer.size; at += record_stride(header.size)) {
        memcpy(&header, answer.bytes + at, sizeof header);
        void *bytes = answer.bytes + at + sizeof header;
        if (header.kind == RECORD_ERROR) raise_about(L, path, bytes);
        if (header.kind == RECORD_FILE) files_beside(L, "", bytes), lua_settop(L, top);
        if (header.kind == RECORD_NOTE) print_note(L, path, bytes);
        if (header.kind == RECORD_TEXELS) textures[texture_count++] = bytes;
        if (header.kind == RECORD_MATERIAL) take_material(&file, bytes, textures);
        if (header.kind == RECORD_MESH) file.meshes[file.mesh_count++] = (file_mesh){0};
        if (header.kind >= RECORD_MESH) take_for_mesh(&file.meshes[file.mesh_count - 1], header, bytes);
    }
    if (!file.mesh_count)
        raise_bad_input(L, "%s: it has no faces; it may be truncated, or hold only points and lines", path);
    return file;
}
