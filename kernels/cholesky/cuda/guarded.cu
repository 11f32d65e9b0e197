/*
 * Every loop runs to N and guards its body, so that no trip count depends on another loop.
 */
#include "kernels/cholesky/cuda/loop_form.cuh"

template <class T, int N> static __device__ __forceinline__ int factor(T *a)
{
    int info = 0;
#pragma unroll
    for (int i = 0; i < N; i++) {
#pragma unroll
        for (int j = 0; j < N; j++) {
            if (j <= i) {
                double sum = 0;
#pragma unroll
                for (int k = 0; k < N; k++) {
                    if (k < j) {
                        sum += static_cast<double>(a[i * N + k]) * a[j * N + k];
                    }
                }
                a[i * N + j] = mr_factor_element(i, j, a[i * N + j] - sum, a[j * N + j], &info);
            }
        }
    }
    return info;
}

MR_LOOP_FORM(guarded, false)
