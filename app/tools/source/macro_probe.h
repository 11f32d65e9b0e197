/*
 * Asks the compiler what the macros at the start of a loop expand to. NVRTC gives no preprocessed
 * text, but it quotes the message of a static_assert that fails, and a macro can write that
 * message.
 */
#ifndef MR_APP_TOOLS_SOURCE_MACRO_PROBE_H
#define MR_APP_TOOLS_SOURCE_MACRO_PROBE_H

#include "app/tools/source/loop_pragma.h"

/* Adds the edits that put those static_asserts into the file: none, if the loop has no macro. */
void mr_macro_probe_ask(GArray *edits, const struct mr_loop_site *site);

/*
 * Reads the expansions from the log of a compile with those edits. The site's `written` becomes the
 * loop with those macros expanded, in a source that is added to `sources`; it stays as it is if the
 * compiler did not reach the loop. It fails if the macro that should start the loop holds no loop.
 */
bool mr_macro_probe_read(struct mr_loop_site *site, const char *log, struct mr_sources *sources,
                         struct mr_error *error);

#endif
