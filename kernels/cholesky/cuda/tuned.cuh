/*
 * The loop forms (../loop_form.h) are bound by their memory traffic: each thread walks a matrix of
 * its own, so no access coalesces. Here a warp moves a run of matrices through shared memory in
 * 16-byte pieces, and a few lanes share each matrix. Warps never wait for each other, so some load
 * while others factor. This kernel is bound by memory bandwidth.
 */
#ifndef MR_KERNELS_CHOLESKY_CUDA_TUNED_CUH
#define MR_KERNELS_CHOLESKY_CUDA_TUNED_CUH

#include <utility>

#include "kernels/cholesky/batch.h"
#include "kernels/cholesky/cuda/factor_rows.cuh"
#include "kernels/device/cuda_kernel.h"

/*
 * On Hopper, with 8 x 8 doubles, a tenth block on an SM would take so much shared memory that the
 * L1 cache, which the loads pass through, would be halved. Told that nine blocks suffice, ptxas
 * uses so many registers that a tenth does not fit. 0 sets no bound.
 */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
template <class T, int N> constexpr int resident_blocks = sizeof(T) == 8 && N == 8 ? 9 : 0;
#else
template <class T, int N> constexpr int resident_blocks = 0;
#endif

template <class T, int N>
__global__ void __launch_bounds__(32 * Tiling<T, N>::warps, resident_blocks<T, N>)
    mr_cholesky_tuned(T *matrices, int *info, size_t count)
{
    using Tile = Tiling<T, N>;
    __shared__ alignas(16) T tiles[Tile::warps][Tile::length];
    size_t first = (size_t{blockIdx.x} * Tile::warps + threadIdx.y) * Tile::matrices;
    if (first >= count) {
        return;
    }
    auto present = static_cast<unsigned>(MR_MIN(count - first, size_t{Tile::matrices}));
    T *tile = tiles[threadIdx.y];
    T *run = matrices + first * (N * N);

    fetch_run<Tile>(run, tile, present);
    wait_for_run();

    /* Lanes past the batch's end factor whatever the tile holds, and store nothing. */
#pragma unroll
    for (unsigned turn = 0; turn < Tile::turns; turn++) {
        unsigned matrix = turn * 32 + threadIdx.x / Tile::lanes;
        T l[Tile::rows][N];
        T *a = tile + matrix * Tile::stride;
        load_rows<Tile>(l, a, N, Tile::pitch);
        int result = factor_rows<Tile, false>(l, a, N, [&](int r, int j) {
            int i = r * Tile::lanes + static_cast<int>(threadIdx.x % Tile::lanes);
            if (i >= j && i < N) {
                a[i * Tile::pitch + j] = l[r][j];
            }
        });
        if (matrix < present && threadIdx.x % Tile::lanes == 0) {
            info[first + matrix] = result;
        }
    }
    __syncwarp();

    for_run<Tile>(run, tile, present, [](auto *global, auto *shared) { *global = *shared; });
}

template <class T, int N> static void enqueue_tuned(const void *argument, void *stream)
{
    using Tile = Tiling<T, N>;
    const auto &batch = *static_cast<const mr_cholesky_batch *>(argument);
    auto blocks = static_cast<unsigned>(MR_DIVIDE_UP(batch.count, Tile::matrices * Tile::warps));
    mr_cholesky_tuned<T, N>
        <<<blocks, dim3(32, Tile::warps), 0, static_cast<cudaStream_t>(stream)>>>(
            static_cast<T *>(batch.matrices), batch.info, batch.count);
}

template <class T, int... Index>
static const mr_cuda_kernel *find_tuned(int n, std::integer_sequence<int, Index...>)
{
    static const mr_cuda_kernel kernels[] = {
        {enqueue_tuned<T, Index + 1>, {MR_CUDA_FUNCTION((mr_cholesky_tuned<T, Index + 1>))}}...};
    return &kernels[n - 1];
}

#endif
