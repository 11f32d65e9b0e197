#include "kernels/device/fp64_ceiling.h"

#include <math.h>

#include "kernels/device/cpu.h"
#include "kernels/device/fp64_ceiling_work.h"

#define LAUNCH_MS 4.0
#define TOTAL_MS 100.0

/* The ratio uses each kernel's best of QUICK_LAUNCHES launches of at least QUICK_LAUNCH_MS. */
#define QUICK_LAUNCHES 4
#define QUICK_LAUNCH_MS 0.3

MR_DECLARE_CUDA_KERNEL(mr_cuda_ceiling);
MR_DECLARE_CUDA_KERNEL(mr_cuda_ceiling_fp32);
MR_DECLARE_CPU_TASK(mr_cpu_ceiling);
MR_DECLARE_CPU_TASK(mr_cpu_ceiling_fp32);
static const struct mr_kernel fp64 = {&mr_cuda_ceiling, MR_CPU_TASKS(mr_cpu_ceiling)};
static const struct mr_kernel fp32 = {&mr_cuda_ceiling_fp32, MR_CPU_TASKS(mr_cpu_ceiling_fp32)};

struct ceiling {
    const struct mr_kernel *kernel;
    struct mr_ceiling_work work;
    double per_ms; /* the best so far, since anything else that the machine does only adds time */
    double spent_ms;
    int full_launches; /* launches since the last one that was too short */
};

static struct ceiling begin(struct mr_device *device, const struct mr_kernel *kernel)
{
    mr_device_prepare(device, kernel);
    return (struct ceiling){
        .kernel = kernel,
        .work = {.blocks = MR_DIVIDE_UP(device->info.min_work, MR_CEILING_BLOCK),
                 .rounds = 1,
                 .addend = 0.1,
                 .float_addend = 0.1F}};
}

/* One launch. The next is twice as long, if this one takes under `least_ms` at the best rate. */
static bool sample(struct ceiling *ceiling, struct mr_device *device, double least_ms,
                   struct mr_error *error)
{
    struct mr_ceiling_work *work = &ceiling->work;
    double elapsed_ms = 0;
    if (!mr_device_run(device, &(struct mr_launch){ceiling->kernel, work, work->blocks},
                       &elapsed_ms, error)) {
        return false;
    }
    double instructions = (double)work->blocks * MR_CEILING_BLOCK * work->rounds *
                          MR_CEILING_CHAINS * MR_CEILING_STEPS;
    ceiling->per_ms = fmax(ceiling->per_ms, instructions / fmax(elapsed_ms, 1e-3));
    ceiling->spent_ms += elapsed_ms;
    bool is_short = instructions / ceiling->per_ms < least_ms;
    ceiling->full_launches = is_short ? 0 : ceiling->full_launches + 1;
    work->rounds *= is_short ? 2 : 1;
    return true;
}

bool mr_ceiling_fp64(struct mr_device *device, double *per_second, struct mr_error *error)
{
    struct ceiling ceiling = begin(device, &fp64);
    bool ok = true;
    while (ok && ceiling.spent_ms < TOTAL_MS) {
        ok = sample(&ceiling, device, LAUNCH_MS, error);
    }
    *per_second = ceiling.per_ms * 1e3;
    return ok;
}

/* The two kernels take turns and end together, so that a rising clock rate favours neither. */
bool mr_ceiling_ratio(struct mr_device *device, double *ratio, struct mr_error *error)
{
    struct ceiling doubles = begin(device, &fp64);
    struct ceiling floats = begin(device, &fp32);
    while (MR_MIN(doubles.full_launches, floats.full_launches) < QUICK_LAUNCHES) {
        struct ceiling *next = floats.full_launches < doubles.full_launches ? &floats : &doubles;
        if (!sample(next, device, QUICK_LAUNCH_MS, error)) {
            return false;
        }
    }
    *ratio = floats.per_ms / doubles.per_ms;
    return true;
}
