/* How a build compiles one file, from the compile_commands.json of CMake, Meson or Bear. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_PROJECT_COMPILE_COMMANDS_H
#define MR_APP_TOOLS_TOOLCHAIN_PROJECT_COMPILE_COMMANDS_H

#include "kernels/error.h"

struct mr_compile_command {
    char *folder, *file; /* absolute: where it runs, and what it compiles */
    char *object;        /* absolute; NULL if it is not named, or not built */
    char **words;        /* the compiler comes first, or a launcher such as ccache; NULL is last */
};

/* The entries whose source exists and is CUDA: a .cu file, or any file compiled as CUDA. */
struct mr_compile_commands {
    struct mr_compile_command *entries;
    size_t count;
};

/* `build` is the folder, or the JSON file itself. Destroy the result either way. */
bool mr_compile_commands_read(struct mr_compile_commands *commands, const char *build,
                              struct mr_error *error);
void mr_compile_commands_destroy(struct mr_compile_commands *commands);

/*
 * The first entry for a source, or NULL. If `source` does not exist, it may be the end of the path
 * of exactly one entry's file. `others` counts the file's further entries, in other targets.
 */
const struct mr_compile_command *
mr_compile_commands_find(const struct mr_compile_commands *commands, const char *source,
                         size_t *others, struct mr_error *error);

#endif
