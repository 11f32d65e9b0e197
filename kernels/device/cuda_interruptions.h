/*
 * Waits for a launch, and sees whether the card turns to other work meanwhile. A card runs one
 * program at a time, so while it runs another, even an event on an idle stream has to wait. The
 * watch keeps recording such an event, which takes nothing from the kernel that is being timed.
 */
#ifndef MR_KERNELS_DEVICE_CUDA_INTERRUPTIONS_H
#define MR_KERNELS_DEVICE_CUDA_INTERRUPTIONS_H

#include <cuda_runtime_api.h>

struct mr_cuda_watch {
    cudaStream_t stream;
    cudaEvent_t ping;
    double quickest_ms; /* in which a ping has been answered */
};

struct mr_cuda_interruptions {
    double lost_ms;  /* the card was away for at least this long, */
    double doubt_ms; /* and at most this much longer */
};

/* On the current card. The watch must be destroyed even if this fails. */
cudaError_t mr_cuda_watch_init(struct mr_cuda_watch *watch);
void mr_cuda_watch_destroy(struct mr_cuda_watch *watch);

/* Returns once `stop` is reached, with what came between `start` and it. Both are recorded. */
cudaError_t mr_cuda_watch_wait(struct mr_cuda_watch *watch, cudaEvent_t start, cudaEvent_t stop,
                               struct mr_cuda_interruptions *seen);

#endif
