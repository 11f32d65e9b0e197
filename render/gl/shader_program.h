/* Compiles and links embedded shaders, and checks for GL errors. GL thread only. */
#ifndef MR_RENDER_GL_SHADER_PROGRAM_H
#define MR_RENDER_GL_SHADER_PROGRAM_H

#include <epoxy/gl.h>

#include "kernels/error.h"
#include "render/support/assets.h"

/* A linked shader program, or 0. */
GLuint mr_shader_program_link(const struct mr_asset *vertex, const struct mr_asset *fragment,
                              struct mr_error *error);

/* Fails if any GL call has failed since the last check. */
bool mr_gl_check(const char *doing, struct mr_error *error);

#endif
