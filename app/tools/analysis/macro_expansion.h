/* A source as nvcc's preprocessor left it, which shows the loops and pragmas that macros write. */
#ifndef MR_APP_TOOLS_ANALYSIS_MACRO_EXPANSION_H
#define MR_APP_TOOLS_ANALYSIS_MACRO_EXPANSION_H

#include "app/tools/toolchain/compile.h"

/*
 * One file of the compile, with every token on the line that it came from, no directives, and
 * pragmas as _Pragma. For the caller to free; NULL if there is no preprocessed text of the file.
 */
char *mr_macro_expansion_of(const struct mr_compiled *compiled, const char *path);

#endif
