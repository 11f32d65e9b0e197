/*
 * The argument vector of one compile. nvcc hands its arguments to a shell, so the user's text goes
 * other ways: folders as aliases, and macros and -Xcompiler in a file that the host compiler reads.
 * Any other option is passed on only if it has no character that a shell would act on.
 */
#ifndef MR_APP_TOOLS_TOOLCHAIN_COMMAND_LINE_H
#define MR_APP_TOOLS_TOOLCHAIN_COMMAND_LINE_H

#include <glib.h>

#include "app/tools/toolchain/compiler.h"
#include "app/tools/toolchain/path_aliases.h"

/* The caller sets the first four members, and zeroes the rest. */
struct mr_command_line {
    const struct mr_compiler *compiler;
    const char *scratch;
    const char *mirror; /* as mr_path_aliases_add takes it */
    struct mr_path_aliases *aliases;

    GPtrArray *words; /* the first is nvcc itself, or the library of NVRTC */
};

/* `own_folder` holds the main file, or is NULL. Destroy the result either way. */
bool mr_command_line_make(struct mr_command_line *line, const char *own_folder,
                          struct mr_error *error);
void mr_command_line_destroy(struct mr_command_line *line);

#endif
