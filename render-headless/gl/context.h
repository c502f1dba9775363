/// An OpenGL 4.5 context on Mesa's software rasteriser, with no window. No GL library is linked: one is
/// loaded when a context is first wanted, so that a run without pictures pays nothing.
#pragma once

#include <GL/glcorearb.h>

#include "rubble/error.h"

// clang-format off
#define GL_FUNCTIONS(X) \
    X(ATTACHSHADER, AttachShader) \
    X(BINDBUFFER, BindBuffer) \
    X(BINDFRAMEBUFFER, BindFramebuffer) \
    X(BINDTEXTURE, BindTexture) \
    X(BINDVERTEXARRAY, BindVertexArray) \
    X(BLENDFUNCSEPARATE, BlendFuncSeparate) \
    X(BUFFERDATA, BufferData) \
    X(CHECKFRAMEBUFFERSTATUS, CheckFramebufferStatus) \
    X(CLEARBUFFERFV, ClearBufferfv) \
    X(CLIPCONTROL, ClipControl) \
    X(COLORMASKI, ColorMaski) \
    X(COMPILESHADER, CompileShader) \
    X(CREATEPROGRAM, CreateProgram) \
    X(CREATESHADER, CreateShader) \
    X(DELETESHADER, DeleteShader) \
    X(DEPTHFUNC, DepthFunc) \
    X(DEPTHMASK, DepthMask) \
    X(DISABLE, Disable) \
    X(DISABLEI, Disablei) \
    X(DRAWBUFFERS, DrawBuffers) \
    X(DRAWELEMENTS, DrawElements) \
    X(ENABLE, Enable) \
    X(ENABLEVERTEXATTRIBARRAY, EnableVertexAttribArray) \
    X(FRAMEBUFFERTEXTURE, FramebufferTexture) \
    X(FRONTFACE, FrontFace) \
    X(GENBUFFERS, GenBuffers) \
    X(GENFRAMEBUFFERS, GenFramebuffers) \
    X(GENTEXTURES, GenTextures) \
    X(GENVERTEXARRAYS, GenVertexArrays) \
    X(GETERROR, GetError) \
    X(GETPROGRAMINFOLOG, GetProgramInfoLog) \
    X(GETPROGRAMIV, GetProgramiv) \
    X(GETSHADERINFOLOG, GetShaderInfoLog) \
    X(GETSHADERIV, GetShaderiv) \
    X(GETSTRING, GetString) \
    X(GETUNIFORMLOCATION, GetUniformLocation) \
    X(LINKPROGRAM, LinkProgram) \
    X(READBUFFER, ReadBuffer) \
    X(READPIXELS, ReadPixels) \
    X(SHADERSOURCE, ShaderSource) \
    X(TEXIMAGE2D, TexImage2D) \
    X(TEXPARAMETERI, TexParameteri) \
    X(UNIFORM4FV, Uniform4fv) \
    X(USEPROGRAM, UseProgram) \
    X(VERTEXATTRIBIPOINTER, VertexAttribIPointer) \
    X(VERTEXATTRIBPOINTER, VertexAttribPointer) \
    X(VIEWPORT, Viewport)
// clang-format on

typedef struct gl_backend gl_backend;

/// `gl->Clear(...)` is glClear. All zeros is no context.
typedef struct {
#define GL_DECLARE(upper, name) PFNGL##upper##PROC name;
    GL_FUNCTIONS(GL_DECLARE)
#undef GL_DECLARE
    const gl_backend *backend;
    void *display, *handle;
    GLuint window; ///< OSMesa wants a pixel of its own to draw to.
    char version[200];
} gl_context;

/// Tries OSMesa and then EGL, or only the one that RUBBLE_GL names. Takes the variables that would change
/// Mesa's pixels out of the process's environment. The context must not move in memory.
bool gl_context_open(gl_context *gl, rbl_error *error);

/// Directs this thread's GL calls to the context.
bool gl_context_use(gl_context *gl, rbl_error *error);

/// Fails if any GL call has since the last check.
bool gl_context_check(const gl_context *gl, rbl_error *error);

/// Every GL object made in the context goes with it.
void gl_context_close(gl_context *gl);
