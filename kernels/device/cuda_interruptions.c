#include "kernels/device/cuda_interruptions.h"

#include <math.h>
#include <stdbool.h>
#include <unistd.h>

#include "kernels/clock.h"

/* A ping is late after LATE_MS plus LATE_TRIPS times the quickest ping: some drivers are slow. */
#define LATE_MS 0.05
#define LATE_TRIPS 4

/* The time to save and restore an interrupted kernel's state, part of which the pings miss. */
#define SWITCH_MS 0.06

/* The sleep between pings, once the wait has stopped polling. */
#define NAP_US 50

cudaError_t mr_cuda_watch_init(struct mr_cuda_watch *watch)
{
    *watch = (struct mr_cuda_watch){.quickest_ms = INFINITY};
    cudaError_t code = cudaStreamCreateWithFlags(&watch->stream, cudaStreamNonBlocking);
    return code ? code : cudaEventCreate(&watch->ping);
}

void mr_cuda_watch_destroy(struct mr_cuda_watch *watch)
{
    if (watch->ping) {
        cudaEventDestroy(watch->ping);
    }
    if (watch->stream) {
        cudaStreamDestroy(watch->stream);
    }
}

static bool is_pending(cudaEvent_t event)
{
    return cudaEventQuery(event) == cudaErrorNotReady;
}

static void nap_after(double time_ms)
{
    if (mr_now_ms() > time_ms) {
        usleep(NAP_US);
    }
}

/*
 * The clock is read after a ping is sent and before it is found pending, so a host thread that is
 * held up can miss an interruption, but cannot invent one.
 */
cudaError_t mr_cuda_watch_wait(struct mr_cuda_watch *watch, cudaEvent_t start, cudaEvent_t stop,
                               struct mr_cuda_interruptions *seen)
{
    *seen = (struct mr_cuda_interruptions){0};
    double running_ms = mr_now_ms(); /* when the launch was last known not to be interrupted */
    double poll_until_ms = running_ms + MR_CUDA_POLL_MS;
    bool passes = false; /* a ping has overtaken the launch, so the two do not share a queue */
    cudaError_t code = cudaErrorNotReady;
    while (code == cudaErrorNotReady) {
        double late_ms = LATE_MS + LATE_TRIPS * watch->quickest_ms;
        cudaEventRecord(watch->ping, watch->stream); /* a failure shows in `stop` too */
        double sent_ms = mr_now_ms();
        double since_ms = sent_ms;
        double pending_ms = sent_ms;
        double now_ms = sent_ms;
        while (is_pending(watch->ping) && is_pending(stop)) {
            pending_ms = now_ms;
            if (is_pending(start)) { /* time before the launch starts does not count */
                running_ms = since_ms = now_ms;
            }
            nap_after(fmax(poll_until_ms, sent_ms + fmin(late_ms, MR_CUDA_POLL_MS)));
            now_ms = mr_now_ms();
        }
        double answered_ms = mr_now_ms();
        code = cudaEventQuery(stop);
        passes |= code == cudaErrorNotReady;
        double waited_ms = pending_ms - since_ms;
        if (waited_ms > late_ms) {
            seen->lost_ms += waited_ms;
            seen->doubt_ms += answered_ms - running_ms - waited_ms + SWITCH_MS;
        }
        running_ms = answered_ms;
        if (code == cudaErrorNotReady) {
            watch->quickest_ms = fmin(watch->quickest_ms, answered_ms - sent_ms);
            nap_after(poll_until_ms);
        }
    }
    if (!passes) {
        *seen = (struct mr_cuda_interruptions){0};
    }
    return code;
}
