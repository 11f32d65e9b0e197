#include "kernels/cholesky/cusolver.h"

#include <cusolverDn.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernels/cholesky/test_matrices.h"
#include "kernels/device/cuda_call.h"
#include "kernels/shared_library.h"

/* The library versions to try: the building toolkit's, and then those of CUDA 13 and 12. */
static const int versions[] = {CUSOLVER_VER_MAJOR, 12, 11};

struct mr_cusolver {
    __typeof__(cusolverDnCreate) *create;
    __typeof__(cusolverDnDestroy) *destroy;
    __typeof__(cusolverDnSetStream) *set_stream;
    __typeof__(cusolverDnDpotrfBatched) *potrf_f64;
    __typeof__(cusolverDnSpotrfBatched) *potrf_f32;
    __typeof__(cusolverDnDpotrsBatched) *potrs_f64;
    __typeof__(cusolverDnSpotrsBatched) *potrs_f32;
    cusolverDnHandle_t handle;
    cusolverStatus_t refusal;
};

static void *open_library(struct mr_error *error)
{
    mr_error_set(error, "cannot find cuSOLVER, which comes with the CUDA Toolkit");
    for (size_t i = 0; i < 2 * MR_COUNT(versions); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%slibcusolver.so.%d", i % 2 ? MR_CUDA_LIBRARY_FOLDER "/" : "",
                 versions[i / 2]);
        void *library = dlopen(path, RTLD_LAZY);
        if (library) {
            return library;
        }
        const char *reason = dlerror();
        if (!strstr(reason, "libcusolver")) { /* cuSOLVER is there, but a dependency is not */
            mr_error_set(error, "cannot load cuSOLVER: %s", reason);
        }
    }
    return NULL;
}

static bool load(struct mr_cusolver *cusolver, struct mr_error *error)
{
    void *library = open_library(error);
    return library &&
           ((mr_library_bind(library, "cusolverDnCreate", (void *)&cusolver->create) &&
             mr_library_bind(library, "cusolverDnDestroy", (void *)&cusolver->destroy) &&
             mr_library_bind(library, "cusolverDnSetStream", (void *)&cusolver->set_stream) &&
             mr_library_bind(library, "cusolverDnDpotrfBatched", (void *)&cusolver->potrf_f64) &&
             mr_library_bind(library, "cusolverDnSpotrfBatched", (void *)&cusolver->potrf_f32) &&
             mr_library_bind(library, "cusolverDnDpotrsBatched", (void *)&cusolver->potrs_f64) &&
             mr_library_bind(library, "cusolverDnSpotrsBatched", (void *)&cusolver->potrs_f32)) ||
            MR_FAIL(error, "cannot use cuSOLVER: %s", dlerror()));
}

struct mr_cusolver *mr_cusolver_open(struct mr_device *device, struct mr_error *error)
{
    struct mr_cusolver *cusolver = mr_allocate(1, sizeof *cusolver, error);
    if (!cusolver || !load(cusolver, error)) {
        free(cusolver);
        return NULL;
    }
    cudaStream_t stream = mr_cuda_enter(device);
    cusolverStatus_t status = cusolver->create(&cusolver->handle);
    cusolver->refusal = status ? status : cusolver->set_stream(cusolver->handle, stream);
    if (!mr_cusolver_check(cusolver, error)) {
        mr_cusolver_close(cusolver);
        return NULL;
    }
    return cusolver;
}

void mr_cusolver_close(struct mr_cusolver *cusolver)
{
    if (cusolver && cusolver->handle) {
        cusolver->destroy(cusolver->handle);
    }
    free(cusolver);
}

bool mr_cusolver_check(struct mr_cusolver *cusolver, struct mr_error *error)
{
    cusolverStatus_t status = cusolver->refusal;
    cusolver->refusal = CUSOLVER_STATUS_SUCCESS;
    if (status == CUSOLVER_STATUS_ALLOC_FAILED) {
        return MR_FAIL(error, "cuSOLVER ran out of GPU memory");
    }
    return status == CUSOLVER_STATUS_SUCCESS ||
           MR_FAIL(error, "cuSOLVER failed with status %d", (int)status);
}

/* cuSOLVER is column-major, so its upper triangle is our lower triangle. */
static void enqueue(const void *argument, void *stream)
{
    (void)stream; /* the cuSOLVER handle already has this stream */
    const struct mr_cholesky_problem *problem = argument;
    const struct mr_cholesky_batch *batch = &problem->batch;
    struct mr_cusolver *cusolver = problem->cusolver;
    cublasFillMode_t triangle =
        problem->transposed ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
    int n = batch->shape.n;
    cusolverStatus_t status =
        batch->shape.precision == MR_F64
            ? cusolver->potrf_f64(cusolver->handle, triangle, n, (double **)problem->pointers, n,
                                  batch->info, (int)batch->count)
            : cusolver->potrf_f32(cusolver->handle, triangle, n, (float **)problem->pointers, n,
                                  batch->info, (int)batch->count);
    if (!status && batch->shape.rhs > 0) {
        status = batch->shape.precision == MR_F64
                     ? cusolver->potrs_f64(cusolver->handle, triangle, n, batch->shape.rhs,
                                           (double **)problem->pointers, n,
                                           (double **)problem->vector_pointers, n,
                                           problem->solve_info, (int)batch->count)
                     : cusolver->potrs_f32(cusolver->handle, triangle, n, batch->shape.rhs,
                                           (float **)problem->pointers, n,
                                           (float **)problem->vector_pointers, n,
                                           problem->solve_info, (int)batch->count);
    }
    cusolver->refusal = status ? status : cusolver->refusal;
}

const struct mr_cuda_kernel mr_cuda_cholesky_cusolver = {.enqueue = enqueue};
