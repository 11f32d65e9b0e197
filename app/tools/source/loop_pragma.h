/*
 * Reads and changes the unroll pragma of one loop. A macro that writes the pragma, or that hides
 * the loop's start behind other code, is replaced by what the compiler expanded it to.
 */
#ifndef MR_APP_TOOLS_SOURCE_LOOP_PRAGMA_H
#define MR_APP_TOOLS_SOURCE_LOOP_PRAGMA_H

#include "app/tools/source/edits.h"

/* The first loop that starts on a line. */
struct mr_loop_site {
    const struct mr_source *file; /* as it is written */
    uint32_t line;
    /*
     * The loop as the compiler saw it, or NULL. It shows what the macros expanded to. It also ties
     * a pragma to the loop across an empty macro or an unused #if branch.
     */
    const struct mr_written_loop *written;
};

/* The pragma as it is written, or "" if there is none, for the caller to free. NULL on failure. */
char *mr_loop_pragma_read(const struct mr_loop_site *site, struct mr_error *error);

/*
 * Adds the edits that a person would make to give the loop a pragma such as "unroll 4", or none
 * for "". It fails if no loop starts there, or if the use of a macro to be replaced spans lines.
 */
bool mr_loop_pragma_set(GArray *edits, const struct mr_loop_site *site, const char *pragma,
                        struct mr_error *error);

#endif
