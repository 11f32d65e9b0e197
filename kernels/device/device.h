/*
 * One interface to the CPU and to CUDA. A handle is one queue of work, used by one thread at a
 * time; handles on the same device share memory. Every call returns when its work is done.
 */
#ifndef MR_KERNELS_DEVICE_DEVICE_H
#define MR_KERNELS_DEVICE_DEVICE_H

#include "kernels/device/device_ops.h"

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

/*
 * `elapsed_ms`, which may be NULL, gets the time on the device, without launch latency or the time
 * that a card was seen to give to other work. If a time is asked for, what is unsure about such
 * interruptions adds to the device's `doubt_ms`.
 */
bool mr_device_run(struct mr_device *device, const struct mr_launch *launch, double *elapsed_ms,
                   struct mr_error *error);

/* Loads the kernel now, so that no timed launch has to, and returns the resources that it uses. */
struct mr_kernel_resources mr_device_prepare(struct mr_device *device,
                                             const struct mr_kernel *kernel);

/* The present clock rate. It is unknown for the CPU, and for a card whose driver lacks NVML. */
struct mr_clock_reading mr_device_read_clock(struct mr_device *device);

/* Device memory that grows on demand, losing its contents. Start with a zeroed struct. */
struct mr_buffer {
    void *memory;
    size_t bytes;
};

bool mr_buffer_reserve(struct mr_buffer *buffer, struct mr_device *device, size_t bytes,
                       struct mr_error *error);
void mr_buffer_destroy(struct mr_buffer *buffer, struct mr_device *device);

#endif
