#include "app/tools/tune/hook/launch_watch.h"

#include <pthread.h>

#include "app/tools/tune/hook/driver.h"
#include "app/tools/tune/hook/launch_saver.h"
#include "kernels/portable.h"

static const enum mr_cupti_call_id launch_ids[] = {
    MR_CU_LAUNCH,    MR_CU_LAUNCH_PTSZ,   MR_CU_LAUNCH_COOPERATIVE, MR_CU_LAUNCH_COOPERATIVE_PTSZ,
    MR_CU_LAUNCH_EX, MR_CU_LAUNCH_EX_PTSZ};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static uint64_t seen; /* launches of the kernel */
static bool is_taken;
static struct mr_launch_saver saver;
static _Thread_local bool is_saving; /* this thread holds the mutex until its launch returns */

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

/* A launch into a stream that is building a graph runs nothing, and does not count. */
static bool is_wanted(uint32_t id, const struct mr_cupti_call *call,
                      struct mr_hooked_launch *launch)
{
    const struct mr_record *target = mr_hook.target;
    if (is_taken || !call->symbol || strcmp(call->symbol, mr_record_payload(target)) != 0) {
        return false;
    }
    CUstream stream =
        id == MR_CU_LAUNCH_EX || id == MR_CU_LAUNCH_EX_PTSZ
            ? read_ex(call->parameters, launch)
            : read_plain(call->parameters, id != MR_CU_LAUNCH && id != MR_CU_LAUNCH_PTSZ, launch);
    bool per_thread = id == MR_CU_LAUNCH_PTSZ || id == MR_CU_LAUNCH_COOPERATIVE_PTSZ ||
                      id == MR_CU_LAUNCH_EX_PTSZ;
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    mr_driver.cuStreamIsCapturing(!stream && per_thread ? CU_STREAM_PER_THREAD : stream, &status);
    if (status != CU_STREAM_CAPTURE_STATUS_NONE) {
        return false;
    }
    launch->number = ++seen;
    is_taken = target->count > 0 ? seen == target->count
                                 : mr_record_compare_shapes(&launch->shape, &target->shape) == 0;
    return is_taken;
}

bool mr_launch_watch_call(uint32_t id, const struct mr_cupti_call *call)
{
    bool is_launch = false;
    for (size_t i = 0; i < MR_COUNT(launch_ids); i++) {
        is_launch |= id == launch_ids[i];
    }
    if (is_launch && !call->is_exit && !is_saving) {
        struct mr_hooked_launch launch;
        pthread_mutex_lock(&mutex);
        is_saving = is_wanted(id, call, &launch) && mr_launch_saver_begin(&saver, &launch);
        if (!is_saving) {
            pthread_mutex_unlock(&mutex);
        }
    } else if (is_launch && call->is_exit && is_saving) {
        mr_launch_saver_finish(&saver, *call->result);
        is_saving = false;
        pthread_mutex_unlock(&mutex);
    }
    return is_launch;
}

bool mr_launch_watch_start(void)
{
    return mr_driver_open() && mr_hook_watch(launch_ids, MR_COUNT(launch_ids));
}
