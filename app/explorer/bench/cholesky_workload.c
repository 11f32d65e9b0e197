#include "app/explorer/bench/cholesky_workload.h"

#include "render/compute/launch_pacing.h"

/*
 * A kernel's first launch stays within both limits, so that it is quick on any device. The number
 * of matrices is limited because cuSOLVER has a high cost for each, however small.
 */
#define FIRST_CHUNK_BYTES ((size_t)256 << 10)
#define FIRST_CHUNK_MATRICES ((size_t)2048)

void mr_cholesky_workload_destroy(struct mr_cholesky_workload *workload)
{
    struct mr_cholesky_problem *problem = &workload->problem;
    void *blocks[] = {problem->batch.matrices, problem->batch.info, problem->originals,
                      problem->worst, (void *)problem->pointers};
    for (size_t i = 0; i < MR_COUNT(blocks); i++) {
        mr_device_free(workload->device, blocks[i]);
    }
}

/* When solving, each block of memory holds the data for the matrices and then for the vectors. */
static bool allocate(struct mr_cholesky_workload *workload, struct mr_error *error)
{
    struct mr_cholesky_problem *problem = &workload->problem;
    struct mr_cholesky_batch *batch = &problem->batch;
    struct mr_device *device = workload->device;
    bool solves = batch->shape.rhs > 0;
    size_t count = batch->count;
    batch->matrices = mr_device_alloc(device, count * mr_system_bytes(batch->shape), error);
    problem->originals = mr_device_alloc(device, count * mr_system_bytes(batch->shape), error);
    batch->info = mr_device_alloc(device, (count + solves) * sizeof(int), error);
    problem->worst = mr_device_alloc(device, sizeof *problem->worst, error);
    if (problem->cusolver) {
        problem->pointers =
            (void **)mr_device_alloc(device, (solves ? 2 : 1) * count * sizeof(void *), error);
    }
    bool ok = batch->matrices && problem->originals && batch->info && problem->worst &&
              (problem->pointers || !problem->cusolver);
    if (ok && solves) {
        size_t offset = count * mr_matrix_bytes(batch->shape);
        batch->vectors = (char *)batch->matrices + offset;
        problem->original_vectors = (char *)problem->originals + offset;
        problem->vector_pointers = problem->pointers ? problem->pointers + count : NULL;
        problem->solve_info = batch->info + count;
    }
    return ok;
}

static struct mr_cholesky_problem part_of(struct mr_cholesky_problem problem, size_t start,
                                          size_t count)
{
    struct mr_cholesky_case shape = problem.batch.shape;
    problem.first += start;
    problem.batch = mr_cholesky_batch_part(problem.batch, start, count);
    problem.originals = (char *)problem.originals + start * mr_matrix_bytes(shape);
    problem.pointers = problem.pointers ? problem.pointers + start : NULL;
    if (shape.rhs > 0) {
        problem.original_vectors =
            (char *)problem.original_vectors + start * mr_vectors_bytes(shape);
        problem.vector_pointers = problem.pointers ? problem.vector_pointers + start : NULL;
    }
    return problem;
}

/* Sizes each launch by the previous launch's time, since every matrix costs the same. */
static bool run_in_chunks(struct mr_cholesky_workload *workload, const struct mr_kernel *kernel,
                          const struct mr_cholesky_problem *problem, size_t *chunk,
                          double *total_ms, struct mr_error *error)
{
    size_t least = MR_DIVIDE_UP(FIRST_CHUNK_BYTES / mr_matrix_bytes(problem->batch.shape), 4) * 4;
    least = MR_MIN(least, FIRST_CHUNK_MATRICES);
    *total_ms = 0;
    workload->launches = 0;
    for (size_t start = 0; start < problem->batch.count;) {
        size_t count = MR_MIN(MR_MAX(*chunk, least), problem->batch.count - start);
        struct mr_cholesky_problem part = part_of(*problem, start, count);
        double elapsed_ms = 0;
        if (!mr_monitor_check(workload->monitor, (double)start / (double)problem->batch.count,
                              error) ||
            !mr_cholesky_run(kernel, workload->device, &part, &elapsed_ms, error)) {
            return false;
        }
        if (count >= *chunk || elapsed_ms < MR_SLICE_MS / 8 || elapsed_ms > MR_WHOLE_MS) {
            /* A multiple of 4 keeps every chunk aligned. */
            size_t fitting = (size_t)((double)count * fmin(MR_SLICE_MS / elapsed_ms, 16)) / 4 * 4;
            *chunk = elapsed_ms > MR_WHOLE_MS ? fitting : MR_MAX(*chunk, fitting);
        }
        start += count;
        *total_ms += elapsed_ms;
        workload->launches++;
    }
    return true;
}

