/*
 * Checks and times kernels of freshly compiled cubins against each other on a GPU, in this process
 * and on the calling thread. The caller keeps the cubins.
 */
#ifndef MR_APP_TOOLS_LAB_CUBIN_TRIAL_H
#define MR_APP_TOOLS_LAB_CUBIN_TRIAL_H

#include "app/measure/trial.h"
#include "app/tools/toolchain/compile.h"

/* An extern "C" kernel whose parameters are (const void *in, void *out, int n). */
struct mr_cubin_candidate {
    const struct mr_compiled *compiled;
    const char *symbol;
    int n;
    bool unchecked; /* its output is expected to differ from the control's */
};

/*
 * The first candidate is the control. Both buffers start as zeros; then `in` is filled by the
 * kernel of the control's cubin that `prepare` names, unless that is NULL.
 */
struct mr_cubin_trial {
    struct mr_cubin_candidate candidates[MR_MAX_CANDIDATES];
    size_t count;
    unsigned blocks, threads;
    size_t in_bytes, out_bytes;
    const char *prepare;

    struct mr_trial_result result;
    size_t differing[MR_MAX_CANDIDATES]; /* output words that differ from the control's */
};

/* With no card, this does nothing and the measurements have no samples. */
bool mr_cubin_trial_run(struct mr_cubin_trial *trial, struct mr_device *card,
                        const struct mr_monitor *monitor, struct mr_error *error);

#endif
