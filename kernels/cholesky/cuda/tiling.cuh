/* Each warp takes a "run" of consecutive matrices, and copies it in 16-byte "pieces" to its "tile"
 * of shared memory. This file lays out the tile, and moves the run there and back. */
#ifndef MR_KERNELS_CHOLESKY_CUDA_TILING_CUH
#define MR_KERNELS_CHOLESKY_CUDA_TILING_CUH

#include <cstdint>
#include <cuda_pipeline_primitives.h>

#include "kernels/portable.h"

/* The fewest lanes that can share a matrix and still keep its rows in registers. */
template <class T, int N>
constexpr int fewest_lanes = N *N * sizeof(T) <= 288       ? 1
                             : N <= 16                     ? 4
                             : (N <= 24 || sizeof(T) == 4) ? 8
                                                           : 16;

/* Lengths are in elements. */
template <class T, int N, int Lanes = fewest_lanes<T, N>> struct Tiling {
    static constexpr int n = N;
    static constexpr int bytes = N * N * sizeof(T);
    static constexpr int piece = 16 / sizeof(T);

    /* Among the lanes that share a matrix, lane g has rows g, g + lanes, ... */
    static constexpr int lanes = Lanes;
    static constexpr int rows = MR_DIVIDE_UP(N, lanes);

    /* A lane takes several tiny matrices, one in each "turn", to keep enough loads in flight. */
    static constexpr int turns = lanes > 1 ? 1 : MR_MAX(32 / bytes, 1);
    static constexpr int matrices = 32 / lanes * turns;
    static constexpr int warps = matrices * bytes > 20480 ? 1 : matrices *bytes > 8192 ? 2 : 4;

    /*
     * In the tile, rows are `pitch` apart and matrices `stride` apart. A distance of an even number
     * of pieces causes bank conflicts, so it gets one more piece.
     */
    static constexpr int pitch = N + (lanes > 1 && N % (2 * piece) == 0 ? piece : 0);
    static constexpr int stride = N * pitch + (N * pitch % (2 * piece) == 0 ? piece : 0);
    static constexpr int length = MR_DIVIDE_UP(matrices * stride, 4) * 4;

    /* Frequent padding slows asynchronous copies, so small padded matrices use plain loads. */
    static constexpr bool through_registers = stride != N * N && bytes <= 576;

    static __device__ __forceinline__ unsigned place_of(unsigned element)
    {
        return element + element / N * (pitch - N) + element / (N * N) * (stride - N * pitch);
    }

    /*
     * Skipping elements costs more than it saves unless the gaps are large and aligned. So only the
     * upper right quarter of a matrix is skipped, and only if its rows are whole 64-byte segments.
     */
    static __device__ __forceinline__ bool is_needed(unsigned element)
    {
        return N * sizeof(T) % 128 != 0 || element % N < N / 2 || element / N % N >= N / 2;
    }
};

/*
 * Calls move(global pointer, shared pointer) for this lane's share of a run. The pointers are to
 * pieces, or to single elements if the run is incomplete or not aligned.
 */
template <class Tile, class T, class Move>
static __device__ __forceinline__ void for_run(T *run, T *tile, unsigned matrices, Move move)
{
    constexpr unsigned elements = Tile::matrices * Tile::n * Tile::n;
    if (matrices == Tile::matrices && reinterpret_cast<uintptr_t>(run) % 16 == 0) {
        static_assert(elements % Tile::piece == 0);
#pragma unroll 16
        for (unsigned start = 0; start < elements; start += 32 * Tile::piece) {
            unsigned element = start + threadIdx.x * Tile::piece;
            if ((start + 32 * Tile::piece <= elements || element < elements) &&
                Tile::is_needed(element)) {
                move(reinterpret_cast<int4 *>(run + element),
                     reinterpret_cast<int4 *>(tile + Tile::place_of(element)));
            }
        }
        return;
    }
#pragma unroll 2
    for (unsigned element = threadIdx.x; element < matrices * Tile::n * Tile::n; element += 32) {
        move(run + element, tile + Tile::place_of(element));
    }
}

/* Starts copying the run into the tile. wait_for_run waits for the copy. */
template <class Tile, class T>
static __device__ __forceinline__ void fetch_run(T *run, T *tile, unsigned matrices)
{
    for_run<Tile>(run, tile, matrices, [](auto *global, auto *shared) {
        if constexpr (Tile::through_registers) {
            *shared = *global;
        } else {
            __pipeline_memcpy_async(shared, global, sizeof *global);
        }
    });
}

static __device__ __forceinline__ void wait_for_run()
{
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncwarp();
}

#endif
