/* Each precision has a file of its own, so that the two compile side by side. */
#include "kernels/cholesky/cuda/tuned.cuh"

extern "C" const mr_cuda_kernel *mr_cuda_cholesky_tuned_f64(int n)
{
    return find_tuned<double>(n, std::make_integer_sequence<int, MR_CHOLESKY_MAX_N>());
}
