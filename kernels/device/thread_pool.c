#include "kernels/device/thread_pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/clock.h"

/* Launches come faster than a sleeping thread wakes, so a wait first spins for this long. */
#define SPIN_MS 0.2

struct mr_thread_pool {
    pthread_mutex_t mutex;
    pthread_cond_t started, drained;
    atomic_uint generation; /* changes, under the mutex, with each launch and at the end */
    atomic_uint busy;       /* helpers that have joined the launch; changes under the mutex */
    bool stopping;
    mr_cpu_task *task; /* NULL once the launch takes no more helpers */
    const void *argument;
    size_t count;
    atomic_size_t next;
    unsigned helper_count;
    pthread_t helpers[MR_MAX_THREADS];
};

unsigned mr_thread_pool_cores(void)
{
    cpu_set_t set;
    int count = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
    return (unsigned)MR_MIN(count, MR_MAX_THREADS);
}

static void take_parts(struct mr_thread_pool *pool, mr_cpu_task *task)
{
    for (size_t index = pool->next++; index < pool->count; index = pool->next++) {
        task(pool->argument, index, pool->count);
    }
}

static void *help(void *argument)
{
    struct mr_thread_pool *pool = argument;
    unsigned seen = 0;
    for (;;) {
        for (double end = mr_now_ms() + SPIN_MS; pool->generation == seen && mr_now_ms() < end;) {
            sched_yield();
        }
        pthread_mutex_lock(&pool->mutex);
        while (pool->generation == seen) {
            pthread_cond_wait(&pool->started, &pool->mutex);
        }
        seen = pool->generation;
        bool stopping = pool->stopping;
        mr_cpu_task *task = pool->task;
        pool->busy += task != NULL;
        pthread_mutex_unlock(&pool->mutex);
        if (stopping) {
            return NULL;
        }
        if (task) {
            take_parts(pool, task);
            pthread_mutex_lock(&pool->mutex);
            pool->busy--;
            pthread_cond_signal(&pool->drained);
            pthread_mutex_unlock(&pool->mutex);
        }
    }
}

struct mr_thread_pool *mr_thread_pool_create(unsigned threads, struct mr_error *error)
{
    struct mr_thread_pool *pool = mr_allocate(1, sizeof *pool, error);
    if (!pool) {
        return NULL;
    }
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->started, NULL);
    pthread_cond_init(&pool->drained, NULL);
    for (; pool->helper_count + 1 < threads; pool->helper_count++) {
        int code = pthread_create(&pool->helpers[pool->helper_count], NULL, help, pool);
        if (code != 0) {
            mr_error_set(error, "cannot start %u threads: %s", threads, strerror(code));
            mr_thread_pool_destroy(pool);
            return NULL;
        }
    }
    return pool;
}

void mr_thread_pool_destroy(struct mr_thread_pool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    pool->stopping = true;
    pool->generation++;
    pthread_cond_broadcast(&pool->started);
    pthread_mutex_unlock(&pool->mutex);
    for (unsigned i = 0; i < pool->helper_count; i++) {
        pthread_join(pool->helpers[i], NULL);
    }
    pthread_cond_destroy(&pool->drained);
    pthread_cond_destroy(&pool->started);
    pthread_mutex_destroy(&pool->mutex);
    free(pool);
}

void mr_thread_pool_run(struct mr_thread_pool *pool, mr_cpu_task *task, const void *argument,
                        size_t count)
{
    pthread_mutex_lock(&pool->mutex);
    pool->task = task;
    pool->argument = argument;
    pool->count = count;
    pool->next = 0;
    pool->generation++;
    pthread_cond_broadcast(&pool->started);
    pthread_mutex_unlock(&pool->mutex);

    take_parts(pool, task);

    for (double end = mr_now_ms() + SPIN_MS; pool->busy > 0 && mr_now_ms() < end;) {
        sched_yield();
    }
    pthread_mutex_lock(&pool->mutex);
    pool->task = NULL;
    while (pool->busy > 0) {
        pthread_cond_wait(&pool->drained, &pool->mutex);
    }
    pthread_mutex_unlock(&pool->mutex);
}
