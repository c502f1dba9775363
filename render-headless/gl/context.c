#include "render-headless/gl/context.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "render-headless/loader/library.h"

enum { GL_MAJOR = 4, GL_MINOR = 5 };

typedef void (*gl_function)(void);

struct gl_backend {
    const optional_library *library;
    const library_symbol *symbols;
    gl_function (*find)(const char *name);
    bool (*create)(gl_context *gl);
    bool (*use)(gl_context *gl);
    void (*destroy)(gl_context *gl);
};

/// Declared here because Mesa 25.1 and later ship no osmesa.h.
enum {
    OSMESA_DEPTH_BITS = 0x30,
    OSMESA_PROFILE = 0x33,
    OSMESA_CORE_PROFILE = 0x34,
    OSMESA_CONTEXT_MAJOR_VERSION = 0x36,
    OSMESA_CONTEXT_MINOR_VERSION = 0x37,
};
void *OSMesaCreateContextAttribs(const int *attributes, void *shared);
GLboolean OSMesaMakeCurrent(void *context, void *pixels, GLenum type, GLsizei width, GLsizei height);
void OSMesaDestroyContext(void *context);
gl_function OSMesaGetProcAddress(const char *name);

// clang-format off
#define OSMESA_FUNCTIONS(X) \
    X(OSMesaCreateContextAttribs) X(OSMesaMakeCurrent) X(OSMesaDestroyContext) X(OSMesaGetProcAddress)
#define EGL_FUNCTIONS(X) \
    X(eglGetPlatformDisplay) X(eglInitialize) X(eglBindAPI) X(eglCreateContext) X(eglMakeCurrent) \
    X(eglDestroyContext) X(eglGetProcAddress)
// clang-format on

static struct { OSMESA_FUNCTIONS(LIBRARY_POINTER) EGL_FUNCTIONS(LIBRARY_POINTER) } lib;

#define SYMBOL(function) LIBRARY_SYMBOL(lib, function)
static const library_symbol osmesa_symbols[] = {OSMESA_FUNCTIONS(SYMBOL){0}};
static const library_symbol egl_symbols[] = {EGL_FUNCTIONS(SYMBOL){0}};

static gl_function osmesa_find(const char *name) { return lib.OSMesaGetProcAddress(name); }

static bool osmesa_create(gl_context *gl) {
    static const int attributes[][2] = {
        {OSMESA_DEPTH_BITS, 0},
        {OSMESA_PROFILE, OSMESA_CORE_PROFILE},
        {OSMESA_CONTEXT_MAJOR_VERSION, GL_MAJOR},
        {OSMESA_CONTEXT_MINOR_VERSION, GL_MINOR},
        {0},
    };
    gl->handle = lib.OSMesaCreateContextAttribs((const int *)attributes, NULL);
    return gl->handle;
}

static bool osmesa_use(gl_context *gl) {
    return lib.OSMesaMakeCurrent(gl->handle, &gl->window, GL_UNSIGNED_BYTE, 1, 1);
}

static void osmesa_destroy(gl_context *gl) { lib.OSMesaDestroyContext(gl->handle); }

static gl_function egl_find(const char *name) { return lib.eglGetProcAddress(name); }

static bool egl_create(gl_context *gl) {
    static const EGLint attributes[][2] = {
        {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT},
        {EGL_CONTEXT_MAJOR_VERSION, GL_MAJOR},
        {EGL_CONTEXT_MINOR_VERSION, GL_MINOR},
        {EGL_NONE},
    };
    gl->display = lib.eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!gl->display || !lib.eglInitialize(gl->display, NULL, NULL) || !lib.eglBindAPI(EGL_OPENGL_API))
        return false;
    gl->handle = lib.eglCreateContext(gl->display, NULL, NULL, (const EGLint *)attributes);
    return gl->handle;
}

static bool egl_use(gl_context *gl) { return lib.eglMakeCurrent(gl->display, NULL, NULL, gl->handle); }

