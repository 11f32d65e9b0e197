/*
 * Expands the macros that write a loop or an unroll pragma, where the compiler gave no preprocessed
 * text: in a binary, and with NVRTC. It reads #defines and #includes, but evaluates no #if.
 */
#ifndef MR_APP_TOOLS_ANALYSIS_LOOP_MACROS_H
#define MR_APP_TOOLS_ANALYSIS_LOOP_MACROS_H

#include "app/tools/toolchain/compile.h"

/* The macros of the files that were read so far. Set `compiled`, and zero the rest. */
typedef struct mr_loop_macros {
    const struct mr_compiled *compiled;
    struct mr_sources files;
    GHashTable *definitions; /* by name */
} mr_loop_macros;

/*
 * The text with those macros expanded, each on the line where its use starts, for the caller to
 * free; or NULL if it uses none. A macro with two different definitions is left as it is.
 */
char *mr_loop_macros_expand(struct mr_loop_macros *macros, const char *path, const char *text);

void mr_loop_macros_destroy(struct mr_loop_macros *macros);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mr_loop_macros, mr_loop_macros_destroy)

#endif
