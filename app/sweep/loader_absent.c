/* A build without CUDA opens no card, so a sweep stops at its compile-time columns. */
#include "app/sweep/loader.h"

const struct mr_loader mr_cuda_loader = {0};
