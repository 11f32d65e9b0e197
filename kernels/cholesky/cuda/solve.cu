/*
 * Factors as `tuned` does, and substitutes while L is still in registers and shared memory, so no
 * matrix is written back. One kernel serves a class of sizes up to N: the work of the columns past
 * n is skipped, and the memory traffic is that of n. Small sizes are bound by memory bandwidth;
 * large ones by latency, since shared memory has room for only a few warps. tiling.cuh defines
 * "tile", "run", "piece" and "turn".
 */
#include "kernels/cholesky/batch.h"
#include "kernels/cholesky/cuda/factor_rows.cuh"
#include "kernels/cholesky/solve_classes.h"
#include "kernels/device/cuda_kernel.h"

template <class T, int N> struct SolveTiling;
#define MR_SOLVE_TILINGS(least_n, most_n, f64_lanes, f32_lanes)                                    \
    template <class T>                                                                             \
    struct SolveTiling<T, most_n> : Tiling<T, most_n, sizeof(T) == 8 ? f64_lanes : f32_lanes> {    \
        static constexpr int least = least_n;                                                      \
    };
MR_SOLVE_CLASSES(MR_SOLVE_TILINGS)

struct Sizes {
    int n, rhs;
    int rhs_reciprocal; /* 2^16 / rhs, rounded up: exact for dividing up to 2^16 / 32 */
};

/* Fetches matrices with n < N. They lie in the tile as they do in the batch, with no padding. */
template <class T>
static __device__ __forceinline__ void fetch_unpadded(const T *run, T *tile, unsigned elements)
{
    constexpr unsigned piece = 16 / sizeof(T);
    unsigned in_pieces = reinterpret_cast<uintptr_t>(run) % 16 == 0 ? elements / piece * piece : 0;
#pragma unroll 2
    for (unsigned element = threadIdx.x * piece; element < in_pieces; element += 32 * piece) {
        __pipeline_memcpy_async(tile + element, run + element, 16);
    }
#pragma unroll 1
    for (unsigned element = in_pieces + threadIdx.x; element < elements; element += 32) {
        __pipeline_memcpy_async(tile + element, run + element, sizeof(T));
    }
}

/* Each lane loads the elements of the vector whose indices are those of the lane's rows. */
template <class Tile, class T>
static __device__ __forceinline__ void load_vector(T (&b)[Tile::rows], const T *vector, int n)
{
#pragma unroll
    for (int r = 0; r < Tile::rows; r++) {
        int i = r * Tile::lanes + threadIdx.x % Tile::lanes;
        b[r] = i < n ? vector[i] : 0;
    }
}

/* Stores a solution. Where each lane has a whole vector, the warp's vectors are consecutive, and
 * pass through shared memory so that the stores coalesce. */
template <class Tile, class T>
static __device__ __forceinline__ void store_vector(T *vector, const T (&b)[Tile::rows], int n,
                                                    bool wanted)
{
    if constexpr (Tile::lanes == 1 && Tile::n > 2) {
        __shared__ alignas(16) T stages[Tile::warps][32 * Tile::n];
        if (__all_sync(~0U, wanted)) {
            T *stage = stages[threadIdx.y];
            T *all = vector - threadIdx.x * n;
#pragma unroll
            for (int i = 0; i < Tile::n; i++) {
                if (i < n) {
                    stage[threadIdx.x * n + i] = b[i];
                }
            }
            __syncwarp();
#pragma unroll
            for (int i = 0; i < Tile::n; i++) {
                if (i < n) {
                    all[i * 32 + threadIdx.x] = stage[i * 32 + threadIdx.x];
                }
            }
            __syncwarp();
            return;
        }
    }
#pragma unroll
    for (int r = 0; r < Tile::rows; r++) {
        int i = r * Tile::lanes + threadIdx.x % Tile::lanes;
        if (wanted && i < n) {
            vector[i] = b[r];
        }
    }
}

/*
 * Replaces b by the solution of LL'x = b, using the L from factor_rows. For forward substitution a
 * lane needs its rows of L, which are in registers; for back substitution it reads columns of `a`.
 */
