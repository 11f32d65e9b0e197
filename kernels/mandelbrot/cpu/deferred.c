/*
 * With no test between updates, all pixels run the same instructions, so several vectors of them
 * can advance together. The loop is then bound by FMA's throughput instead of its latency.
 */
#include "kernels/mandelbrot/cpu/vector_batch.h"

MR_CPU_TASK(mr_cpu_deferred)
{
    struct mr_batch batch;
    mr_batch_begin(&batch, mr_task_pixels_begin(argument, index, count));
    mr_batch_fill(&batch, false);
    while (mr_batch_advance(&batch)) {
    }
    mr_batch_end(&batch);
}
