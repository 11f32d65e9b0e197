/* Rounds a reference orbit's tables to floats on the CPU. */
#include "kernels/device/cpu.h"
#include "kernels/mandelbrot/deep/float_tables.h"

MR_CPU_TASK(mr_cpu_round)
{
    const struct mr_rounding *work = argument;
    size_t points = work->end - work->first;
    size_t end = mr_part_start(points, index + 1, count);
    for (size_t i = mr_part_start(points, index, count); i < end; i++) {
        mr_round_point(&work->tables, work->first + (uint32_t)i);
    }
}
