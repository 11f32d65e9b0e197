#ifndef MR_KERNELS_CLOCK_H
#define MR_KERNELS_CLOCK_H

#include <time.h>

/* Milliseconds on the monotonic clock. */
static inline double mr_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

#endif
