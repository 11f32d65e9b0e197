/*
 * The hook is a library that `mandelroll` embeds, and that is loaded twice into the user's program:
 * see injection.c and audit.c. It links only libc. This is what the parts of one copy share.
 */
#ifndef MR_APP_TOOLS_TUNE_HOOK_HOOK_STATE_H
#define MR_APP_TOOLS_TUNE_HOOK_HOOK_STATE_H

#include <cuda.h>

#include "app/tools/tune/hook/journal.h"

struct mr_hook_state {
    int folder, journal; /* descriptors */
    struct mr_records request;
    const struct mr_record *target; /* the first; NULL in a survey */
    _Atomic unsigned saving; /* the target whose launch is being saved, or 0; failures are its */
};

extern struct mr_hook_state mr_hook;

/* Fills in mr_hook at its first call. False if `tune` is not listening. */
bool mr_hook_open(void);

/* Maps a file that is not empty, until the process ends. */
bool mr_hook_map(int folder, const char *name, struct mr_records *contents);

/* Adds a record to the journal, or else a message. */
void mr_hook_append(struct mr_record record, const void *payload, size_t size);

/* Leaves a message in the journal, and lets the program go on. Always false. */
bool mr_hook_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
