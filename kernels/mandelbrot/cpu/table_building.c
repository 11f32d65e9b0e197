/* Builds a reference orbit's tables on the CPU. */
#include "kernels/mandelbrot/deep/table_building.h"
#include "kernels/device/cpu.h"

MR_CPU_TASK(mr_cpu_build_tables)
{
    const struct mr_table_building *work = argument;
    size_t blocks = work->end - work->first;
    size_t end = mr_part_start(blocks, index + 1, count);
    for (size_t i = mr_part_start(blocks, index, count); i < end; i++) {
        mr_build_block(work, work->first + (uint32_t)i);
    }
}
