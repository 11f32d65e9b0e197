#include "app/tools/tune/hook/launch_watch.h"

#include <pthread.h>

#include "app/tools/tune/hook/driver.h"
#include "app/tools/tune/hook/launch_saver.h"
#include "app/tools/tune/hook/overlaps.h"

/* It also turns a CUkernel into its CUfunction. */
static const struct mr_record *target_of(struct mr_hooked_launch *launch)
{
    CUfunction function = NULL;
    const char *symbol = NULL;
    if (mr_driver.cuKernelGetFunction(&function, launch->function) == CUDA_SUCCESS) {
        launch->function = function;
    }
    mr_driver.cuFuncGetName(&symbol, launch->function);
    MR_EACH_RECORD (target, mr_hook.request, MR_RECORD_TARGET) {
        if (symbol && strcmp(symbol, mr_record_payload(target)) == 0) {
            return target;
        }
    }
    return NULL;
}

/* A launch into a stream that is building a graph runs nothing, and does not count. */
static bool is_wanted(const struct mr_record *target, struct mr_hooked_launch *launch,
                      CUstream stream)
{
    static struct progress {
        uint64_t launches, counted; /* all of the kernel's, and those that count for the target */
    } progress[MR_MAX_TARGETS + 1];
    struct progress *seen = &progress[target->target];
    if (seen->counted == target->count) {
        return false;
    }
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    mr_driver.cuStreamIsCapturing(stream, &status);
    if (status != CU_STREAM_CAPTURE_STATUS_NONE) {
        return false;
    }
    launch->number = ++seen->launches;
    seen->counted +=
        !target->shape.grid.x || mr_record_compare_shapes(&launch->shape, &target->shape) == 0;
    return seen->counted == target->count;
}

static int watch(const struct mr_call *call, struct mr_hooked_launch *launch, CUstream stream)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    const struct mr_record *target = mr_driver_open() ? target_of(launch) : NULL;
    if (!target) {
        return mr_call_forward(call);
    }
    struct mr_launch_saver saver;
    pthread_mutex_lock(&mutex);
    mr_hook.saving = target->target;
    mr_overlaps_note(target, launch);
    bool saves =
        is_wanted(target, launch, !stream && call->per_thread ? CU_STREAM_PER_THREAD : stream) &&
        mr_launch_saver_begin(&saver, target, launch);
    int result = CUDA_SUCCESS;
    if (saves) {
        result = mr_call_forward(call);
        mr_launch_saver_finish(&saver, (CUresult)result);
    }
    mr_hook.saving = 0;
    pthread_mutex_unlock(&mutex);
    return saves ? result : mr_call_forward(call);
}

static const char *block_in(void *const *extra)
{
    const char *block = NULL;
    for (; extra && *extra; extra += 2) {
        block = (uintptr_t)extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT ? extra[1] : block;
    }
    return block;
}

static struct mr_extent extent_from(const struct mr_call *call, size_t first)
{
    return (struct mr_extent){(uint32_t)mr_call_number(call, first),
                              (uint32_t)mr_call_number(call, first + 1),
                              (uint32_t)mr_call_number(call, first + 2)};
}

/* cuLaunchCooperativeKernel lacks only the last argument of cuLaunchKernel. */
static int watch_plain(const struct mr_call *call, bool cooperative)
{
    struct mr_hooked_launch launch = {call->words[0], call->words[9],
                                      cooperative ? NULL : block_in(call->words[10]),
                                      .shape = {.grid = extent_from(call, 1),
                                                .block = extent_from(call, 4),
                                                .shared_bytes = (uint32_t)mr_call_number(call, 7),
                                                .cooperative = cooperative}};
    return watch(call, &launch, call->words[8]);
}

static int launch_plain(const struct mr_call *call)
{
    return watch_plain(call, false);
}

static int launch_cooperative(const struct mr_call *call)
{
    return watch_plain(call, true);
}

static int launch_ex(const struct mr_call *call)
{
    const CUlaunchConfig *config = call->words[0];
    struct mr_hooked_launch launch = {
        call->words[1], call->words[2], block_in(call->words[3]),
        .shape = {.grid = {config->gridDimX, config->gridDimY, config->gridDimZ},
                  .block = {config->blockDimX, config->blockDimY, config->blockDimZ},
                  .shared_bytes = config->sharedMemBytes}};
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const CUlaunchAttributeValue *value = &config->attrs[i].value;
        if (config->attrs[i].id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) {
            launch.shape.cooperative = value->cooperative;
        } else if (config->attrs[i].id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) {
            launch.shape.cluster =
                (struct mr_extent){value->clusterDim.x, value->clusterDim.y, value->clusterDim.z};
        }
    }
    return watch(call, &launch, config->hStream);
}

const struct mr_watcher mr_launch_watchers[] = {{"cuLaunchKernel", launch_plain},
                                                {"cuLaunchCooperativeKernel", launch_cooperative},
                                                {"cuLaunchKernelEx", launch_ex},
                                                {0}};
