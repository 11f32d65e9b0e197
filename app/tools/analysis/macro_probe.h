/*
 * Asks the compiler what the macros at the start of a loop expand to. NVRTC gives no preprocessed
 * text, but it quotes the message of a static_assert that fails, and that can be an expansion.
 */
#ifndef MR_APP_TOOLS_ANALYSIS_MACRO_PROBE_H
#define MR_APP_TOOLS_ANALYSIS_MACRO_PROBE_H

#include "app/tools/analysis/source.h"

/* What to compile in place of the file, to be freed with g_free; NULL if there is no such macro. */
char *mr_macro_probe_text(const char *text, uint32_t line);

/*
 * From the log of that compile, the loop with those macros expanded, in a new one of `sources`.
 * `loop` stays as it is if the compiler did not get there. It fails if the macro that should start
 * the loop holds none.
 */
bool mr_macro_probe_read(const char *text, uint32_t line, const char *log,
                         struct mr_sources *sources, const struct mr_written_loop **loop,
                         struct mr_error *error);

#endif
