#include "app/tools/tune/hook/launch_watch.h"

#include <pthread.h>

#include "app/tools/tune/hook/driver.h"
#include "app/tools/tune/hook/launch_saver.h"
#include "app/tools/tune/hook/overlaps.h"
#include "kernels/portable.h"

static const enum mr_cupti_call_id launch_ids[] = {
    MR_CU_LAUNCH,    MR_CU_LAUNCH_PTSZ,   MR_CU_LAUNCH_COOPERATIVE, MR_CU_LAUNCH_COOPERATIVE_PTSZ,
    MR_CU_LAUNCH_EX, MR_CU_LAUNCH_EX_PTSZ};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct progress {
    uint64_t launches, counted; /* all of the kernel's, and those that count towards the target */
} progress[MR_MAX_TARGETS + 1]; /* by the target's number */
static struct mr_launch_saver saver;

static CUstream read_ex(const struct mr_cupti_launch_ex *given, struct mr_hooked_launch *launch)
{
    const CUlaunchConfig *config = given->config;
    *launch = (struct mr_hooked_launch){
        given->function, given->parameters, given->extra,
        .shape = {.grid = {config->gridDimX, config->gridDimY, config->gridDimZ},
                  .block = {config->blockDimX, config->blockDimY, config->blockDimZ},
                  .shared_bytes = config->sharedMemBytes}};
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const CUlaunchAttributeValue *value = &config->attrs[i].value;
        if (config->attrs[i].id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) {
            launch->shape.cooperative = value->cooperative;
        } else if (config->attrs[i].id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) {
            launch->shape.cluster =
                (struct mr_extent){value->clusterDim.x, value->clusterDim.y, value->clusterDim.z};
        }
    }
    return config->hStream;
}

static CUstream read_plain(const struct mr_cupti_launch *given, bool cooperative,
                           struct mr_hooked_launch *launch)
{
    *launch = (struct mr_hooked_launch){
        given->function, given->parameters, cooperative ? NULL : given->extra,
        .shape = {.grid = {given->grid[0], given->grid[1], given->grid[2]},
                  .block = {given->block[0], given->block[1], given->block[2]},
                  .shared_bytes = given->shared_bytes,
                  .cooperative = cooperative}};
    return given->stream;
}

static const struct mr_record *target_of(const char *symbol)
{
    MR_EACH_RECORD (target, mr_hook.request, MR_RECORD_TARGET) {
        if (symbol && strcmp(symbol, mr_record_payload(target)) == 0) {
            return target;
        }
    }
    return NULL;
}

/* A launch into a stream that is building a graph runs nothing, and does not count. */
static bool is_wanted(uint32_t id, const struct mr_cupti_call *call, const struct mr_record *target,
                      struct mr_hooked_launch *launch)
{
    CUstream stream =
        id == MR_CU_LAUNCH_EX || id == MR_CU_LAUNCH_EX_PTSZ
            ? read_ex(call->parameters, launch)
            : read_plain(call->parameters, id != MR_CU_LAUNCH && id != MR_CU_LAUNCH_PTSZ, launch);
    mr_overlaps_note(target, launch->parameters);
    struct progress *seen = &progress[target->target];
    if (seen->counted == target->count) {
        return false;
    }
    bool per_thread = id == MR_CU_LAUNCH_PTSZ || id == MR_CU_LAUNCH_COOPERATIVE_PTSZ ||
                      id == MR_CU_LAUNCH_EX_PTSZ;
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    mr_driver.cuStreamIsCapturing(!stream && per_thread ? CU_STREAM_PER_THREAD : stream, &status);
    if (status != CU_STREAM_CAPTURE_STATUS_NONE) {
        return false;
    }
    launch->number = ++seen->launches;
    seen->counted +=
        !target->shape.grid.x || mr_record_compare_shapes(&launch->shape, &target->shape) == 0;
    return seen->counted == target->count;
}

bool mr_launch_watch_call(uint32_t id, const struct mr_cupti_call *call)
{
    bool is_launch = false;
    for (size_t i = 0; i < MR_COUNT(launch_ids); i++) {
        is_launch |= id == launch_ids[i];
    }
    const struct mr_record *target = is_launch ? target_of(call->symbol) : NULL;
    /* A thread that saves a launch holds the mutex until that launch returns. */
    if (target && !call->is_exit && !mr_hook_saving) {
        struct mr_hooked_launch launch;
        pthread_mutex_lock(&mutex);
        mr_hook_saving = target->target;
        if (!is_wanted(id, call, target, &launch) ||
            !mr_launch_saver_begin(&saver, target, &launch)) {
            mr_hook_saving = 0;
            pthread_mutex_unlock(&mutex);
        }
    } else if (is_launch && call->is_exit && mr_hook_saving) {
        mr_launch_saver_finish(&saver, *call->result);
        mr_hook_saving = 0;
        pthread_mutex_unlock(&mutex);
    }
    return is_launch;
}

bool mr_launch_watch_start(void)
{
    return mr_driver_open() && mr_hook_watch(launch_ids, MR_COUNT(launch_ids));
}
