/* The benchmark's helper kernels: they make test matrices, copy them, and compute residuals. */
#ifndef MR_KERNELS_CHOLESKY_TEST_MATRICES_H
#define MR_KERNELS_CHOLESKY_TEST_MATRICES_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "kernels/cholesky/batch.h"

/* A factor, or a solution, is right if its residual is under this, as in LAPACK's own tests. */
#define MR_RESIDUAL_LIMIT 30.0

/* The argument of every kernel in variants.h. Most of them read only `batch`. */
struct mr_cholesky_problem {
    struct mr_cholesky_batch batch;
    void *originals, *original_vectors;
    size_t first;              /* the index of the batch's first matrix in the whole problem */
    unsigned long long *worst; /* the largest residual's bits, which compare as residuals do */

    /* For cuSOLVER, which takes a pointer to each matrix and vector, and may do as it likes with
     * the other triangle. */
    struct mr_cusolver *cusolver;
    void **pointers, **vector_pointers;
    int *solve_info; /* where potrsBatched may name a bad argument */
    bool transposed; /* the factor is in the upper triangle */
};

MR_INLINE double mr_element_at(const void *matrices, enum mr_precision precision, size_t index)
{
    return precision == MR_F64 ? ((const double *)matrices)[index]
                               : (double)((const float *)matrices)[index];
}

/* Stores a number from -1 to 1 that follows from the seed, plus `offset`. */
MR_INLINE void mr_store_random(void *array, enum mr_precision precision, size_t index,
                               uint32_t seed, uint32_t offset)
{
    uint32_t hash = (seed + 1) * 0x9E3779B1U;
    hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
    double value = (hash ^ hash >> 13) * 0x1p-31 - 1 + offset;
    if (precision == MR_F64) {
        ((double *)array)[index] = value;
    } else {
        ((float *)array)[index] = (float)value;
    }
}

/* Makes one element of a random matrix, and its share of the random vectors. Each matrix is
 * symmetric and diagonally dominant, and so positive definite. */
MR_INLINE void mr_make_element(const struct mr_cholesky_problem *problem, size_t index)
{
    uint32_t n = (uint32_t)problem->batch.shape.n;
    uint32_t within = (uint32_t)index % (n * n); /* a benchmark has under 2^32 elements */
    uint32_t i = within / n;
    uint32_t j = within % n;
    uint32_t corner = (uint32_t)(problem->first * n * n + index) - within;
    struct mr_cholesky_case shape = problem->batch.shape;
    mr_store_random(problem->originals, shape.precision, index,
                    corner + MR_MAX(i, j) * n + MR_MIN(i, j), i == j ? n + 1 : 0);
    size_t matrix = (uint32_t)index / (n * n);
    uint32_t length = (uint32_t)shape.rhs * n;
    for (uint32_t k = within; k < length; k += n * n) {
        mr_store_random(problem->original_vectors, shape.precision, matrix * length + k,
                        ~(corner + k), 0);
    }
    if (problem->pointers && within == 0) {
        struct mr_cholesky_batch one = mr_cholesky_batch_part(problem->batch, matrix, 1);
        problem->pointers[matrix] = one.matrices;
        if (problem->vector_pointers) {
            problem->vector_pointers[matrix] = one.vectors;
        }
    }
}

/*
 * |LL' - A| / (n |A| eps) in the 1-norm. It is infinite for NaN, for a non-zero info, and, but
 * for cuSOLVER, for a change to the upper triangle.
 */
MR_INLINE double mr_residual(const struct mr_cholesky_problem *problem, size_t matrix)
{
    enum mr_precision precision = problem->batch.shape.precision;
    size_t n = (size_t)problem->batch.shape.n;
    size_t start = matrix * n * n;
    size_t down = problem->transposed ? 1 : n;
    size_t across = problem->transposed ? n : 1;
    const void *l = problem->batch.matrices;
    bool sound = problem->batch.info[matrix] == 0;
    double worst_error = 0;
    double norm = 0;
    for (size_t i = 0; i < n; i++) {
        double error = 0;
        double sum = 0;
        for (size_t j = 0; j < n; j++) {
            double a = mr_element_at(problem->originals, precision, start + i * n + j);
            double product = 0;
            for (size_t k = 0; k <= MR_MIN(i, j); k++) {
                product += mr_element_at(l, precision, start + i * down + k * across) *
                           mr_element_at(l, precision, start + j * down + k * across);
            }
            error += fabs(product - a);
            sum += fabs(a);
            sound &=
                j <= i || problem->cusolver || mr_element_at(l, precision, start + i * n + j) == a;
        }
        sound &= error >= 0;
        worst_error = MR_MAX(worst_error, error);
        norm = MR_MAX(norm, sum);
    }
    double eps = precision == MR_F64 ? 0x1p-53 : 0x1p-24;
    return sound ? worst_error / ((double)n * norm * eps) : (double)INFINITY;
}

/*
 * The largest |b - Ax| / (|A| |x| eps) of the matrix's vectors, in the 1-norm. It is infinite for
 * NaN, for a non-zero info, and, but for cuSOLVER, for a change to the matrix.
 */
MR_INLINE double mr_solve_residual(const struct mr_cholesky_problem *problem, size_t matrix)
{
    enum mr_precision precision = problem->batch.shape.precision;
    size_t n = (size_t)problem->batch.shape.n;
    size_t rhs = (size_t)problem->batch.shape.rhs;
    bool sound = problem->batch.info[matrix] == 0;
    double worst = 0;
    for (size_t start = matrix * rhs * n; start < (matrix + 1) * rhs * n; start += n) {
        double error = 0;
        double a_norm = 0;
        double x_norm = 0;
        for (size_t i = 0; i < n; i++) {
            double rest = mr_element_at(problem->original_vectors, precision, start + i);
            double sum = 0;
            for (size_t j = 0; j < n; j++) {
                size_t at = (matrix * n + i) * n + j;
                double a = mr_element_at(problem->originals, precision, at);
                rest -= a * mr_element_at(problem->batch.vectors, precision, start + j);
                sum += fabs(a);
                sound &=
                    problem->cusolver || mr_element_at(problem->batch.matrices, precision, at) == a;
            }
            error += fabs(rest);
            a_norm = MR_MAX(a_norm, sum);
            x_norm += fabs(mr_element_at(problem->batch.vectors, precision, start + i));
        }
        double relative = error == 0 ? 0 : error / (a_norm * x_norm);
        sound &= relative >= 0;
        worst = MR_MAX(worst, relative);
    }
    return sound ? worst / (precision == MR_F64 ? 0x1p-53 : 0x1p-24) : (double)INFINITY;
}

MR_INLINE unsigned long long mr_residual_bits(const struct mr_cholesky_problem *problem,
                                              size_t matrix)
{
    double residual = problem->batch.shape.rhs > 0 ? mr_solve_residual(problem, matrix)
                                                   : mr_residual(problem, matrix);
    unsigned long long bits;
    memcpy(&bits, &residual, sizeof bits);
    return bits;
}

#endif