template <class Tile, class T>
static __device__ __forceinline__ void
substitute(T (&b)[Tile::rows], const T (&l)[Tile::rows][Tile::n], const T *a, int n)
{
    constexpr int lanes = Tile::lanes;
    const int lane = threadIdx.x % lanes;
    auto finish = [&](int j) {
        T x = b[j / lanes] * l[j / lanes][j];
        b[j / lanes] = lane == j % lanes ? x : b[j / lanes];
        return lanes == 1 ? x : __shfl_sync(~0U, x, j % lanes, lanes);
    };
#pragma unroll
    for (int j = 0; j < Tile::n; j++) {
        if (j >= n) {
            break;
        }
        T y = finish(j);
#pragma unroll
        for (int r = j / lanes; r < Tile::rows; r++) {
            b[r] = r * lanes + lane > j ? fma(-l[r][j], y, b[r]) : b[r];
        }
    }
#pragma unroll
    for (int j = Tile::n - 1; j >= 0; j--) {
        if (j < n) {
            T x = finish(j);
#pragma unroll
            for (int r = 0; r * lanes < j; r++) {
                int i = r * lanes + lane;
                T below = lanes == 1 ? l[j / lanes][r] : a[j * Tile::pitch + min(i, Tile::n - 1)];
                b[r] = i < j ? fma(-below, x, b[r]) : b[r];
            }
        }
    }
}

/*
 * Factors a matrix whose rows are in `l`, and leaves L there and in `a`. A lane that has a whole
 * matrix reads nothing from `a`, so it writes `a` only if other lanes will need L (`shared`).
 */
template <class Tile, class T>
static __device__ __forceinline__ int factor(T (&l)[Tile::rows][Tile::n], T *a, int n, bool shared)
{
    constexpr int lanes = Tile::lanes;
    auto store = [&](int r, int j) {
        int i = r * lanes + static_cast<int>(threadIdx.x % lanes);
        if (i < Tile::n) {
            a[i * Tile::pitch + j] = l[r][j];
        }
    };
    auto store_first = [&](int r, int count) {
#pragma unroll
        for (int j = 0; j < count; j++) {
            store(r, j);
        }
    };
    /* Storing by columns causes bank conflicts, so a row's elements are stored together, just
     * before the row is needed. */
    int info = factor_rows<Tile, true>(l, a, n, [&](int r, int j) {
        if (lanes > 1 && r * lanes <= j) {
            store(r, j);
        } else if (lanes > 1 && r * lanes == j + 1) {
            store_first(r, r * lanes);
        }
    });
    if (lanes == 1 && shared) {
        __syncwarp();
#pragma unroll
        for (int r = 0; r < Tile::rows; r++) {
            store_first(r, r + 1);
        }
    }
    __syncwarp();
    return info;
}

/*
 * Solves for the `total` vectors of one turn's matrices. A group is the lanes that share a matrix.
 * The groups take the vectors in order, so the warp's traffic is contiguous. Each group starts with
 * its first vector in `next`, and its own matrix's rows in `l`. `failed` has a bit for each lane
 * whose matrix could not be factored.
 */
template <class Tile, class T>
static __device__ __forceinline__ void
solve_vectors(T *vectors, int total, Sizes sizes, T (&next)[Tile::rows],
              T (&l)[Tile::rows][Tile::n], const T *tile, unsigned failed)
{
    constexpr int groups = 32 / Tile::lanes;
    const int group = threadIdx.x / Tile::lanes;
    const int n = sizes.n;
    int held = group;
#pragma unroll 1
    for (int v = group; v - group < total; v += groups) {
        int matrix = v * sizes.rhs_reciprocal >> 16;
        const T *a = tile + matrix * Tile::stride;
        if (matrix != held) {
            load_rows<Tile>(l, a, Tile::n, Tile::pitch);
            held = matrix;
        }
        T b[Tile::rows];
#pragma unroll
        for (int r = 0; r < Tile::rows; r++) {
            b[r] = next[r];
        }
        if (v + groups < total) {
            load_vector<Tile>(next, vectors + (v + groups) * n, n);
        }
        substitute<Tile>(b, l, a, n);
        store_vector<Tile>(vectors + v * n, b, n,
                           v < total && (failed >> matrix * Tile::lanes & 1) == 0);
    }
}

