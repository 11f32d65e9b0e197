/* The grid, block and dynamic shared memory of a kernel launch. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_LAUNCH_SHAPE_H
#define MR_APP_TOOLS_TOOLCHAIN_LAUNCH_SHAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct mr_extent {
    uint32_t x, y, z;
};

struct mr_launch_shape {
    struct mr_extent grid, block;
    size_t shared_bytes; /* dynamic */

    /* Only a launch that `tune` saved sets these. Zeros are the defaults. */
    struct mr_extent cluster;
    bool cooperative;
    uint32_t carveout; /* the preferred percentage of shared memory, plus one */
};

#endif
