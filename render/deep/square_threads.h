/*
 * Shares the three squares of one orbit step between the caller and two more threads. A step is
 * shorter than a sleeping thread takes to wake, so they spin: stop them when the work pauses.
 */
#ifndef MR_RENDER_DEEP_SQUARE_THREADS_H
#define MR_RENDER_DEEP_SQUARE_THREADS_H

#include <pthread.h>
#include <stdatomic.h>

#include "render/deep/short_square.h"

#define MR_SQUARES 3

struct mr_square_job {
    _Alignas(64) atomic_int state; /* each job has a cache line to itself */
    mr_short_square *method;
    int64_t *square;
    const int64_t *fraction;
    size_t length;
    pthread_t thread;
};

/* Zeroed, it has no threads, and the caller does all the work. It must not move once started. */
struct mr_square_threads {
    struct mr_square_job jobs[MR_SQUARES - 1];
    size_t started;
};

/* If a thread cannot be created, the caller of mr_square_threads_run does its work. */
void mr_square_threads_start(struct mr_square_threads *threads);
void mr_square_threads_stop(struct mr_square_threads *threads);

void mr_square_threads_run(struct mr_square_threads *threads, mr_short_square *method,
                           int64_t *const squares[MR_SQUARES], int64_t *const fractions[MR_SQUARES],
                           size_t length);

#endif
