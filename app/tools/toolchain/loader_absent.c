/* A build without CUDA opens no card, so nothing is ever loaded. */
#include "app/tools/toolchain/loader.h"

const struct mr_loader mr_cuda_loader = {0};

void mr_cuda_loader_set_grid(struct mr_loaded *loaded, struct mr_extent grid)
{
    (void)loaded, (void)grid;
}
