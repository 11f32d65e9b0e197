/* The factorization of one matrix by the lanes that share it, for `tuned` and for the solve. */
#ifndef MR_KERNELS_CHOLESKY_CUDA_FACTOR_ROWS_CUH
#define MR_KERNELS_CHOLESKY_CUDA_FACTOR_ROWS_CUH

#include "kernels/cholesky/cuda/tiling.cuh"

/* Loads this lane's rows of a lower triangle. Elements past row or column n are meaningless. */
template <class Tile, class T>
static __device__ __forceinline__ void load_rows(T (&l)[Tile::rows][Tile::n], const T *a, int n,
                                                 int pitch)
{
    const int lane = threadIdx.x % Tile::lanes;
#pragma unroll
    for (int r = 0; r < Tile::rows; r++) {
#pragma unroll
        for (int j = 0; j < MR_MIN((r + 1) * Tile::lanes, Tile::n); j++) {
            l[r][j] = a[min(r * Tile::lanes + lane, n - 1) * pitch + j];
        }
    }
}

/*
 * Factors the first n columns, one by one, and returns the info (see batch.h). Each lane keeps its
 * rows in registers, and reads row j from `a`, in shared memory. `store` must put it there:
 * store(r, j) is called when l[r][j] is final. When `Solving`, the diagonal holds the reciprocals
 * of L's diagonal.
 */
template <class Tile, bool Solving, class T, class Store>
static __device__ __forceinline__ int factor_rows(T (&l)[Tile::rows][Tile::n], const T *a, int n,
                                                  Store store)
{
    constexpr int lanes = Tile::lanes;
    const int lane = threadIdx.x % lanes;
    int info = 0;
#pragma unroll
    for (int j = 0; j < Tile::n; j++) {
        if (j >= n) {
            break;
        }
        const int first = j / lanes;
        if (lanes > 1) {
            __syncwarp();
        }
#pragma unroll
        for (int k = 0; k < j; k++) {
            T above = lanes == 1 ? l[first][k] : a[j * Tile::pitch + k];
#pragma unroll
            for (int r = first; r < Tile::rows; r++) {
                l[r][j] = fma(-l[r][k], above, l[r][j]);
            }
        }
        T pivot = lanes == 1 ? l[first][j] : __shfl_sync(~0U, l[first][j], j % lanes, lanes);
        info = info == 0 && !(pivot > 0 && pivot < T(INFINITY)) ? j + 1 : info;

        /* One Newton step makes the root as good as sqrt's. */
        T inverse = rsqrt(pivot);
        T root = pivot * inverse;
        root = fma(fma(-root, root, pivot), T(0.5) * inverse, root);
#pragma unroll
        for (int r = first; r < Tile::rows; r++) {
            int i = r * lanes + lane;
            l[r][j] = i == j ? (Solving ? inverse : root) : l[r][j] * inverse;
            store(r, j);
        }
    }
    return info;
}

#endif
