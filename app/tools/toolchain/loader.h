/* Loads a kernel from a cubin through the CUDA driver, and launches it; for `lab` and `sweep`. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_LOADER_H
#define MR_APP_TOOLS_TOOLCHAIN_LOADER_H

#include "app/tools/toolchain/launch_shape.h"
#include "kernels/device/device.h"

struct mr_loader_program {
    const void *image; /* a cubin; NULL stands for a kernel that does nothing */
    const char *entry; /* the kernel's mangled name */
};

struct mr_loaded {
    double occupancy; /* the share of a multiprocessor's threads that it can keep resident */
    void *module;
};

struct mr_address_range {
    uint64_t start, end;
};

/* CUDA is behind this table so that a sweep's checks and their faults can be tested on the CPU. */
struct mr_loader {
    /* `arguments` holds the address of each argument's bytes, and must outlive `loaded`. */
    bool (*load)(struct mr_device *device, const struct mr_loader_program *program,
                 const struct mr_launch_shape *shape, void **arguments, struct mr_loaded *loaded,
                 struct mr_error *error);
    /* `loaded` may be zeroed, or left from a load that failed. */
    void (*unload)(struct mr_device *device, struct mr_loaded *loaded);
    bool (*run)(struct mr_device *device, const struct mr_loaded *loaded, double *elapsed_ms,
                struct mr_error *error);
    void *(*find_symbol)(const struct mr_loaded *loaded, const char *symbol,
                         struct mr_error *error);
    bool (*cache_bytes)(struct mr_device *device, size_t *bytes, struct mr_error *error);
    /*
     * Opens the device with memory at the given addresses, which are sorted by their starts. CUDA
     * must not have started in this process. The memory lasts as long as the process. NULL on
     * failure.
     */
    struct mr_device *(*open_at)(const struct mr_device_spec *spec,
                                 const struct mr_address_range *ranges, size_t count,
                                 struct mr_error *error);
    /* A hash of device memory that is aligned to 8 bytes. `sum` is 8 spare bytes on the device. */
    bool (*digest)(struct mr_device *device, const void *memory, size_t bytes, uint64_t *sum,
                   uint64_t *digest, struct mr_error *error);
};

/* loader_cuda.c, or loader_absent.c in a build without CUDA. */
extern const struct mr_loader mr_cuda_loader;

/* Changes the grid of the launches that follow. */
void mr_cuda_loader_set_grid(struct mr_loaded *loaded, struct mr_extent grid);

#endif
