/*
 * The argument vector of one compile. nvcc hands its arguments to a shell, so the user's text is
 * kept out of them. Folders get aliases (see path_aliases.h), and macros and -Xcompiler go in a
 * file that the host compiler reads. Any other option is passed on only if it has no character that
 * a shell would act on.
 */
#ifndef MR_APP_TOOLS_TOOLCHAIN_COMMAND_LINE_H
#define MR_APP_TOOLS_TOOLCHAIN_COMMAND_LINE_H

#include <glib.h>

#include "app/tools/toolchain/compiler.h"
#include "app/tools/toolchain/path_aliases.h"

/*
 * The NULL-terminated words, for g_strfreev; or NULL. The first is nvcc itself, or the library of
 * NVRTC. `mirror` is as in mr_path_aliases_add. `own_folder` holds the main file, or is NULL.
 */
char **mr_command_line_make(const struct mr_compiler *compiler, const char *scratch,
                            const char *mirror, const char *own_folder,
                            struct mr_path_aliases *aliases, struct mr_error *error);

#endif
