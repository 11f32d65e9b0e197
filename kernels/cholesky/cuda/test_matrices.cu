#include "kernels/cholesky/test_matrices.h"
#include "kernels/device/cuda_kernel.h"

constexpr unsigned block_threads = 128;

extern "C" __global__ void mr_cholesky_make(const mr_cholesky_problem problem, size_t elements)
{
    size_t index = size_t{blockIdx.x} * block_threads + threadIdx.x;
    if (index < elements) {
        mr_make_element(&problem, index);
    }
}

extern "C" __global__ void mr_cholesky_judge(const mr_cholesky_problem problem)
{
    size_t matrix = size_t{blockIdx.x} * block_threads + threadIdx.x;
    unsigned long long bits = matrix < problem.batch.count ? mr_residual_bits(&problem, matrix) : 0;
    if (bits > *static_cast<volatile unsigned long long *>(problem.worst)) {
        atomicMax(problem.worst, bits);
    }
}

static const mr_cholesky_problem &problem_in(const void *argument)
{
    return *static_cast<const mr_cholesky_problem *>(argument);
}

static void enqueue_make(const void *argument, void *stream)
{
    const mr_cholesky_batch &batch = problem_in(argument).batch;
    size_t elements = batch.count * batch.shape.n * batch.shape.n;
    mr_cholesky_make<<<MR_DIVIDE_UP(elements, block_threads), block_threads, 0,
                       static_cast<cudaStream_t>(stream)>>>(problem_in(argument), elements);
}

static void enqueue_judge(const void *argument, void *stream)
{
    size_t count = problem_in(argument).batch.count;
    mr_cholesky_judge<<<MR_DIVIDE_UP(count, block_threads), block_threads, 0,
                        static_cast<cudaStream_t>(stream)>>>(problem_in(argument));
}

/* If the vectors directly follow the matrices, one copy does both, so only one launch is timed. */
static void enqueue_copy(const void *argument, void *stream)
{
    const mr_cholesky_problem &problem = problem_in(argument);
    const mr_cholesky_batch &batch = problem.batch;
    auto copy = [&](void *to, const void *from, size_t each) {
        cudaMemcpyAsync(to, from, batch.count * each, cudaMemcpyDeviceToDevice,
                        static_cast<cudaStream_t>(stream));
    };
    if (!batch.vectors || batch.vectors == mr_cholesky_batch_part(batch, batch.count, 0).matrices) {
        copy(batch.matrices, problem.originals, mr_system_bytes(batch.shape));
    } else {
        copy(batch.matrices, problem.originals, mr_matrix_bytes(batch.shape));
        copy(batch.vectors, problem.original_vectors, mr_vectors_bytes(batch.shape));
    }
}

MR_DEFINE_CUDA_KERNEL(mr_cuda_cholesky_make, enqueue_make, mr_cholesky_make);
MR_DEFINE_CUDA_KERNEL(mr_cuda_cholesky_judge, enqueue_judge, mr_cholesky_judge);
extern "C" const mr_cuda_kernel mr_cuda_cholesky_copy = {enqueue_copy, {}};
