/*
 * A kernel's buffers on the GPU during a sweep: uploads them, restores them before each launch, and
 * compares what a launch left with the control's result. Used only in the trial's child process.
 */
#ifndef MR_APP_TOOLS_SWEEP_DEVICE_BUFFERS_H
#define MR_APP_TOOLS_SWEEP_DEVICE_BUFFERS_H

#include "app/tools/sweep/arguments/buffer_compare.h"
#include "app/tools/sweep/sweep_trial.h"

/* It is never freed: the child process just ends. */
struct mr_device_buffers {
    struct mr_device *device;
    const struct mr_loader *loader;
    uint64_t *sum;     /* on the device, for the loader's `digest` */
    void **parameters; /* the address of each kernel parameter */
    size_t total_bytes;
    void *scratch; /* on the host, as large as any buffer */
    struct mr_region {
        const char *label;
        const struct mr_element_type *element;
        size_t bytes;
        const void *start, *expected; /* on the host */
        const void *from_program;     /* what the program's own launch left, in a replay */
        bool is_cleared;              /* `start` has zeros in place of some of those bytes */
        uint64_t digest; /* of `expected`, or of `start` until then; 0 if it is unknown */
        enum mr_buffer_written written; /* from `start` to `expected` */
        /* By candidate. All share a buffer, but each has its own copy of a variable, or NULL. */
        void *memory[MR_MAX_CANDIDATES];
        void *spare; /* `start` on the device, to restore from; NULL until it is needed */
    } * regions;     /* in the order of the trial's inputs, or of its replay's regions */
    size_t count;
};

/* How a run's results compare with the starting contents and with the expected results. */
struct mr_device_buffers_change {
    enum mr_buffer_written written;
    size_t input;                           /* the first region that differs */
    struct mr_buffer_difference difference; /* in that region, but `worst` is over all regions */
};

/* Opens the device, and uploads the buffers of --arg, or a replay's at their original addresses. */
bool mr_device_buffers_init(struct mr_device_buffers *buffers,
                            const struct mr_sweep_trial *sweep_trial, struct mr_error *error);

/* Finds the variables in a candidate's module. */
bool mr_device_buffers_bind(struct mr_device_buffers *buffers,
                            const struct mr_sweep_trial *sweep_trial, size_t candidate,
                            const struct mr_loaded *loaded, struct mr_error *error);

/* Restores the starting contents of each region that mr_device_buffers_review saw change. */
bool mr_device_buffers_restore(struct mr_device_buffers *buffers, size_t candidate,
                               struct mr_error *error);

/* Compares what a launch left with the expected results, which the first call records. */
bool mr_device_buffers_review(struct mr_device_buffers *buffers, size_t candidate, double tolerance,
                              struct mr_device_buffers_change *review, struct mr_error *error);

/* Compares the expected results with those of the program's own launch, if this is a replay. */
struct mr_device_buffers_change
mr_device_buffers_against_program(const struct mr_device_buffers *buffers, double tolerance);

#endif
