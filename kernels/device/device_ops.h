/*
 * The types that describe a device and a launch, and the table of functions that each back end
 * fills in. Callers use device.h.
 */
#ifndef MR_KERNELS_DEVICE_DEVICE_OPS_H
#define MR_KERNELS_DEVICE_DEVICE_OPS_H

#include <stdint.h>

#include "kernels/device/cuda_kernel.h"
#include "kernels/error.h"

#define MR_MAX_THREADS 1024

enum mr_device_kind { MR_DEVICE_CPU, MR_DEVICE_CUDA };

enum mr_isa { MR_ISA_PORTABLE, MR_ISA_AVX2, MR_ISA_AVX512, MR_ISA_COUNT };

struct mr_device_spec {
    enum mr_device_kind kind;
    int index;        /* CUDA: which card */
    bool urgent;      /* CUDA: this queue's work goes ahead of other queues' */
    unsigned threads; /* CPU: 0 means every core that this process may use */
    const char
        *simd; /* CPU: "portable", "avx2" or "avx512"; NULL for $MANDELROLL_SIMD, or the best */
};

struct mr_device_info {
    char name[96];
    char detail[64]; /* architecture and size, such as "sm_90, 132 SMs" */
    char driver[32]; /* empty for the CPU */
    char compiler[48];
    double clock_mhz;
    enum mr_isa isa;
    uint32_t lanes;    /* work items that can be under way at once */
    uint32_t min_work; /* work items that make a launch worth its overhead */
};

/* Part `index` of `count` of a launch. The parts run in any order, on any thread. */
typedef void mr_cpu_task(const void *argument, size_t index, size_t count);

/* One piece of work in the form that each back end takes. */
struct mr_kernel {
    const struct mr_cuda_kernel *cuda;
    mr_cpu_task *cpu[MR_ISA_COUNT];
};

struct mr_launch {
    const struct mr_kernel *kernel;
    const void *argument;
    size_t cpu_tasks;
};

struct mr_kernel_resources {
    int registers; /* per thread; -1 on the CPU */
    int local_bytes;
};

/* Why the clock is held below what the work could use, from the mildest to the gravest. */
enum mr_throttle {
    MR_THROTTLE_UNKNOWN,
    MR_THROTTLE_NONE,
    MR_THROTTLE_POWER,
    MR_THROTTLE_HARDWARE, /* the card's own protection, for a reason that it does not give */
    MR_THROTTLE_HEAT,
};

struct mr_clock_reading {
    enum mr_throttle throttle;
    unsigned mhz; /* 0 if unknown */
};

struct mr_device;

struct mr_device_ops {
    void (*close)(struct mr_device *device);
    void *(*alloc)(struct mr_device *device, size_t bytes, struct mr_error *error);
    void (*free)(struct mr_device *device, void *memory);
    bool (*copy)(struct mr_device *device, void *to, const void *from, size_t bytes,
                 struct mr_error *error);
    bool (*fill)(struct mr_device *device, void *memory, int byte, size_t bytes,
                 struct mr_error *error);
    bool (*run)(struct mr_device *device, const struct mr_launch *launch, double *elapsed_ms,
                struct mr_error *error);
    struct mr_kernel_resources (*prepare)(struct mr_device *device, const struct mr_kernel *kernel);
    struct mr_clock_reading (*read_clock)(struct mr_device *device);
};

struct mr_device {
    const struct mr_device_ops *ops;
    struct mr_device_spec spec; /* has `threads` filled in; use it to open another handle */
    struct mr_device_info info;
    double doubt_ms; /* the total by which interruptions may have lengthened the reported times */
};

#endif
