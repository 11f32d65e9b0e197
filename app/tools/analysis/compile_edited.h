/* Compiles a file with a list of edits made in it and in its headers. Nothing on disk changes. */
#ifndef MR_APP_TOOLS_ANALYSIS_COMPILE_EDITED_H
#define MR_APP_TOOLS_ANALYSIS_COMPILE_EDITED_H

#include "app/tools/source/edits.h"
#include "app/tools/toolchain/compile.h"

/* As mr_compile. `compiled` starts zeroed, and the input's own replacements are not used. */
bool mr_compile_edited(struct mr_compiled *compiled, const struct mr_compiler *compiler,
                       struct mr_compile_input input, const GArray *edits, struct mr_error *error);

#endif
