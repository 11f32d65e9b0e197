/* Computes a reference orbit on another thread while the device opens, which is slow with CUDA. */
#ifndef MR_APP_CLI_HEAD_START_H
#define MR_APP_CLI_HEAD_START_H

#include <stdatomic.h>

#include "app/cli/options.h"
#include "render/compute/renderer.h"
#include "render/support/background_task.h"

/* The thread points to this struct, so it must not be moved. */
struct mr_head_start {
    const struct mr_view *view; /* borrowed; NULL if the picture needs no orbit */
    unsigned threads;
    struct mr_reference reference;
    struct mr_background_task task;
    atomic_bool called_off;
};

/*
 * Starts the thread only if `knows_limit`; if not, the view's limit may still be changed. Nothing
 * else in the view may change before mr_head_start_finish.
 */
void mr_head_start_begin(struct mr_head_start *head_start, const struct mr_options *options,
                         const struct mr_view *view, struct mr_size size, bool knows_limit);

/* Gives the orbit to a new renderer, and completes it there under a progress bar. */
bool mr_head_start_finish(struct mr_head_start *head_start, struct mr_renderer *renderer,
                          struct mr_error *error);

/* Call this whether or not the orbit was finished. */
void mr_head_start_destroy(struct mr_head_start *head_start);

#endif
