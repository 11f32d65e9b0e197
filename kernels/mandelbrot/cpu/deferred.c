/*
 * With no test between updates, all pixels run the same instructions, so several vectors of them
 * can advance together. The loop is then bound by FMA's throughput instead of its latency.
 */
#include "kernels/mandelbrot/cpu/vector_batch.h"

MR_CPU_TASK(mr_cpu_deferred)
{
    struct mr_batch batch;
    mr_batch_begin(&batch, mr_task_pixels_begin(argument, index, count));
    struct mr_orbit orbit;
    struct mr_pixel_index place;
    while (mr_task_pixels_next(&batch.share, &orbit, &place)) {
        mr_batch_add(&batch, &orbit, place);
    }
    while (mr_batch_advance(&batch)) {
    }
    mr_batch_end(&batch);
}
