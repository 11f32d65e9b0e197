/* Finds the `tuned` kernel that factors or solves a case, for both the library and `bench`. */
#ifndef MR_KERNELS_CHOLESKY_TUNED_H
#define MR_KERNELS_CHOLESKY_TUNED_H

#include "kernels/cholesky/cpu_tasks.h"

/* For any n from 1 to MR_CHOLESKY_MAX_N. */
struct mr_kernel mr_cholesky_tuned_kernel(struct mr_cholesky_case shape);

#endif
