/*
 * A benchmark, not a test: the CPU's `tuned` against a loop over LAPACKE's potrf, on the same
 * threads and through the same harness. LAPACKE gets its cheapest call: no transposing, no NaN
 * scan.
 */
#include <lapacke.h>

#include "app/explorer/bench/cholesky_workload.h"
#include "app/measure/report.h"
#include "kernels/device/cpu.h"
#include "tests/support/support.h"

static void lapack_loop(const void *argument, size_t index, size_t count)
{
    const struct mr_cholesky_batch *batch = argument;
    int n = batch->shape.n;
    size_t end = mr_part_start(batch->count, index + 1, count);
    for (size_t i = mr_part_start(batch->count, index, count); i < end; i++) {
        void *a = (char *)batch->matrices + i * mr_matrix_bytes(batch->shape);
        batch->info[i] = batch->shape.precision == MR_F64
                             ? LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', n, a, n)
                             : LAPACKE_spotrf_work(LAPACK_COL_MAJOR, 'U', n, a, n);
    }
}

static bool run(void *context, size_t candidate, bool *correct, double *elapsed_ms,
                const struct mr_monitor *monitor, struct mr_error *failure)
{
    (void)monitor;
    struct mr_cholesky_workload *work = context;
    const struct mr_cholesky_problem *problem = &work->problem;
    struct mr_kernel kernel = candidate
                                  ? mr_cholesky_kernel(MR_CHOLESKY_tuned, problem->batch.shape)
                                  : (struct mr_kernel){NULL, MR_SAME_CPU_TASK(lapack_loop)};
    bool ok = mr_cholesky_workload_run(work, MR_CHOLESKY_copy, elapsed_ms, NULL, failure) &&
              mr_cholesky_run(&kernel, work->device, problem, elapsed_ms, failure);
    for (size_t i = 0; correct && i < problem->batch.count; i++) {
        *correct = (i == 0 || *correct) && mr_residual(problem, i) < MR_RESIDUAL_LIMIT;
    }
    return ok;
}

int main(void)
{
    struct mr_device *device =
        mr_device_open(&(struct mr_device_spec){.kind = MR_DEVICE_CPU}, &error);
    OK(device);
    mr_report_print_device(device);
    for (int i = 0; i < 6; i++) {
        struct mr_cholesky_case shape = {(enum mr_precision)(i / 3), 4 << i % 3, 0};
        struct mr_cholesky_workload work;
        struct mr_trial_result result;
        OK(mr_cholesky_workload_init(&work, device, NULL, shape, 32 << 20, &error) &&
           mr_trial_run(&(struct mr_trial){2, 2000, &work, run, 0, NULL}, NULL, &result, &error));
        printf("%-8s LAPACKE %6.2f ms, tuned %5.2f ms: %4.1fx, %s\n",
               mr_cholesky_case_name(shape).text, result.measurements[0].time.median_ms,
               result.measurements[1].time.median_ms, result.measurements[1].speedup,
               mr_verdict_name(result.measurements[1].verdict));
        mr_cholesky_workload_destroy(&work);
    }
    mr_device_close(device);
    return 0;
}
