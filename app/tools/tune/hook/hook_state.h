/* What the parts of the hook share. It is set once, before the first callback. */
#ifndef MR_APP_TOOLS_TUNE_HOOK_HOOK_STATE_H
#define MR_APP_TOOLS_TUNE_HOOK_HOOK_STATE_H

#include "app/tools/tune/hook/cupti_abi.h"
#include "app/tools/tune/hook/journal.h"

struct mr_hook_state {
    int folder, journal; /* descriptors */
    struct mr_records request;
    const struct mr_record *target; /* the first; NULL in a survey */
    struct mr_cupti cupti;
    void *subscriber;
};

extern struct mr_hook_state mr_hook;

/* The number of the target whose launch this thread is saving, or 0. A failure is about that. */
extern _Thread_local unsigned mr_hook_saving;

/* Leaves a message in the journal, and lets the program go on. Always false. */
bool mr_hook_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Checks the result of a CUPTI function. A failure goes into the journal. */
bool mr_hook_check(int result);

/* Asks for the callbacks of these functions of the driver. */
bool mr_hook_watch(const enum mr_cupti_call_id *ids, size_t count);

#endif
