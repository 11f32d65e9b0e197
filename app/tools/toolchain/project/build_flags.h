/*
 * Turns the flags of a real build into our compile options: those typed after --, and those that
 * compile_commands.json has for the source. Architectures become one --arch. What concerns only
 * outputs, linking or warnings is set aside, for mr_build_flags_say to list. Every other flag
 * becomes one word with one value, such as -DA=1 or -Xcompiler=-fPIC.
 */
#ifndef MR_APP_TOOLS_TOOLCHAIN_PROJECT_BUILD_FLAGS_H
#define MR_APP_TOOLS_TOOLCHAIN_PROJECT_BUILD_FLAGS_H

#include <glib.h>

#include "app/tools/toolchain/compile_options.h"
#include "app/tools/toolchain/project/compile_commands.h"
#include "kernels/error.h"

struct mr_build_flags {
    struct mr_compile_options options; /* for mr_compiler_open; may point into `typed` */
    const char *source;                /* as it was given, or as the build spells it */
    GString *set_aside;                /* such as " -c -o main.o" */
    size_t other_entries;              /* for the same source, which were not used */
    bool is_relocatable; /* -dc or -rdc was given, and dropped: its cubin could not be loaded */
};

/*
 * `build` is what -p gave, or NULL. The user's flags, `typed`, override the build's. With no
 * --arch, the flags' architecture that suits `card` best is taken, but one from the build only if
 * the card can run it. A `card` of 0 means that no code has to run: then the architecture nearest
 * to the first card, or to sm_90, is taken. Destroy the result either way, after the last compile.
 */
bool mr_build_flags_read(struct mr_build_flags *flags, const struct mr_compile_options *typed,
                         const char *build, const char *source, int card, struct mr_error *error);

/* The same, for a build that is one command. */
bool mr_build_flags_read_command(struct mr_build_flags *flags,
                                 const struct mr_compile_options *typed,
                                 const struct mr_compile_command *command, int card,
                                 struct mr_error *error);
void mr_build_flags_destroy(struct mr_build_flags *flags);

/* Says on standard error what was set aside, if anything. */
void mr_build_flags_say(const struct mr_build_flags *flags);

#endif
