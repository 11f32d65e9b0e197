/* The table of Cholesky kernels: the one source for the panel, the benchmark and the tests. */
#ifndef MR_KERNELS_CHOLESKY_VARIANTS_H
#define MR_KERNELS_CHOLESKY_VARIANTS_H

#include "kernels/cholesky/test_matrices.h"
#include "kernels/device/device.h"

/* Each row: the name, a description for factoring, and a description for solving. */
#define MR_CHOLESKY_VARIANTS(ROW)                                                                  \
    ROW(rolled, "a thread a matrix, every loop under #pragma unroll 1", NULL)                      \
    ROW(triangular, "j <= i and k < j, under a bare #pragma unroll", NULL)                         \
    ROW(factor, "the same loops under #pragma unroll N", NULL)                                     \
    ROW(guarded, "every loop runs to N, and guards its body", NULL)                                \
    ROW(tuned, "coalesced traffic on a GPU; SIMD across matrices on the CPU",                      \
        "factors and substitutes in one pass, and writes no matrix")                               \
    ROW(cusolver, "potrfBatched, with its faster triangle",                                        \
        "potrfBatched, then potrsBatched, with their faster triangle")                             \
    ROW(copy, "a plain copy of the batch: the ceiling",                                            \
        "a plain copy of the matrices and vectors; a solve need only read most of that")

#define MR_CHOLESKY_INDEX(name, ...) MR_CHOLESKY_##name,
enum mr_cholesky_variant { MR_CHOLESKY_VARIANTS(MR_CHOLESKY_INDEX) MR_CHOLESKY_COUNT };

const char *mr_cholesky_name(enum mr_cholesky_variant variant);
const char *mr_cholesky_idea(enum mr_cholesky_variant variant, struct mr_cholesky_case shape);

/* The loop forms (loop_form.h) only factor, so the variants that solve begin at `tuned`. */
enum mr_cholesky_variant mr_cholesky_first_variant(struct mr_cholesky_case shape);

/* False for a loop form at a size that it is not built for. */
bool mr_cholesky_has_size(enum mr_cholesky_variant variant, int n);

/* The kernel's argument is a struct mr_cholesky_problem. `cusolver` has no CPU form. */
struct mr_kernel mr_cholesky_kernel(enum mr_cholesky_variant variant,
                                    struct mr_cholesky_case shape);

/* `make` fills a problem's originals and pointers; `judge` raises `worst` to the top residual. */
extern const struct mr_kernel mr_cholesky_make_kernel, mr_cholesky_judge_kernel;

/* `elapsed_ms` may be NULL. */
bool mr_cholesky_run(const struct mr_kernel *kernel, struct mr_device *device,
                     const struct mr_cholesky_problem *problem, double *elapsed_ms,
                     struct mr_error *error);

/* As in "f64-n8". */
struct mr_case_name {
    char text[40];
};

struct mr_case_name mr_cholesky_case_name(struct mr_cholesky_case shape);

/* As `inspect` takes it: "cholesky/guarded/f64-n8"; the solve is "cholesky/solve/f64-n8". */
struct mr_case_name mr_cholesky_kernel_name(enum mr_cholesky_variant variant,
                                            struct mr_cholesky_case shape);

bool mr_cholesky_case_find(const char *name, struct mr_cholesky_case *shape,
                           struct mr_error *error);

#endif
