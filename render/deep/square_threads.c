#include "render/deep/square_threads.h"

#include <sched.h>

#define SPINS_BETWEEN_YIELDS 4096

enum { IDLE, POSTED, TAKEN, STOPPED };

static void spin(unsigned *spins)
{
    if (++*spins % SPINS_BETWEEN_YIELDS == 0) {
        sched_yield();
    }
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

/* Does the job unless another thread has taken it. */
static void take(struct mr_square_job *job)
{
    int posted = POSTED;
    if (job->state == POSTED && atomic_compare_exchange_strong(&job->state, &posted, TAKEN)) {
        job->method(job->square, job->fraction, job->length);
        atomic_store_explicit(&job->state, IDLE, memory_order_release);
    }
}

static void *serve(void *context)
{
    struct mr_square_job *job = context;
    for (unsigned spins = 0; job->state != STOPPED; spin(&spins)) {
        take(job);
    }
    return NULL;
}

void mr_square_threads_start(struct mr_square_threads *threads)
{
    for (; threads->started < MR_SQUARES - 1; threads->started++) {
        struct mr_square_job *job = &threads->jobs[threads->started];
        job->state = IDLE;
        if (pthread_create(&job->thread, NULL, serve, job) != 0) {
            break;
        }
    }
}

void mr_square_threads_stop(struct mr_square_threads *threads)
{
    while (threads->started > 0) {
        struct mr_square_job *job = &threads->jobs[--threads->started];
        job->state = STOPPED;
        pthread_join(job->thread, NULL);
    }
}

void mr_square_threads_run(struct mr_square_threads *threads, mr_short_square *method,
                           int64_t *const squares[MR_SQUARES], int64_t *const fractions[MR_SQUARES],
                           size_t length)
{
    for (size_t i = 0; i < MR_SQUARES; i++) {
        if (i < threads->started) {
            struct mr_square_job *job = &threads->jobs[i];
            job->method = method;
            job->square = squares[i];
            job->fraction = fractions[i];
            job->length = length;
            atomic_store_explicit(&job->state, POSTED, memory_order_release);
        } else {
            method(squares[i], fractions[i], length);
        }
    }
    /* On a busy machine a thread may get no core, so do here any square not yet begun. */
    for (size_t i = 0; i < threads->started; i++) {
        take(&threads->jobs[i]);
    }
    for (size_t i = 0; i < threads->started; i++) {
        for (unsigned spins = 0; threads->jobs[i].state != IDLE;) {
            spin(&spins);
        }
    }
}
