#include "render/deep/orbit_tables.h"

#include "kernels/device/cpu.h"
#include "kernels/mandelbrot/deep/table_building.h"

#define ALIGNMENT 256U

/* A launch of this many blocks is short even on the CPU. */
#define LAUNCH_BLOCKS (1U << 15)
#define TASK_BLOCKS 256U

MR_DECLARE_CUDA_KERNEL(mr_cuda_build_tables);
MR_DECLARE_CPU_TASK(mr_cpu_build_tables);
static const struct mr_kernel kernel = {&mr_cuda_build_tables, MR_CPU_TASKS(mr_cpu_build_tables)};

enum { TWICE, WIDE_TWICE, QUIET, STRETCHES, STEPS, ARRAYS };

/* Where an array begins in the device's memory. That of ARRAYS is the total. */
static size_t offset_of(const struct mr_reference_orbit *orbit, int array)
{
    size_t points = (size_t)orbit->end + 1;
    size_t steps = mr_bla_table_size(orbit->end);
    const size_t bytes[ARRAYS] = {
        points * sizeof *orbit->twice, orbit->wide_twice ? points * sizeof *orbit->wide_twice : 0,
        points / MR_SEGMENT * sizeof(struct mr_radius), steps * sizeof(struct mr_bla_stretch),
        steps * sizeof(struct mr_bla_step)};
    size_t offset = 0;
    for (int i = 0; i < array; i++) {
        offset += MR_DIVIDE_UP(bytes[i], ALIGNMENT) * ALIGNMENT;
    }
    return offset;
}

size_t mr_orbit_tables_bytes(const struct mr_reference_orbit *orbit)
{
    return offset_of(orbit, ARRAYS);
}

static bool send_orbit(struct mr_deep_tables *tables, struct mr_buffer *memory,
                       struct mr_device *device, const struct mr_reference_orbit *orbit,
                       struct mr_error *error)
{
    if (!mr_buffer_reserve(memory, device, mr_orbit_tables_bytes(orbit), error)) {
        return MR_FAIL(error,
                       "the reference orbit of %u points does not fit, so lower the limit: %s",
                       orbit->end, error->message);
    }
    void *arrays[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        arrays[i] = (char *)memory->memory + offset_of(orbit, i);
    }
    *tables = (struct mr_deep_tables){.twice = arrays[TWICE],
                                      .wide_twice = orbit->wide_twice ? arrays[WIDE_TWICE] : NULL,
                                      .quiet = arrays[QUIET],
                                      .stretches = arrays[STRETCHES],
                                      .steps = arrays[STEPS],
                                      .end = orbit->end};
    size_t points = (size_t)orbit->end + 1;
    return mr_device_copy(device, arrays[TWICE], orbit->twice, points * sizeof *orbit->twice,
                          error) &&
           (!orbit->wide_twice || mr_device_copy(device, arrays[WIDE_TWICE], orbit->wide_twice,
                                                 points * sizeof *orbit->wide_twice, error));
}

bool mr_orbit_tables_build(struct mr_deep_tables *tables, struct mr_buffer *memory,
                           struct mr_device *device, const struct mr_reference_orbit *orbit,
                           double bailout, const struct mr_monitor *monitor, struct mr_error *error)
{
    if (!send_orbit(tables, memory, device, orbit, error)) {
        return false;
    }
    struct mr_table_building work = {.tables = *tables, .bailout = bailout};
    for (uint32_t blocks = orbit->end / MR_BLOCK; blocks > 0; blocks /= 2, work.level++) {
        for (work.first = 0; work.first < blocks; work.first = work.end) {
            work.end = MR_MIN(work.first + LAUNCH_BLOCKS, blocks);
            struct mr_launch launch = {&kernel, &work,
                                       MR_DIVIDE_UP(work.end - work.first, TASK_BLOCKS)};
            if ((work.first > 0 && !mr_monitor_check(monitor, 1, error)) ||
                !mr_device_run(device, &launch, NULL, error)) {
                return false;
            }
        }
    }
    return true;
}
