/*
 * The four loop forms (see loop_form.h) on the CPU, scalar, one matrix at a time. C has no
 * templates and gcc's pragma takes only a literal, hence the macros. gcc's pragma also needs a
 * factor, so a factor of 32, above any trip count, stands for CUDA's bare `#pragma unroll`.
 */
#include "kernels/cholesky/cpu_tasks.h"
#include "kernels/cholesky/loop_form.h"

#define PRAGMA(text) _Pragma(#text)

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */
#define FORM(name, T, N, unroll_by, guarded)                                                       \
    static int name##_##T##_##N(void *matrix)                                                      \
    {                                                                                              \
        T(*a)[N] = matrix;                                                                         \
        int info = 0;                                                                              \
        PRAGMA(GCC unroll unroll_by)                                                               \
        for (int i = 0; i < (N); i++) {                                                            \
            const int j_end = (guarded) ? (N) : i + 1;                                             \
            PRAGMA(GCC unroll unroll_by)                                                           \
            for (int j = 0; j < j_end; j++) {                                                      \
                const int k_end = (guarded) ? (N) : j;                                             \
                double sum = 0;                                                                    \
                PRAGMA(GCC unroll unroll_by)                                                       \
                for (int k = 0; k < k_end; k++) {                                                  \
                    if (j <= i && k < j) {                                                         \
                        sum += (double)a[i][k] * (double)a[j][k];                                  \
                    }                                                                              \
                }                                                                                  \
                if (j <= i) {                                                                      \
                    a[i][j] =                                                                      \
                        (T)mr_factor_element(i, j, (double)a[i][j] - sum, (double)a[j][j], &info); \
                }                                                                                  \
            }                                                                                      \
        }                                                                                          \
        return info;                                                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define BOTH(name, N, unroll_by, guarded)                                                          \
    FORM(name, double, N, unroll_by, guarded) FORM(name, float, N, unroll_by, guarded)
#define FORMS(N)                                                                                   \
    BOTH(rolled, N, 1, false)                                                                      \
    BOTH(triangular, N, 32, false) BOTH(factor, N, N, false) BOTH(guarded, N, 32, true)
MR_LOOP_SIZES(FORMS)

enum form { ROLLED, TRIANGULAR, FACTOR, GUARDED, FORM_COUNT };

#define PAIR(name, N)                                                                              \
    {                                                                                              \
        [MR_F64] = name##_double_##N, [MR_F32] = name##_float_##N                                  \
    }
#define ROW(N) [N] = {PAIR(rolled, N), PAIR(triangular, N), PAIR(factor, N), PAIR(guarded, N)},
static int (*const functions[][FORM_COUNT][MR_PRECISION_COUNT])(void *) = {MR_LOOP_SIZES(ROW)};

static void run(enum form form, const struct mr_cholesky_batch *batch, size_t index, size_t count)
{
    int (*factor)(void *) = functions[batch->shape.n][form][batch->shape.precision];
    size_t end = mr_part_start(batch->count, index + 1, count);
    for (size_t i = mr_part_start(batch->count, index, count); i < end; i++) {
        batch->info[i] = factor((char *)batch->matrices + i * mr_matrix_bytes(batch->shape));
    }
}

#define TASK(name, form)                                                                           \
    void mr_cpu_cholesky_##name(const void *argument, size_t index, size_t count)                  \
    {                                                                                              \
        run(form, argument, index, count);                                                         \
    }
TASK(rolled, ROLLED)
TASK(triangular, TRIANGULAR)
TASK(factor, FACTOR)
TASK(guarded, GUARDED)
