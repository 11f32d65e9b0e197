#include "kernels/cholesky/library/enqueue.h"
#include "kernels/device/thread_pool.h"

/* Far past any memory, and within what one grid can cover. */
#define MOST_BYTES ((size_t)1 << 41)

/* One thread is started for every this many tasks, so that its work outweighs starting it. */
#define TASKS_A_THREAD 2

const char *mr_cholesky_error_string(int code)
{
    static const char *const sentences[] = {
        [MR_CHOLESKY_OK] = "no error",
        [MR_CHOLESKY_BAD_N] = "n is not between 1 and 32",
        [MR_CHOLESKY_BAD_COUNT] = "count is too large: the batch would pass 2 TiB",
        [MR_CHOLESKY_BAD_POINTER] =
            "matrices, vectors or info is null, misaligned, or out of the device's reach",
        [MR_CHOLESKY_NO_GPU] =
            ("no GPU can be used: there is no card, the driver is missing or too old, "
             "or the library was built without CUDA"),
        [MR_CHOLESKY_NO_KERNEL] = "the library has no kernel that this card and driver can run",
        [MR_CHOLESKY_CUDA_FAILED] =
            "CUDA refused the launch: the stream is not valid, or earlier work has failed",
        [MR_CHOLESKY_BAD_RHS] = "rhs is not between 1 and 32",
    };
    return code >= 0 && (size_t)code < MR_COUNT(sentences) ? sentences[code] : "unknown code";
}

static bool is_usable(const void *pointer, size_t alignment)
{
    return pointer && (uintptr_t)pointer % alignment == 0;
}

static int check(const struct mr_cholesky_batch *batch)
{
    if (batch->shape.n < 1 || batch->shape.n > MR_CHOLESKY_MAX_N) {
        return MR_CHOLESKY_BAD_N;
    }
    if (batch->shape.rhs < 0 || batch->shape.rhs > MR_CHOLESKY_MAX_RHS) {
        return MR_CHOLESKY_BAD_RHS;
    }
    if (batch->count > MOST_BYTES / mr_system_bytes(batch->shape)) {
        return MR_CHOLESKY_BAD_COUNT;
    }
    size_t alignment = batch->shape.precision == MR_F64 ? sizeof(double) : sizeof(float);
    bool usable = is_usable(batch->matrices, alignment) && is_usable(batch->info, sizeof(int)) &&
                  (batch->shape.rhs == 0 || is_usable(batch->vectors, alignment));
    return usable || batch->count == 0 ? MR_CHOLESKY_OK : MR_CHOLESKY_BAD_POINTER;
}

/* The threads last only for the call, so that nothing is shared, or lost across a fork. */
static int on_cpu(struct mr_cholesky_batch batch)
{
    int code = check(&batch);
    if (code != MR_CHOLESKY_OK || batch.count == 0) {
        return code;
    }
    mr_cpu_task *task = mr_cholesky_tuned_kernel(batch.shape).cpu[mr_cpu_best_isa()];
    size_t tasks = mr_cholesky_task_count(&batch);
    size_t threads = tasks < 2 * (size_t)TASKS_A_THREAD
                         ? 1
                         : MR_MIN(tasks / TASKS_A_THREAD, (size_t)mr_thread_pool_cores());
    struct mr_error no_threads;
    struct mr_thread_pool *pool =
        threads > 1 ? mr_thread_pool_create((unsigned)threads, &no_threads) : NULL;
    if (pool) {
        mr_thread_pool_run(pool, task, &batch, tasks);
        mr_thread_pool_destroy(pool);
    } else {
        task(&batch, 0, 1);
    }
    return MR_CHOLESKY_OK;
}

static int on_gpu(struct mr_cholesky_batch batch, void *stream)
{
    int code = check(&batch);
    return code != MR_CHOLESKY_OK || batch.count == 0 ? code : mr_cholesky_enqueue(&batch, stream);
}

int mr_cholesky_f64(int n, size_t count, double *matrices, int *info)
{
    return on_cpu((struct mr_cholesky_batch){{MR_F64, n, 0}, count, matrices, info, NULL});
}

int mr_cholesky_f32(int n, size_t count, float *matrices, int *info)
{
    return on_cpu((struct mr_cholesky_batch){{MR_F32, n, 0}, count, matrices, info, NULL});
}

int mr_cholesky_f64_cuda(int n, size_t count, double *matrices, int *info, void *stream)
{
    return on_gpu((struct mr_cholesky_batch){{MR_F64, n, 0}, count, matrices, info, NULL}, stream);
}

int mr_cholesky_f32_cuda(int n, size_t count, float *matrices, int *info, void *stream)
{
    return on_gpu((struct mr_cholesky_batch){{MR_F32, n, 0}, count, matrices, info, NULL}, stream);
}

/* To the kernels rhs = 0 means factoring in place, so a caller's 0 becomes -1, and is refused. */
static struct mr_cholesky_batch systems(enum mr_precision precision, int n, int rhs, size_t count,
                                        const void *matrices, void *vectors, int *info)
{
    return (struct mr_cholesky_batch){
        {precision, n, rhs == 0 ? -1 : rhs}, count, (void *)matrices, info, vectors};
}

int mr_cholesky_solve_f64(int n, int rhs, size_t count, const double *matrices, double *vectors,
                          int *info)
{
    return on_cpu(systems(MR_F64, n, rhs, count, matrices, vectors, info));
}

int mr_cholesky_solve_f32(int n, int rhs, size_t count, const float *matrices, float *vectors,
                          int *info)
{
    return on_cpu(systems(MR_F32, n, rhs, count, matrices, vectors, info));
}

int mr_cholesky_solve_f64_cuda(int n, int rhs, size_t count, const double *matrices,
                               double *vectors, int *info, void *stream)
{
    return on_gpu(systems(MR_F64, n, rhs, count, matrices, vectors, info), stream);
}

int mr_cholesky_solve_f32_cuda(int n, int rhs, size_t count, const float *matrices, float *vectors,
                               int *info, void *stream)
{
    return on_gpu(systems(MR_F32, n, rhs, count, matrices, vectors, info), stream);
}
