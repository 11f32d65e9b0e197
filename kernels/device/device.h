/*
 * One interface to the CPU and to CUDA. A handle is one queue of work, used by one thread at a
 * time; handles on the same device share memory. Every call returns when its work is done.
 */
#ifndef MR_KERNELS_DEVICE_DEVICE_H
#define MR_KERNELS_DEVICE_DEVICE_H

#include <stdint.h>

#include "kernels/device/cuda_kernel.h"
#include "kernels/error.h"

#define MR_MAX_THREADS 1024

enum mr_device_kind { MR_DEVICE_CPU, MR_DEVICE_CUDA };

enum mr_isa { MR_ISA_PORTABLE, MR_ISA_AVX2, MR_ISA_COUNT };

struct mr_device_spec {
    enum mr_device_kind kind;
    int index;        /* CUDA: which card */
    bool urgent;      /* CUDA: this queue's work goes ahead of other queues' */
    unsigned threads; /* CPU: 0 means every core that this process may use */
    bool portable;    /* CPU: leave AVX2 unused */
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
    int registers; /* a thread; -1 on the CPU */
    int local_bytes;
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
};

struct mr_device {
    const struct mr_device_ops *ops;
    struct mr_device_spec spec; /* with `threads` filled in; opens another handle on this device */
    struct mr_device_info info;
};

/* NULL on failure, with the reason that the device is unavailable. */
struct mr_device *mr_device_open(const struct mr_device_spec *spec, struct mr_error *error);

/* Takes NULL. */
void mr_device_close(struct mr_device *device);

/* Device memory, not cleared; NULL on failure. */
void *mr_device_alloc(struct mr_device *device, size_t bytes, struct mr_error *error);

/* Takes NULL. */
void mr_device_free(struct mr_device *device, void *memory);

/* Either side may be host or device memory. */
bool mr_device_copy(struct mr_device *device, void *to, const void *from, size_t bytes,
                    struct mr_error *error);

bool mr_device_fill(struct mr_device *device, void *memory, int byte, size_t bytes,
                    struct mr_error *error);

/* `elapsed_ms`, which may be NULL, gets the time on the device, without launch latency. */
bool mr_device_run(struct mr_device *device, const struct mr_launch *launch, double *elapsed_ms,
                   struct mr_error *error);

/* Loads the kernel, so that its first timed launch doesn't, and says what it needs. */
struct mr_kernel_resources mr_device_prepare(struct mr_device *device,
                                             const struct mr_kernel *kernel);

/* Device memory that grows on demand and keeps nothing when it does. Starts zeroed. */
struct mr_buffer {
    void *memory;
    size_t bytes;
};

bool mr_buffer_reserve(struct mr_buffer *buffer, struct mr_device *device, size_t bytes,
                       struct mr_error *error);
void mr_buffer_destroy(struct mr_buffer *buffer, struct mr_device *device);

#endif
