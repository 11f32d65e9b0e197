/*
 * Waits for a launch, and measures any time that the card gives to other programs meanwhile. A card
 * runs one program at a time, so while it runs another, even an event on an idle stream has to
 * wait. The watch keeps recording such an event, the "ping", which does not slow the timed kernel.
 */
#ifndef MR_KERNELS_DEVICE_CUDA_INTERRUPTIONS_H
#define MR_KERNELS_DEVICE_CUDA_INTERRUPTIONS_H

#include <cuda_runtime_api.h>

/* A wait polls for this long, enough for most frames, and then sleeps so as to free the core. */
#define MR_CUDA_POLL_MS 1.0

struct mr_cuda_watch {
    cudaStream_t stream;
    cudaEvent_t ping;
    double quickest_ms; /* the shortest time in which a ping has completed */
};

struct mr_cuda_interruptions {
    double lost_ms;  /* other programs had the card for at least this long */
    double doubt_ms; /* they had it for at most this much longer than `lost_ms` */
};

/* On the current card. The watch must be destroyed even if this fails. */
cudaError_t mr_cuda_watch_init(struct mr_cuda_watch *watch);
void mr_cuda_watch_destroy(struct mr_cuda_watch *watch);

/* Waits for `stop`, and reports the interruptions since `start`. Record both events first. */
cudaError_t mr_cuda_watch_wait(struct mr_cuda_watch *watch, cudaEvent_t start, cudaEvent_t stop,
                               struct mr_cuda_interruptions *seen);

#endif
