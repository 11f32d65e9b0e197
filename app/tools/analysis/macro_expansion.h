/* A source as nvcc's preprocessor left it, which shows the loops and pragmas that macros write. */
#ifndef MR_APP_TOOLS_ANALYSIS_MACRO_EXPANSION_H
#define MR_APP_TOOLS_ANALYSIS_MACRO_EXPANSION_H

#include "app/tools/analysis/source.h"
#include "app/tools/toolchain/compile.h"

/*
 * One file of the compile, with each token on its own line number, no directives, and
 * pragmas as _Pragma. For the caller to free; NULL if there is no preprocessed text of it.
 */
char *mr_macro_expansion_of(const struct mr_compiled *compiled, const char *path);

/*
 * A copy of the loop's file in which a macro that writes its pragma, or hides its start, is
 * replaced by what it became in the analysed compile. All else stays, line numbers too, so the
 * pragma can then be rewritten like any other. `text` is the file, perhaps with other loops changed
 * already. For the caller to free; or NULL, if memory is short or the macro's use spans lines.
 */
char *mr_macro_expansion_spell_out(const char *text, const struct mr_written_loop *loop,
                                   struct mr_error *error);

#endif
