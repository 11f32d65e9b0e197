/*
 * Batched Cholesky factorization, A = LL', of many small matrices, and solving with it.
 *
 * `matrices` holds `count` row-major n x n matrices, one after another, with n from 1 to 32. It
 * needs only its element type's alignment. Each lower triangle is read and replaced by L; the upper
 * triangle keeps its values, though they may be read and written back.
 *
 * info[i] becomes 0, or the 1-based index of matrix i's first pivot that is not positive and
 * finite. So 0 means that all of L is finite; LAPACK lets an infinite diagonal through. A matrix
 * that fails holds L in the columns before that pivot, and nothing of use in the rest of its lower
 * triangle. It never affects another matrix, nor the function's result.
 *
 * The functions return 0 or one of the codes below, and may be called from several threads at once.
 */
#ifndef MANDELROLL_CHOLESKY_H
#define MANDELROLL_CHOLESKY_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    MR_CHOLESKY_OK = 0,
    MR_CHOLESKY_BAD_N = 1,
    MR_CHOLESKY_BAD_COUNT = 2,
    MR_CHOLESKY_BAD_POINTER = 3,
    MR_CHOLESKY_NO_GPU = 4,
    MR_CHOLESKY_NO_KERNEL = 5,
    MR_CHOLESKY_CUDA_FAILED = 6,
    MR_CHOLESKY_BAD_RHS = 7
};

/* A sentence for any code. It is never NULL, and is not to be freed. */
const char *mr_cholesky_error_string(int code);

/*
 * On the CPU, in host memory. A large batch uses every core that the caller may run on. These
 * functions take under 8 KB of the caller's stack, or 41 KB more if the heap is full.
 */
int mr_cholesky_f64(int n, size_t count, double *matrices, int *info);
int mr_cholesky_f32(int n, size_t count, float *matrices, int *info);

/*
 * On the current CUDA device, in memory that it can reach. These functions queue one kernel on
 * `stream`, a cudaStream_t or NULL, and return without waiting for it. They allocate no device
 * memory.
 */
int mr_cholesky_f64_cuda(int n, size_t count, double *matrices, int *info, void *stream);
int mr_cholesky_f32_cuda(int n, size_t count, float *matrices, int *info, void *stream);

/*
 * These factor and solve Ax = b in one pass, under the rules above. The matrices are only read, and
 * only their lower triangles count. `vectors` holds, for each matrix in turn, `rhs` vectors of n
 * numbers, with rhs from 1 to 32; it overlaps nothing else. Each b is replaced by its x, except
 * that a matrix whose info is not 0 leaves its vectors as they were.
 */
int mr_cholesky_solve_f64(int n, int rhs, size_t count, const double *matrices, double *vectors,
                          int *info);
int mr_cholesky_solve_f32(int n, int rhs, size_t count, const float *matrices, float *vectors,
                          int *info);
int mr_cholesky_solve_f64_cuda(int n, int rhs, size_t count, const double *matrices,
                               double *vectors, int *info, void *stream);
int mr_cholesky_solve_f32_cuda(int n, int rhs, size_t count, const float *matrices, float *vectors,
                               int *info, void *stream);

#ifdef __cplusplus
}
#endif

#endif