/// The display stays, since every context of the process shares it.
static void egl_destroy(gl_context *gl) {
    lib.eglMakeCurrent(gl->display, NULL, NULL, NULL);
    lib.eglDestroyContext(gl->display, gl->handle);
}

static const gl_backend backends[] = {
    {&library_osmesa, osmesa_symbols, osmesa_find, osmesa_create, osmesa_use, osmesa_destroy},
    {&library_egl, egl_symbols, egl_find, egl_create, egl_use, egl_destroy},
};

static bool matches_any(const char *const *patterns, const char *name) {
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, 0) == 0) return true;
    return false;
}

/// Mesa's debugging variables choose other drivers, limit the GL version or trade pixels for speed.
static void clean_environment(void) {
    static const char *const harmful[] = {"MESA_*", "GALLIUM_*", "GALLIVM_*", "LP_*",       "DRAW_*",
                                          "NIR_*",  "LIBGL_*",   "ST_DEBUG",  "SOFTPIPE_*", NULL};
    static const char *const harmless[] = {"LP_NUM_THREADS", "MESA_*_CACHE_*", "LIBGL_DRIVERS_PATH", NULL};
    for (size_t i = 0; environ && environ[i];) {
        const char *entry = environ[i];
        char name[128];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(entry, "="), entry);
        if (matches_any(harmful, name) && !matches_any(harmless, name)) unsetenv(name);
        if (environ[i] == entry) i++;
    }
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
}

static bool open_backend(gl_context *gl, const gl_backend *backend) {
    *gl = (gl_context){.backend = backend};
    if (!library_load(backend->library, backend->symbols, NULL) || !backend->create(gl) ||
        !backend->use(gl)) {
        gl_context_close(gl);
        return false;
    }
#define GL_LOAD(upper, name) gl->name = (PFNGL##upper##PROC)backend->find("gl" #name);
    GL_FUNCTIONS(GL_LOAD)
#undef GL_LOAD
    const char *version = (const char *)gl->GetString(GL_VERSION), *mesa = strstr(version, "Mesa");
    snprintf(gl->version, sizeof gl->version, "%s, %s, %s", backend->library->name, mesa ? mesa : version,
             (const char *)gl->GetString(GL_RENDERER));
    return true;
}

bool gl_context_open(gl_context *gl, rbl_error *error) {
    clean_environment();
    const char *forced = getenv("RUBBLE_GL"), *tried = NULL;
    if (forced && !*forced) forced = NULL;
    for (size_t i = 0; i < sizeof backends / sizeof *backends; i++) {
        if (forced && strcasecmp(forced, backends[i].library->name) != 0) continue;
        if (open_backend(gl, &backends[i])) return true;
        tried = forced ? backends[i].library->name : "OSMesa or EGL";
    }
    if (!tried) return rbl_fail(error, RBL_BAD_INPUT, "RUBBLE_GL must be osmesa or egl, got '%s'", forced);
    return rbl_fail(
        error, RBL_FAULT,
        "cannot draw: found no %s with OpenGL %d.%d. Install libosmesa6, or libegl1, libegl-mesa0 "
        "and libgl1-mesa-dri; or do without pictures with --no-render",
        tried, GL_MAJOR, GL_MINOR);
}

bool gl_context_use(gl_context *gl, rbl_error *error) {
    return gl->backend->use(gl) ||
           rbl_fail(error, RBL_FAULT, "%s refused its context", gl->backend->library->name);
}

bool gl_context_check(const gl_context *gl, rbl_error *error) {
    GLenum code = gl->GetError();
    if (code == GL_OUT_OF_MEMORY) return rbl_fail(error, RBL_OVER_LIMIT, "out of memory while drawing");
    return code == GL_NO_ERROR || rbl_fail(error, RBL_FAULT, "OpenGL error 0x%x in %s", code, gl->version);
}

void gl_context_close(gl_context *gl) {
    if (gl->handle) gl->backend->destroy(gl);
    *gl = (gl_context){0};
}