template <class T, int N>
__global__ void __launch_bounds__(32 * SolveTiling<T, N>::warps)
    mr_cholesky_solve(T *matrices, T *vectors, int *info, size_t count, Sizes sizes)
{
    using Tile = SolveTiling<T, N>;
    constexpr int groups = 32 / Tile::lanes;
    static_assert(Tile::turns == 1 || Tile::least == N, "a turn would overwrite the next one's");
    __shared__ alignas(16) T tiles[Tile::warps][Tile::length];
    size_t first = (size_t{blockIdx.x} * Tile::warps + threadIdx.y) * Tile::matrices;
    if (first >= count) {
        return;
    }
    sizes.n = min(max(sizes.n, Tile::least), N); /* tells the compiler the class's bounds */
    const int n = sizes.n;
    const int rhs = sizes.rhs;
    const int group = threadIdx.x / Tile::lanes;
    auto present = static_cast<int>(MR_MIN(count - first, size_t{Tile::matrices}));
    T *tile = tiles[threadIdx.y];
    vectors += first * (rhs * n);

    /* Vectors are loaded early, so that other work hides the latency. */
    T next[Tile::turns][Tile::rows];
#pragma unroll
    for (int turn = 0; turn < Tile::turns; turn++) {
        int v = min(turn * groups * rhs + group, present * rhs - 1);
        load_vector<Tile>(next[turn], vectors + v * n, n);
    }
    if (n == N) {
        fetch_run<Tile>(matrices + first * (N * N), tile, present);
    } else {
        fetch_unpadded(matrices + first * (n * n), tile, present * n * n);
    }
    wait_for_run();

    /* Lanes past the batch's end compute on whatever the tile holds, and store nothing. */
#pragma unroll
    for (int turn = 0; turn < Tile::turns; turn++) {
        int matrix = turn * groups + group;
        T *a = tile + matrix * Tile::stride;
        T l[Tile::rows][N];
        if (n == N) {
            load_rows<Tile>(l, a, N, Tile::pitch);
        } else {
            load_rows<Tile>(l, tile + matrix * n * n, n, n);
        }
        int result = factor<Tile>(l, a, n, rhs > 1);
        if (matrix < present && threadIdx.x % Tile::lanes == 0) {
            info[first + matrix] = result;
        }
        solve_vectors<Tile>(vectors + turn * groups * rhs * n,
                            min(present - turn * groups, groups) * rhs, sizes, next[turn], l,
                            tile + turn * groups * Tile::stride, __ballot_sync(~0U, result != 0));
    }
}

template <class T, int N> static void enqueue_solve(const void *argument, void *stream)
{
    using Tile = SolveTiling<T, N>;
    const auto &batch = *static_cast<const mr_cholesky_batch *>(argument);
    auto blocks = static_cast<unsigned>(MR_DIVIDE_UP(batch.count, Tile::matrices * Tile::warps));
    mr_cholesky_solve<T, N>
        <<<blocks, dim3(32, Tile::warps), 0, static_cast<cudaStream_t>(stream)>>>(
            static_cast<T *>(batch.matrices), static_cast<T *>(batch.vectors), batch.info,
            batch.count,
            Sizes{batch.shape.n, batch.shape.rhs, MR_DIVIDE_UP(1 << 16, batch.shape.rhs)});
}

#define MR_SOLVE_KERNEL(T, N)                                                                      \
    {                                                                                              \
        enqueue_solve<T, N>,                                                                       \
        {                                                                                          \
            MR_CUDA_FUNCTION((mr_cholesky_solve<T, N>))                                            \
        }                                                                                          \
    }
#define MR_RETURN_IF_IN_CLASS(least, most, ...)                                                    \
    if (shape.n <= most) {                                                                         \
        static const mr_cuda_kernel kernels[] = {MR_SOLVE_KERNEL(double, most),                    \
                                                 MR_SOLVE_KERNEL(float, most)};                    \
        return &kernels[shape.precision];                                                          \
    }

extern "C" const mr_cuda_kernel *mr_cuda_cholesky_solve(mr_cholesky_case shape)
{
    MR_SOLVE_CLASSES(MR_RETURN_IF_IN_CLASS)
    return nullptr;
}
