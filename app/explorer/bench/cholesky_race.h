/* Checks and times all the Cholesky kernels on one case, with measure/trial.h. */
#ifndef MR_APP_EXPLORER_BENCH_CHOLESKY_RACE_H
#define MR_APP_EXPLORER_BENCH_CHOLESKY_RACE_H

#include "app/measure/trial.h"
#include "kernels/cholesky/cusolver.h"
#include "kernels/cholesky/variants.h"

struct mr_cholesky_row {
    bool ran;
    struct mr_measurement measurement;
    double residual; /* the worst of the batch; none for `copy` */
    struct mr_kernel_resources resources;
    uint32_t launches;
    const char *twin; /* an earlier kernel with the same machine code, or NULL */
};

struct mr_cholesky_race {
    struct mr_cholesky_case shape;
    size_t count;        /* of matrices; 0 if the race has not been run */
    size_t wanted_bytes; /* the batch is smaller than this if memory is short */
    enum mr_cholesky_variant control;
    double noise_floor;
    struct mr_cholesky_row rows[MR_CHOLESKY_COUNT];
    char no_cusolver[128]; /* why cuSOLVER did not run; or empty */
};

/* What successive races on one device share. Set `device`, and zero the rest. */
struct mr_cholesky_context {
    struct mr_device *device;
    size_t batch_bytes; /* 0 for the usual: 256 MiB on a GPU, and 32 MiB on the CPU */
    struct mr_cusolver *cusolver;
};

void mr_cholesky_context_destroy(struct mr_cholesky_context *context);

bool mr_cholesky_race_run(struct mr_cholesky_race *race, struct mr_cholesky_context *context,
                          struct mr_cholesky_case shape, double budget_ms,
                          const struct mr_monitor *monitor, struct mr_error *error);

/* The rate, and the speed as a share of that of `copy`, are valid only if the row has a time. */
bool mr_cholesky_has_time(const struct mr_cholesky_row *row);
double mr_cholesky_per_second(const struct mr_cholesky_race *race,
                              const struct mr_cholesky_row *row);
double mr_cholesky_copy_share(const struct mr_cholesky_race *race,
                              const struct mr_cholesky_row *row);

bool mr_cholesky_speedup_is_rough(const struct mr_cholesky_race *race,
                                  enum mr_cholesky_variant variant);

#endif
