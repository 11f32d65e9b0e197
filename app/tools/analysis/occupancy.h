/* How many blocks of a kernel fit on one multiprocessor, and what limits them. Needs no GPU. */
#ifndef MR_APP_TOOLS_ANALYSIS_OCCUPANCY_H
#define MR_APP_TOOLS_ANALYSIS_OCCUPANCY_H

#include "app/tools/toolchain/cubin.h"

enum mr_occupancy_limit {
    MR_LIMIT_WARPS, /* the multiprocessor is full, or one more block would not fit */
    MR_LIMIT_REGISTERS,
    MR_LIMIT_SHARED,
    MR_LIMIT_BLOCKS,
    MR_LIMIT_BARRIERS,
    MR_LIMIT_LAUNCH_BOUNDS, /* the block is larger than the kernel allows */
    MR_LIMIT_COUNT,
};

struct mr_occupancy {
    uint32_t threads, blocks; /* with 0 blocks, the kernel cannot be launched */
    uint32_t warps, most_warps;
    double share;
    enum mr_occupancy_limit limit;
    int next_registers;   /* with this many or fewer, more blocks would fit; or 0 */
    uint32_t next_blocks; /* the blocks that would fit then */
};

/*
 * `arch` is the card's, such as 90. The result is false if its limits are not known. It assumes the
 * largest split of the L1 cache for shared memory, which the driver picks if more blocks then fit.
 */
bool mr_occupancy_find(struct mr_occupancy *occupancy, int arch,
                       const struct mr_cubin_kernel *kernel, uint32_t threads,
                       size_t dynamic_shared_bytes);

/* "warps", "registers", "shared-memory", "blocks", "barriers" or "launch-bounds". */
const char *mr_occupancy_limit_name(enum mr_occupancy_limit limit);

/* Such as "25% (2 blocks of 256 threads), limited by registers; 80 registers would fit 3". */
struct mr_occupancy_words {
    char text[160];
};
struct mr_occupancy_words mr_occupancy_describe(const struct mr_occupancy *occupancy);

#endif
