/* The change that marks a kernel's pointer parameters `__restrict__`. */
#ifndef MR_APP_TOOLS_SWEEP_RESTRICT_H
#define MR_APP_TOOLS_SWEEP_RESTRICT_H

#include "app/tools/source/edits.h"

#define MR_MAX_RESTRICTED 64

/* Zeroed, it changes nothing. The masks have a bit for each parameter. */
struct mr_restrict {
    const struct mr_source *file;
    const struct mr_written_function *kernel;
    uint64_t marked;    /* the pointers that the change marks */
    uint64_t read_only; /* the pointers to const */
    /* Why the promise is not known to hold, so that it may not be advised; or empty. */
    struct mr_error doubt;
};

/* Marks nothing unless the parameters, as they are written, are as many as the machine code's. */
struct mr_restrict mr_restrict_read(const struct mr_source *file,
                                    const struct mr_written_function *kernel, size_t count);

void mr_restrict_set(GArray *edits, const struct mr_restrict *change);

#endif
