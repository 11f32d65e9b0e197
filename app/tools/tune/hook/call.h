/*
 * A call that the program makes to the driver or to NVRTC. The watched functions take only integers
 * and pointers, each in a word of its own, so one signature serves them all.
 */
#ifndef MR_APP_TOOLS_TUNE_HOOK_CALL_H
#define MR_APP_TOOLS_TUNE_HOOK_CALL_H

#include "app/tools/tune/hook/hook_state.h"

#define MR_CALL_PARAMETERS                                                                         \
    void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i, void *j,      \
        void *k

union mr_function {
    void *address;
    int (*call)(MR_CALL_PARAMETERS);
};

struct mr_call {
    void *function;  /* the real one */
    bool per_thread; /* a stream of 0 is the thread's own */
    void *words[11]; /* the arguments, and then junk */
};

/* A function to watch. A list of these ends with an empty one. */
struct mr_watcher {
    const char *name; /* without _v2 or _ptsz */

    /* Stands in for the function: it must forward the call, and return its result. */
    int (*watch)(const struct mr_call *call);
};

static inline int mr_call_forward(const struct mr_call *call)
{
    void *const *w = call->words;
    return (union mr_function){call->function}.call(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7],
                                                    w[8], w[9], w[10]);
}

static inline uint64_t mr_call_number(const struct mr_call *call, size_t argument)
{
    return (uintptr_t)call->words[argument];
}

#endif
