/* How to compile a user's file. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_COMPILE_OPTIONS_H
#define MR_APP_TOOLS_TOOLCHAIN_COMPILE_OPTIONS_H

#include "app/support/names.h"

struct mr_compile_options {
    const char *compiler, *arch, *kernel, *timeout;
    const char *build; /* -p: the user's build, from which build_flags.h takes flags */
    const char *nvrtc; /* the library to try first, such as that which a program used; or NULL */
    struct mr_names defines, includes;
    struct mr_names extra; /* what follows -- */
};

/* A copy with lists of its own, which may be changed. It shares the strings. */
struct mr_compile_options mr_compile_options_copy(const struct mr_compile_options *options);
void mr_compile_options_destroy(struct mr_compile_options *options);

#endif
