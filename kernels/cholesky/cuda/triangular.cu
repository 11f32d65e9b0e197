/*
 * The loops as one would write them, each under a bare pragma. An inner trip count is known only
 * once the loop around it is unrolled, and old compilers then failed to unroll the inner loops.
 */
#include "kernels/cholesky/cuda/loop_form.cuh"

template <class T, int N> static __device__ __forceinline__ int factor(T *a)
{
    int info = 0;
#pragma unroll
    for (int i = 0; i < N; i++) {
#pragma unroll
        for (int j = 0; j <= i; j++) {
            double sum = 0;
#pragma unroll
            for (int k = 0; k < j; k++) {
                sum += static_cast<double>(a[i * N + k]) * a[j * N + k];
            }
            a[i * N + j] = mr_factor_element(i, j, a[i * N + j] - sum, a[j * N + j], &info);
        }
    }
    return info;
}

MR_LOOP_FORM(triangular, false)
