/*
 * deferredN: `deferred` with a test after every N updates. Each trip updates six vectors, which
 * dwarfs the loop's overhead, so the N updates are not unrolled and one function serves every N.
 */
#include "kernels/mandelbrot/common/unroll_factors.h"
#include "kernels/mandelbrot/cpu/vector_batch.h"

static __attribute__((noinline)) void run_task(uint32_t factor, const void *argument, size_t index,
                                               size_t count)
{
    struct mr_batch batch;
    mr_batch_begin(&batch, mr_task_pixels_begin(argument, index, count));
    mr_batch_fill(&batch, false);
    while (mr_batch_advance_by(&batch, factor)) {
    }
    mr_batch_end(&batch);
}

#define DEFERRED(n)                                                                                \
    MR_CPU_TASK(mr_cpu_deferred##n)                                                                \
    {                                                                                              \
        run_task(n, argument, index, count);                                                       \
    }

MR_ALL_FACTORS(DEFERRED)
