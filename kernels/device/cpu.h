/* The CPU back end, and what its kernels' files need. */
#ifndef MR_KERNELS_DEVICE_CPU_H
#define MR_KERNELS_DEVICE_CPU_H

#include "kernels/device/device_ops.h"

static inline enum mr_isa mr_cpu_best_isa(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        bool has_512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                       __builtin_cpu_supports("avx512vl");
        return has_512 ? MR_ISA_AVX512 : MR_ISA_AVX2;
    }
#endif
    return MR_ISA_PORTABLE;
}

struct mr_device *mr_cpu_open(const struct mr_device_spec *spec, struct mr_error *error);

/*
 * A file of CPU tasks is compiled once for each instruction set, with MR_ISA naming it, and
 * defines each task under MR_CPU_TASK(name). Other code declares and lists all the builds.
 */
#define MR_PASTE_(a, b) a##_##b
#define MR_PASTE(a, b) MR_PASTE_(a, b)
#define MR_CPU_TASK(name)                                                                          \
    mr_cpu_task MR_PASTE(name, MR_ISA);                                                            \
    void MR_PASTE(name, MR_ISA)(const void *argument, size_t index, size_t count)
#define MR_DECLARE_CPU_TASK(name) mr_cpu_task name##_portable, name##_avx2, name##_avx512
#define MR_CPU_TASKS(name)                                                                         \
    {                                                                                              \
        [MR_ISA_PORTABLE] = name##_portable, [MR_ISA_AVX2] = name##_avx2,                          \
        [MR_ISA_AVX512] = name##_avx512                                                            \
    }

/* For a task that is compiled only once. */
#define MR_SAME_CPU_TASK(task)                                                                     \
    {                                                                                              \
        task, task, task                                                                           \
    }

/* Atomically sets *most to the larger of itself and `value`. */
#define MR_ATOMIC_RAISE(most, value)                                                               \
    for (__typeof__(*(most)) seen = 0;                                                             \
         seen < (value) && !__atomic_compare_exchange_n(most, &seen, value, true,                  \
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED);) {    \
    }

/* Where part `index` of `count` begins, among `total` items. */
static inline size_t mr_part_start(size_t total, size_t index, size_t count)
{
    return total / count * index + MR_MIN(index, total % count);
}

#endif
