/* Tells the user of a card with slow FP64 when `--kernel fp32` would save much of a long job. */
#ifndef MR_APP_CLI_FP32_HINT_H
#define MR_APP_CLI_FP32_HINT_H

#include "render/compute/renderer.h"

/* A job under `--kernel auto`. A few views stand for all of its pictures. */
struct mr_fp32_hint {
    const struct mr_view *views;
    size_t view_count;
    struct mr_size size;
    size_t pictures;
    uint32_t samples;
};

/*
 * Times fp32 and double on a small share of the job's pixels, and prints one line or nothing. The
 * renderer's reference orbit is kept. Errors are ignored, since the job itself will report them.
 */
void mr_fp32_hint_say(const struct mr_fp32_hint *hint, struct mr_renderer *renderer);

#endif
