/*
 * A kernel's buffers on the GPU during a sweep: uploads them, restores them before each launch, and
 * compares what a launch left with the control's result. Used only in the trial's child process.
 */
#ifndef MR_APP_TOOLS_SWEEP_DEVICE_BUFFERS_H
#define MR_APP_TOOLS_SWEEP_DEVICE_BUFFERS_H

#include "app/tools/sweep/arguments/buffer_compare.h"
#include "app/tools/sweep/sweep_trial.h"

/* It lasts as long as the process. */
struct mr_device_buffers {
    struct mr_device *device;
    void **parameters; /* the address of each one's bytes */
    size_t total_bytes;
    void *scratch; /* on the host, as large as any buffer */
    struct mr_region {
        const char *label;
        const struct mr_element_type *element;
        size_t bytes;
        const void *start, *expected; /* on the host */
        const void *programs;         /* what the program's own launch left, in a replay */
        /* The same for all, but each module has its own variables, and may lack one. */
        void *memory[MR_MAX_CANDIDATES];
        void *spare; /* `start` on the device: for a variable, or once a kernel has changed it */
    } * regions;     /* as the trial's inputs or its replay's regions are numbered */
    size_t count;
};

/* What a run left, against the start and against what is expected. */
struct mr_device_buffers_change {
    enum mr_buffer_written written;
    size_t input;                           /* the first that differs */
    struct mr_buffer_difference difference; /* in that one, but with the `worst` of them all */
};

/* Opens the trial's device, and uploads its buffers: typed ones, or a replay's at their addresses.
 */
bool mr_device_buffers_init(struct mr_device_buffers *buffers,
                            const struct mr_sweep_trial *sweep_trial, struct mr_error *error);

/* Finds the variables in a candidate's module. */
bool mr_device_buffers_bind(struct mr_device_buffers *buffers,
                            const struct mr_sweep_trial *sweep_trial, size_t candidate,
                            const struct mr_loaded *loaded, struct mr_error *error);

/* Undoes what any reviewed run has changed. */
bool mr_device_buffers_restore(struct mr_device_buffers *buffers, size_t candidate,
                               struct mr_error *error);

/* The first run to be reviewed sets what is expected. */
bool mr_device_buffers_review(struct mr_device_buffers *buffers, size_t candidate, double tolerance,
                              struct mr_device_buffers_change *review, struct mr_error *error);

/* What is expected, against what the program's own launch left. Typed buffers never differ. */
struct mr_device_buffers_change
mr_device_buffers_against_program(const struct mr_device_buffers *buffers, double tolerance);

#endif
