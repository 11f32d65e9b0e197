/*
 * `triangular` with the size written into each pragma. The compiler then unrolls the inner loops
 * first, while their trip counts are unknown, which can leave the matrix in local memory.
 */
#include "kernels/cholesky/cuda/loop_form.cuh"

template <class T, int N> static __device__ __forceinline__ int factor(T *a)
{
    int info = 0;
#pragma unroll N
    for (int i = 0; i < N; i++) {
#pragma unroll N
        for (int j = 0; j <= i; j++) {
            double sum = 0;
#pragma unroll N
            for (int k = 0; k < j; k++) {
                sum += static_cast<double>(a[i * N + k]) * a[j * N + k];
            }
            a[i * N + j] = mr_factor_element(i, j, a[i * N + j] - sum, a[j * N + j], &info);
        }
    }
    return info;
}

MR_LOOP_FORM(factor, false)
