/*
 * Turns the launch that the hook saved into a replay, or says why a replay would not be faithful.
 * The result points into the run and the cubin.
 */
#ifndef MR_APP_TOOLS_TUNE_SAVED_LAUNCH_H
#define MR_APP_TOOLS_TUNE_SAVED_LAUNCH_H

#include "app/tools/sweep/replay.h"
#include "app/tools/tune/hooked_run.h"

#define MR_MAX_SAVED_POINTERS 32

/* A pointer in the parameters, to an allocation. */
struct mr_saved_pointer {
    size_t parameter;
    struct mr_replay_region *region;
    size_t offset;
    bool is_const;
    bool is_cleared; /* see cleared_outputs.h */
};

/* It points into itself, so it must not be moved. Zeroed, it is empty. */
struct mr_saved_launch {
    struct mr_launch_replay replay;
    const struct mr_record *record; /* MR_RECORD_SAVED */
    uint64_t bytes;                 /* of device memory */
    bool reaches_managed;           /* managed memory, which the replay holds on the card */
    bool has_inner_pointers;        /* in a buffer or a variable */
    struct mr_saved_pointer pointers[MR_MAX_SAVED_POINTERS];
    size_t pointer_count;
    struct mr_element_type elements[6];
};

/* `target` counts from 1. `kernel` is the program's own, in `cubin`. Destroy the result even after
 * a failure. */
bool mr_saved_launch_read(struct mr_saved_launch *saved, const struct mr_hooked_run *run,
                          unsigned target, const struct mr_cubin *cubin,
                          const struct mr_cubin_kernel *kernel, struct mr_error *error);
void mr_saved_launch_destroy(struct mr_saved_launch *saved);

#endif
