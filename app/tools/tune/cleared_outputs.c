#include "app/tools/tune/cleared_outputs.h"

/* A kernel that skips finished work would take far longer on a cleared buffer. */
#define MOST_SLOWDOWN 3
#define OVERHEAD_MS 0.01

/* Tensors may share an allocation, so a pointer's memory ends where the next one's starts. */
static size_t end_of(const struct mr_saved_launch *saved, const struct mr_saved_pointer *pointer)
{
    size_t end = pointer->region->bytes;
    for (size_t i = 0; i < saved->pointer_count; i++) {
        const struct mr_saved_pointer *other = &saved->pointers[i];
        if (other->region == pointer->region && other->offset > pointer->offset) {
            end = MR_MIN(end, other->offset);
        }
    }
    return end;
}

static bool clear(const struct mr_saved_launch *saved, const struct mr_saved_pointer *pointer)
{
    struct mr_replay_region *region = pointer->region;
    struct mr_error no_room;
    if (!region->cleared) {
        region->cleared = mr_allocate(region->bytes, 1, &no_room);
        if (!region->cleared) {
            return false;
        }
        region->before = memcpy(region->cleared, region->after, region->bytes);
    }
    memset(region->cleared + pointer->offset, 0, end_of(saved, pointer) - pointer->offset);
    return true;
}

static void undo(struct mr_replay_region *region)
{
    g_clear_pointer(&region->cleared, g_free);
    region->before = region->after;
}

static bool is_written_back(const struct mr_sweep *sweep, double program_ms,
                            const struct mr_monitor *monitor)
{
    const struct mr_sweep_code *code = &sweep->original;
    struct mr_sweep_trial trial = {.device = sweep->device.spec,
                                   .loader = &mr_cuda_loader,
                                   .programs = {{code->compiled.cubin, code->kernel->symbol}},
                                   .count = 1,
                                   .shape = sweep->plan.shapes[0],
                                   .replay = sweep->replay,
                                   .cubins = {&code->analysis.cubin},
                                   .tolerance = sweep->plan.tolerance,
                                   .time_limit_ms = sweep->plan.time_limit_ms,
                                   .only_checks = true};
    struct mr_sweep_trial_result result;
    struct mr_error differs;
    return mr_trial_parent_run(&trial, monitor, &result, &differs) && result.outcomes->checked &&
           result.summary.writes_cleared &&
           result.outcomes->measurement.time.median_ms <= MOST_SLOWDOWN * program_ms + OVERHEAD_MS;
}

void mr_cleared_outputs_find(struct mr_saved_launch *saved, const struct mr_sweep *sweep,
                             double program_ms, const struct mr_monitor *monitor)
{
    bool is_idle = true;
    for (size_t i = 0; i < saved->replay.region_count; i++) {
        is_idle &= saved->replay.regions[i].before == saved->replay.regions[i].after;
    }
    size_t count =
        sweep->has_gpu && (is_idle || sweep->plan.against.count > 0) ? saved->pointer_count : 0;
    for (struct mr_saved_pointer *pointer = saved->pointers; pointer < saved->pointers + count;
         pointer++) {
        if (!pointer->is_const && pointer->region->before == pointer->region->after) {
            pointer->is_cleared =
                clear(saved, pointer) && is_written_back(sweep, program_ms, monitor);
            undo(pointer->region);
        }
    }
    for (struct mr_saved_pointer *pointer = saved->pointers; pointer < saved->pointers + count;
         pointer++) {
        pointer->is_cleared = pointer->is_cleared && clear(saved, pointer);
    }
}
