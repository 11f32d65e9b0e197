#include "kernels/device/cuda_call.h"
#include "tests/support/support.h"

static bool explain(cudaError_t code, int driver_version)
{
    mr_cuda_explain(code, driver_version, &error);
    return false;
}

TEST(each_reason_for_no_cuda_has_its_own_message)
{
    REFUSED(explain(cudaErrorInsufficientDriver, 0), "no NVIDIA driver");
    REFUSED(explain(cudaErrorInsufficientDriver, 11080), "too old: it supports CUDA 11.8");
    REFUSED(explain(cudaErrorNoDevice, 13000), "sees no card");
    REFUSED(explain(cudaErrorNoKernelImageForDevice, 13000), "no kernels for this card");
    REFUSED(explain(cudaErrorUnknown, 13000), "CUDA error 999");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_reason_for_no_cuda_has_its_own_message)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
