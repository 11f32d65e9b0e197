/*
 * The toolkit's cuda_occupancy.h wants a card's properties, knows no card newer than itself, and is
 * missing from a build without CUDA. So only the tests use it, to check this file.
 */
#include "app/tools/analysis/occupancy.h"

#include <stdio.h>

#include "kernels/portable.h"

#define WARP 32U
#define MOST_THREADS 1024U
#define PARTITIONS 4U
#define PARTITION_REGISTERS 16384U
#define REGISTER_STEP 8U

/* Of one multiprocessor. Barriers limit nothing before sm_90. */
static const struct multiprocessor {
    int arch;
    uint32_t warps, blocks, shared_kib, barriers;
} multiprocessors[] = {
    {70, 64, 32, 96, 0},    {72, 64, 32, 96, 0},    {75, 32, 16, 64, 0},    {80, 64, 32, 164, 0},
    {86, 48, 16, 100, 0},   {87, 48, 16, 164, 0},   {89, 48, 24, 100, 0},   {90, 64, 32, 228, 64},
    {100, 64, 32, 228, 64}, {103, 64, 32, 228, 64}, {110, 48, 24, 228, 24}, {120, 48, 24, 100, 24},
    {121, 48, 24, 100, 24},
};

static uint32_t blocks_by_registers(int registers, uint32_t warps)
{
    uint32_t steps = MR_DIVIDE_UP((uint32_t)MR_MAX(registers, 1), REGISTER_STEP);
    return PARTITION_REGISTERS / (steps * REGISTER_STEP * WARP) * PARTITIONS / warps;
}

static uint32_t blocks_by_shared(const struct multiprocessor *unit, size_t bytes)
{
    size_t step = unit->arch >= 80 ? 128 : 256;
    bytes += unit->arch >= 80 ? MR_RESERVED_SHARED_BYTES : 0;
    return bytes ? (uint32_t)((size_t)unit->shared_kib * 1024 / step / MR_DIVIDE_UP(bytes, step))
                 : UINT32_MAX;
}

bool mr_occupancy_find(struct mr_occupancy *occupancy, int arch,
                       const struct mr_cubin_kernel *kernel, uint32_t threads,
                       size_t dynamic_shared_bytes)
{
    const struct multiprocessor *unit = NULL;
    for (size_t i = 0; i < MR_COUNT(multiprocessors); i++) {
        unit = multiprocessors[i].arch == arch ? &multiprocessors[i] : unit;
    }
    if (!unit || threads == 0) {
        return false;
    }
    uint32_t warps = (threads - 1) / WARP + 1;
    const uint32_t blocks[MR_LIMIT_COUNT] = {
        [MR_LIMIT_WARPS] = threads > MOST_THREADS ? 0 : unit->warps / warps,
        [MR_LIMIT_REGISTERS] = blocks_by_registers(kernel->registers, warps),
        [MR_LIMIT_SHARED] = blocks_by_shared(unit, kernel->shared_bytes + dynamic_shared_bytes),
        [MR_LIMIT_BLOCKS] = unit->blocks,
        [MR_LIMIT_BARRIERS] =
            unit->barriers && kernel->barriers ? unit->barriers / kernel->barriers : UINT32_MAX,
        [MR_LIMIT_LAUNCH_BOUNDS] =
            kernel->most_threads && threads > kernel->most_threads ? 0 : UINT32_MAX};
    enum mr_occupancy_limit limit = MR_LIMIT_WARPS;
    uint32_t but_for_registers = UINT32_MAX;
    for (enum mr_occupancy_limit i = MR_LIMIT_WARPS; i < MR_LIMIT_COUNT; i++) {
        limit = blocks[i] < blocks[limit] ? i : limit;
        but_for_registers =
            MR_MIN(but_for_registers, i == MR_LIMIT_REGISTERS ? UINT32_MAX : blocks[i]);
    }
    uint32_t resident = blocks[limit] * warps;
    *occupancy = (struct mr_occupancy){
        threads,       blocks[limit], resident, unit->warps, (double)resident / unit->warps,
        .limit = limit};
    for (int fewer = kernel->registers; fewer > 0 && !occupancy->next_blocks; fewer--) {
        uint32_t more = MR_MIN(blocks_by_registers(fewer, warps), but_for_registers);
        if (more > occupancy->blocks) {
            occupancy->next_registers = fewer;
            occupancy->next_blocks = more;
        }
    }
    return true;
}

static const struct {
    const char *name, *words;
} limits[MR_LIMIT_COUNT] = {
    {"warps", "the block's size"},      {"registers", "registers"},
    {"shared-memory", "shared memory"}, {"blocks", "the number of blocks"},
    {"barriers", "barriers"},           {"launch-bounds", "__launch_bounds__"},
};

const char *mr_occupancy_limit_name(enum mr_occupancy_limit limit)
{
    return limits[limit].name;
}

struct mr_occupancy_words mr_occupancy_describe(const struct mr_occupancy *occupancy)
{
    struct mr_occupancy_words words;
    char step[56] = "";
    if (occupancy->next_blocks) {
        snprintf(step, sizeof step, "; %d registers would fit %u", occupancy->next_registers,
                 occupancy->next_blocks);
    }
    bool is_full = occupancy->warps == occupancy->most_warps;
    if (occupancy->blocks == 0) {
        snprintf(words.text, sizeof words.text, "no block of %u threads fits, because of %s%s",
                 occupancy->threads, limits[occupancy->limit].words, step);
    } else {
        snprintf(words.text, sizeof words.text, "%.0f%% (%u block%s of %u threads)%s%s%s",
                 100 * occupancy->share, occupancy->blocks, occupancy->blocks == 1 ? "" : "s",
                 occupancy->threads, is_full ? "" : ", limited by ",
                 is_full ? "" : limits[occupancy->limit].words, step);
    }
    return words;
}
