/* The kernel and launcher around the `factor` of each loop form (see ../loop_form.h). Each thread
 * factors one matrix. */
#ifndef MR_KERNELS_CHOLESKY_CUDA_LOOP_FORM_CUH
#define MR_KERNELS_CHOLESKY_CUDA_LOOP_FORM_CUH

#include "kernels/cholesky/loop_form.h"
#include "kernels/device/cuda_kernel.h"

constexpr unsigned block_threads = 128;

/* Copies a lower triangle. When unrolled, the copy does not force the matrix into local memory, so
 * only the loops of `factor` decide where the matrix lives. */
template <int N, bool Rolled, class T>
static __device__ __forceinline__ void copy_lower(T *to, const T *from)
{
#pragma unroll(Rolled ? 1 : N *N)
    for (int element = 0; element < N * N; element++) {
        if (element % N <= element / N) {
            to[element] = from[element];
        }
    }
}

template <class T, void Kernel(T *, int *, size_t)>
static void enqueue_form(const void *argument, void *stream)
{
    const auto &batch = *static_cast<const mr_cholesky_batch *>(argument);
    auto blocks = static_cast<unsigned>(MR_DIVIDE_UP(batch.count, block_threads));
    Kernel<<<blocks, block_threads, 0, static_cast<cudaStream_t>(stream)>>>(
        static_cast<T *>(batch.matrices), batch.info, batch.count);
}

template <class T, void Kernel(T *, int *, size_t)> static const mr_cuda_kernel *kernel_of()
{
    static const mr_cuda_kernel kernel = {enqueue_form<T, Kernel>, {MR_CUDA_FUNCTION(Kernel)}};
    return &kernel;
}

#define MR_FORM_SIZE(N)                                                                            \
    case N:                                                                                        \
        return shape.precision == MR_F64 ? kernel_of<double, form<double, N>>()                    \
                                         : kernel_of<float, form<float, N>>();

/* Makes the kernels mr_cholesky_NAME<T, N> from the file's `factor`, and a way to look them up. */
#define MR_LOOP_FORM(name, rolled)                                                                 \
    template <class T, int N>                                                                      \
    __global__ void mr_cholesky_##name(T *matrices, int *info, size_t count)                       \
    {                                                                                              \
        size_t matrix = size_t{blockIdx.x} * block_threads + threadIdx.x;                          \
        if (matrix < count) {                                                                      \
            T a[N * N];                                                                            \
            copy_lower<N, rolled>(a, matrices + matrix * N * N);                                   \
            info[matrix] = factor<T, N>(a);                                                        \
            copy_lower<N, rolled>(matrices + matrix * N * N, a);                                   \
        }                                                                                          \
    }                                                                                              \
    template <class T, int N> static constexpr auto form = mr_cholesky_##name<T, N>;               \
    extern "C" const mr_cuda_kernel *mr_cuda_cholesky_##name(mr_cholesky_case shape)               \
    {                                                                                              \
        switch (shape.n) {                                                                         \
            MR_LOOP_SIZES(MR_FORM_SIZE)                                                            \
        default:                                                                                   \
            return nullptr;                                                                        \
        }                                                                                          \
    }

#endif
