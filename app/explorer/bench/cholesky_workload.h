/* Holds a batch of matrices on a device, and runs a kernel over it in short launches. */
#ifndef MR_APP_EXPLORER_BENCH_CHOLESKY_WORKLOAD_H
#define MR_APP_EXPLORER_BENCH_CHOLESKY_WORKLOAD_H

#include "kernels/cholesky/cusolver.h"
#include "kernels/cholesky/variants.h"
#include "render/support/progress_monitor.h"

struct mr_cholesky_workload {
    struct mr_device *device;
    const struct mr_monitor *monitor; /* may be NULL */
    struct mr_cholesky_problem problem;
    size_t chunks[MR_CHOLESKY_COUNT]; /* matrices known to fit in a launch; 0 at first */
    size_t judge_chunk;
    uint32_t launches; /* of the latest timed run */
};

/* `cusolver` may be NULL. */
bool mr_cholesky_workload_init(struct mr_cholesky_workload *workload, struct mr_device *device,
                               struct mr_cusolver *cusolver, struct mr_cholesky_case shape,
                               size_t bytes, struct mr_error *error);
void mr_cholesky_workload_destroy(struct mr_cholesky_workload *workload);

/* Times cuSOLVER on the lower and on the upper triangle, and keeps the faster. */
bool mr_cholesky_workload_choose_triangle(struct mr_cholesky_workload *workload,
                                          struct mr_error *error);

/*
 * Restores the input and runs the kernel. Only the kernel is timed. If `residual` is not NULL, it
 * gets the worst residual of the batch.
 */
bool mr_cholesky_workload_run(struct mr_cholesky_workload *workload,
                              enum mr_cholesky_variant variant, double *elapsed_ms,
                              double *residual, struct mr_error *error);

#endif
