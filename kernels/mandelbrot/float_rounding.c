#include "kernels/mandelbrot/float_rounding.h"

#include "kernels/device/cpu.h"
#include "kernels/mandelbrot/deep/float_tables.h"

#define ALIGNMENT 256U
#define LAUNCH_POINTS (1U << 22)
#define TASK_POINTS 8192U

MR_DECLARE_CUDA_KERNEL(mr_cuda_round);
MR_DECLARE_CPU_TASK(mr_cpu_round);
static const struct mr_kernel kernel = {&mr_cuda_round, MR_CPU_TASKS(mr_cpu_round)};

static size_t place(size_t *total, size_t bytes)
{
    size_t start = *total;
    *total += MR_DIVIDE_UP(bytes, ALIGNMENT) * ALIGNMENT;
    return start;
}

bool mr_float_rounding_ensure(struct mr_deep_tables *tables, struct mr_buffer *memory,
                              struct mr_device *device, struct mr_error *error)
{
    if (tables->floats.twice) {
        return true;
    }
    struct mr_rounding work = {.tables = *tables};
    struct mr_float_tables *floats = &work.tables.floats;
    size_t points = (size_t)tables->end + 1;
    size_t segments = points / MR_SEGMENT;
    size_t total = ALIGNMENT;
    /* Aligns point 1, and with it the start of every segment. */
    size_t twice = place(&total, points * sizeof *floats->twice) - sizeof *floats->twice;
    size_t wide_twice = place(&total, points * sizeof *floats->wide_twice);
    size_t quiet = place(&total, segments * sizeof *floats->quiet);
    size_t bla_steps = mr_bla_table_size(tables->end);
    size_t stretches = place(&total, bla_steps * sizeof *floats->stretches);
    size_t steps = place(&total, bla_steps * sizeof *floats->steps);
    if (!mr_buffer_reserve(memory, device, total, error)) {
        return false;
    }
    char *base = memory->memory;
    *floats = (struct mr_float_tables){(void *)(base + twice), (void *)(base + wide_twice),
                                       (void *)(base + quiet), (void *)(base + stretches),
                                       (void *)(base + steps)};
    for (size_t first = 0; first < points; first += LAUNCH_POINTS) {
        work.first = (uint32_t)first;
        work.end = (uint32_t)MR_MIN(first + LAUNCH_POINTS, points);
        struct mr_launch launch = {&kernel, &work, MR_DIVIDE_UP(work.end - first, TASK_POINTS)};
        if (!mr_device_run(device, &launch, NULL, error)) {
            return false;
        }
    }
    tables->floats = *floats;
    return true;
}
