/*
 * Changes the pragma of one loop in a copy of its source. Every line keeps its number. A macro is
 * never touched, so one that holds the pragma is spelled out first, by mr_sweep_loop_expose.
 */
#ifndef MR_APP_TOOLS_SWEEP_REWRITE_PRAGMA_H
#define MR_APP_TOOLS_SWEEP_REWRITE_PRAGMA_H

#include "app/tools/analysis/source.h"

struct mr_loop_site {
    size_t offset; /* of the loop's first word */
    bool is_macro; /* such as GRID_STRIDE(i, n), which is taken to begin with a loop */
    size_t pragma_count;
    struct mr_span {
        size_t start, end;
    } pragmas[8];    /* several, where #if chooses among them */
    char pragma[80]; /* the last of them as it is written, or empty */
};

/*
 * The first loop that starts on the line. `written` is that loop as the compiler saw it, or NULL.
 * It shows a pragma to be the loop's when only an empty macro or an unused #if branch lies between.
 */
bool mr_rewrite_pragma_find(const char *text, uint32_t line, const struct mr_written_loop *written,
                            struct mr_loop_site *site, struct mr_error *error);

/* `pragma` is such as "unroll 4", or empty for none. For the caller to free; or NULL. */
char *mr_rewrite_pragma(const char *source, uint32_t line, const struct mr_written_loop *written,
                        const char *pragma, struct mr_error *error);

#endif
