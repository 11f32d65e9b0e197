#include "kernels/mandelbrot/field.h"

#include "kernels/device/cpu.h"

#define TASK_SAMPLES 32768

MR_DECLARE_CUDA_KERNEL(mr_cuda_colour);
MR_DECLARE_CPU_TASK(mr_cpu_colour);
static const struct mr_kernel colour_kernel = {&mr_cuda_colour, MR_CPU_TASKS(mr_cpu_colour)};

MR_DECLARE_CUDA_KERNEL(mr_cuda_tally);
MR_DECLARE_CPU_TASK(mr_cpu_tally);
static const struct mr_kernel tally_kernel = {&mr_cuda_tally, MR_CPU_TASKS(mr_cpu_tally)};

bool mr_field_colour(struct mr_device *device, const struct mr_colouring *colouring,
                     double *elapsed_ms, struct mr_error *error)
{
    struct mr_launch launch = {&colour_kernel, colouring,
                               MR_DIVIDE_UP(colouring->count, TASK_SAMPLES)};
    return mr_device_run(device, &launch, elapsed_ms, error);
}

bool mr_field_tally(struct mr_device *device, const struct mr_tallying *tallying,
                    struct mr_tally *tally, struct mr_error *error)
{
    struct mr_launch launch = {&tally_kernel, tallying,
                               MR_DIVIDE_UP(tallying->count, TASK_SAMPLES)};
    return mr_device_fill(device, tallying->total, 0, sizeof *tally, error) &&
           mr_device_run(device, &launch, NULL, error) &&
           mr_device_copy(device, tally, tallying->total, sizeof *tally, error);
}
