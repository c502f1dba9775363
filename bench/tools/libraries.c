#include "bench/tools/libraries.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "render-headless/loader/subprocess.h"
#include "render-headless/renderer.h"

enum { PROBE_LIMIT_S = 60, PROBE_PIXELS = 16 };

/// What a child finds, in memory that it shares with its parent.
typedef struct {
    char path[PATH_MAX], version[RBL_MESSAGE_SIZE];
    rbl_error problem;
} findings;

static void try_drawing(const optional_library *library, findings *found) {
    setenv("RUBBLE_GL", library->name, 1);
    rbl_error error;
    renderer *painter = renderer_create(&error);
    if (!painter) {
        rbl_fail(&found->problem, RBL_FAULT, "it gives no context for OpenGL 4.5");
        return;
    }
    rbl_world_def def = rbl_world_def_default();
    rbl_world *world = rbl_world_create(&def, &error);
    rbl_shot shot = {.camera = rbl_camera_default(), .width = PROBE_PIXELS, .height = PROBE_PIXELS};
    shot.camera.position = rbl_vec(1, 1, 1);
    image picture;
    if (world && renderer_draw(painter, world, &shot, &picture, &error))
        snprintf(found->version, sizeof found->version, "%s", renderer_version(painter));
    else
        found->problem = error;
}

static _Noreturn void be_probe(const optional_library *library, findings *found) {
    alarm(PROBE_LIMIT_S);
    const char *path = library_locate(library, &found->problem);
    snprintf(found->path, sizeof found->path, "%s", path ? path : "");
    if (path && library->need == NEEDED_FOR_PICTURES) try_drawing(library, found);
    _exit(0);
}

static const char *keep_if_set(pool *memory, const char *text) {
    return *text ? pool_copy(memory, text) : NULL;
}

library_state library_probe(pool *memory, const optional_library *library) {
    findings *found = mmap(NULL, sizeof *found, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (found == MAP_FAILED) return (library_state){.problem = "there is no memory to try it in"};
    pid_t child = subprocess_fork(&found->problem);
    if (child == 0) be_probe(library, found);
    int status = child < 0 ? 0 : subprocess_wait(child);
    library_state state = {keep_if_set(memory, found->path), keep_if_set(memory, found->version),
                           keep_if_set(memory, found->problem.message)};
    if (WIFSIGNALED(status))
        state.problem = WTERMSIG(status) == SIGALRM
                            ? "it hung"
                            : pool_format(memory, "it crashed: %s", strsignal(WTERMSIG(status)));
    munmap(found, sizeof *found);
    return state;
}

bool library_is_allowed(const optional_library *library) {
    const char *forced = getenv("RUBBLE_GL");
    return library->need != NEEDED_FOR_PICTURES || !text_is_set(forced) ||
           strcasecmp(forced, library->name) == 0;
}
