/* A build without CUDA has no hook. */
#include "app/tools/tune/hooked_run.h"

const struct mr_asset mr_asset_hook = {"", 0};