bool mr_cholesky_workload_init(struct mr_cholesky_workload *workload, struct mr_device *device,
                               struct mr_cusolver *cusolver, struct mr_cholesky_case shape,
                               size_t bytes, struct mr_error *error)
{
    size_t count = MR_MAX(bytes / mr_system_bytes(shape), (size_t)1);
    *workload = (struct mr_cholesky_workload){
        .device = device,
        .problem = {.batch = {.shape = shape, .count = count}, .cusolver = cusolver}};
    size_t chunk = 0;
    double ignored_ms = 0;
    bool ok =
        allocate(workload, error) && run_in_chunks(workload, &mr_cholesky_make_kernel,
                                                   &workload->problem, &chunk, &ignored_ms, error);
    if (!ok) {
        mr_cholesky_workload_destroy(workload);
    }
    return ok;
}

bool mr_cholesky_workload_run(struct mr_cholesky_workload *workload,
                              enum mr_cholesky_variant variant, double *elapsed_ms,
                              double *residual, struct mr_error *error)
{
    struct mr_device *device = workload->device;
    struct mr_cholesky_problem problem = workload->problem;
    if (variant != MR_CHOLESKY_cusolver) {
        problem.cusolver = NULL;
        problem.transposed = false;
    }
    struct mr_kernel copy = mr_cholesky_kernel(MR_CHOLESKY_copy, problem.batch.shape);
    struct mr_kernel kernel = mr_cholesky_kernel(variant, problem.batch.shape);
    double ignored_ms = 0;
    if (!run_in_chunks(workload, &copy, &problem, &workload->chunks[MR_CHOLESKY_copy], &ignored_ms,
                       error) ||
        (residual && !mr_device_fill(device, problem.batch.info, 0xFF,
                                     problem.batch.count * sizeof(int), error)) ||
        !run_in_chunks(workload, &kernel, &problem, &workload->chunks[variant], elapsed_ms,
                       error) ||
        (problem.cusolver && !mr_cusolver_check(problem.cusolver, error))) {
        return false;
    }
    uint32_t launches = workload->launches;
    bool ok =
        !residual || (mr_device_fill(device, problem.worst, 0, sizeof *problem.worst, error) &&
                      run_in_chunks(workload, &mr_cholesky_judge_kernel, &problem,
                                    &workload->judge_chunk, &ignored_ms, error) &&
                      mr_device_copy(device, residual, problem.worst, sizeof *residual, error));
    workload->launches = launches;
    return ok;
}

bool mr_cholesky_workload_choose_triangle(struct mr_cholesky_workload *workload,
                                          struct mr_error *error)
{
    /* Each triangle is timed on an eighth of the batch, repeatedly since first runs are slow. */
    struct mr_cholesky_workload trials[2] = {*workload, *workload}; /* each with its own chunks */
    double best_ms = INFINITY;
    for (int run = 0; run < 6; run++) {
        double elapsed_ms = 0;
        struct mr_cholesky_workload *trial = &trials[run % 2];
        trial->problem.batch.count = MR_DIVIDE_UP(workload->problem.batch.count, 8);
        trial->problem.transposed = run % 2;
        if (!mr_cholesky_workload_run(trial, MR_CHOLESKY_cusolver, &elapsed_ms, NULL, error)) {
            return false;
        }
        if (elapsed_ms < best_ms) {
            best_ms = elapsed_ms;
            workload->problem.transposed = trial->problem.transposed;
        }
    }
    return true;
}
