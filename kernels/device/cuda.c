#include "kernels/device/cuda.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "kernels/clock.h"
#include "kernels/device/cuda_call.h"
#include "kernels/device/cuda_interruptions.h"
#include "kernels/device/nvml.h"

extern const struct mr_cuda_kernel mr_cuda_launch_delay;

struct cuda_device {
    struct mr_device base;
    cudaStream_t stream;
    cudaEvent_t start, stop;
    struct mr_cuda_watch watch;
};

cudaStream_t mr_cuda_enter(struct mr_device *device)
{
    cudaSetDevice(device->spec.index); /* a failure shows in the call that follows */
    return ((struct cuda_device *)device)->stream;
}

/* Records `stop` and waits for it. */
static cudaError_t finish(struct cuda_device *cuda)
{
    cudaError_t code = cudaEventRecord(cuda->stop, cuda->stream);
    if (code != cudaSuccess) {
        return code;
    }
    for (double end_ms = mr_now_ms() + MR_CUDA_POLL_MS; mr_now_ms() < end_ms;) {
        code = cudaEventQuery(cuda->stop);
        if (code != cudaErrorNotReady) {
            return code;
        }
    }
    return cudaEventSynchronize(cuda->stop);
}

static void cuda_close(struct mr_device *device)
{
    struct cuda_device *cuda = (struct cuda_device *)device;
    mr_cuda_enter(device);
    mr_cuda_watch_destroy(&cuda->watch);
    if (cuda->stop) {
        cudaEventDestroy(cuda->stop);
    }
    if (cuda->start) {
        cudaEventDestroy(cuda->start);
    }
    if (cuda->stream) {
        cudaStreamDestroy(cuda->stream);
    }
    cudaGetLastError();
    free(cuda);
}

static void *cuda_alloc(struct mr_device *device, size_t bytes, struct mr_error *error)
{
    char doing[64];
    snprintf(doing, sizeof doing, "allocating %.0f MB", (double)bytes / 1e6);
    void *memory = NULL;
    mr_cuda_enter(device);
    return mr_cuda_check(cudaMalloc(&memory, bytes), doing, error) ? memory : NULL;
}

static void cuda_free(struct mr_device *device, void *memory)
{
    mr_cuda_enter(device);
    cudaFree(memory);
    cudaGetLastError(); /* only a lost context fails here, and the next real call reports that */
}

static bool cuda_copy(struct mr_device *device, void *to, const void *from, size_t bytes,
                      struct mr_error *error)
{
    cudaStream_t stream = mr_cuda_enter(device);
    return mr_cuda_check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copying",
                         error) &&
           mr_cuda_check(finish((struct cuda_device *)device), "copying", error);
}

static bool cuda_fill(struct mr_device *device, void *memory, int byte, size_t bytes,
                      struct mr_error *error)
{
    cudaStream_t stream = mr_cuda_enter(device);
    return mr_cuda_check(cudaMemsetAsync(memory, byte, bytes, stream), "clearing memory", error) &&
           mr_cuda_check(finish((struct cuda_device *)device), "clearing memory", error);
}

static bool cuda_run(struct mr_device *device, const struct mr_launch *launch, double *elapsed_ms,
                     struct mr_error *error)
{
    struct cuda_device *cuda = (struct cuda_device *)device;
    cudaStream_t stream = mr_cuda_enter(device);
    if (!elapsed_ms) {
        launch->kernel->cuda->enqueue(launch->argument, stream);
        return mr_cuda_check(cudaGetLastError(), "launching a kernel", error) &&
               mr_cuda_check(finish(cuda), "running a kernel", error);
    }
    mr_cuda_launch_delay.enqueue(NULL, stream);
    if (!mr_cuda_check(cudaEventRecord(cuda->start, stream), "starting a timer", error)) {
        return false;
    }
    launch->kernel->cuda->enqueue(launch->argument, stream);
    float time_ms = 0;
    struct mr_cuda_interruptions seen = {0};
    bool ok = mr_cuda_check(cudaGetLastError(), "launching a kernel", error) &&
              mr_cuda_check(cudaEventRecord(cuda->stop, stream), "running a kernel", error) &&
              mr_cuda_check(mr_cuda_watch_wait(&cuda->watch, cuda->start, cuda->stop, &seen),
                            "running a kernel", error) &&
              mr_cuda_check(cudaEventElapsedTime(&time_ms, cuda->start, cuda->stop),
                            "reading a timer", error);
    *elapsed_ms = fmax((double)time_ms - seen.lost_ms, fmin((double)time_ms, seen.doubt_ms));
    device->doubt_ms += seen.doubt_ms;
    return ok;
}

static struct mr_kernel_resources cuda_prepare(struct mr_device *device,
                                               const struct mr_kernel *kernel)
{
    struct mr_kernel_resources resources = {-1, -1};
    mr_cuda_enter(device);
    for (size_t i = 0; i < MR_COUNT(kernel->cuda->functions); i++) {
        const void *function = kernel->cuda->functions[i];
        struct cudaFuncAttributes attributes;
        if (function && cudaFuncGetAttributes(&attributes, function) == cudaSuccess && i == 0) {
            resources =
                (struct mr_kernel_resources){attributes.numRegs, (int)attributes.localSizeBytes};
        }
    }
    cudaGetLastError(); /* a kernel that cannot load fails again when it is launched */
    return resources;
}

static struct mr_clock_reading cuda_read_clock(struct mr_device *device)
{
    char pci_bus_id[32];
    if (cudaDeviceGetPCIBusId(pci_bus_id, sizeof pci_bus_id, device->spec.index) != cudaSuccess) {
        cudaGetLastError();
        return (struct mr_clock_reading){0};
    }
    return mr_nvml_read_clock(pci_bus_id);
}

static const struct mr_device_ops cuda_ops = {cuda_close,   cuda_alloc,     cuda_free,
                                              cuda_copy,    cuda_fill,      cuda_run,
                                              cuda_prepare, cuda_read_clock};

static int driver_version(void)
{
    int version = 0;
    cudaDriverGetVersion(&version);
    return version;
}

int mr_cuda_count(struct mr_error *error)
{
    int count = 0;
    cudaError_t code = cudaGetDeviceCount(&count);
    if (code != cudaSuccess || count == 0) {
        cudaGetLastError();
        mr_cuda_explain(code == cudaSuccess ? cudaErrorNoDevice : code, driver_version(), error);
        return 0;
    }
    return count;
}

const char *mr_cuda_build(void)
{
    return "nvcc " MR_NVCC_VERSION ", for " MR_CUDA_ARCHITECTURES;
}

static cudaError_t describe(int index, struct mr_device_info *info)
{
    struct cudaDeviceProp card;
    int clock_khz = 0;
    cudaError_t code = cudaGetDeviceProperties(&card, index);
    if (code != cudaSuccess) {
        return code;
    }
    code = cudaDeviceGetAttribute(&clock_khz, cudaDevAttrClockRate, index);
    int driver = driver_version();
    snprintf(info->name, sizeof info->name, "%.95s", card.name);
    snprintf(info->detail, sizeof info->detail, "sm_%d%d, %d SMs", card.major, card.minor,
             card.multiProcessorCount);
    snprintf(info->driver, sizeof info->driver, "CUDA %d.%d", driver / 1000, driver % 1000 / 10);
    snprintf(info->compiler, sizeof info->compiler, "nvcc " MR_NVCC_VERSION);
    info->clock_mhz = clock_khz / 1e3;
    info->lanes = (uint32_t)(card.multiProcessorCount * card.maxThreadsPerMultiProcessor);
    info->min_work = 2 * info->lanes;
    return code;
}

/* Ends with a first launch, so that a card that cannot run our code is found out now. */
static cudaError_t start(struct cuda_device *cuda)
{
    int least = 0;
    int greatest = 0;
    cudaError_t code = cudaSetDevice(cuda->base.spec.index);
    code = code ? code : describe(cuda->base.spec.index, &cuda->base.info);
    code = code ? code : cudaDeviceGetStreamPriorityRange(&least, &greatest);
    code = code ? code
                : cudaStreamCreateWithPriority(&cuda->stream, cudaStreamNonBlocking,
                                               cuda->base.spec.urgent ? greatest : least);
    code = code ? code : cudaEventCreate(&cuda->start);
    code = code ? code : cudaEventCreateWithFlags(&cuda->stop, cudaEventBlockingSync);
    code = code ? code : mr_cuda_watch_init(&cuda->watch);
    if (code != cudaSuccess) {
        return code;
    }
    mr_cuda_launch_delay.enqueue(NULL, cuda->stream);
    code = cudaGetLastError();
    return code ? code : finish(cuda);
}

struct mr_device *mr_cuda_open(const struct mr_device_spec *spec, struct mr_error *error)
{
    int count = mr_cuda_count(error);
    if (count == 0) {
        return NULL;
    }
    if (spec->index < 0 || spec->index >= count) {
        mr_error_set(error, "there is no card cuda:%d; the last is cuda:%d", spec->index,
                     count - 1);
        return NULL;
    }
    struct cuda_device *cuda = mr_allocate(1, sizeof *cuda, error);
    if (!cuda) {
        return NULL;
    }
    cuda->base.ops = &cuda_ops;
    cuda->base.spec = *spec;
    cudaError_t code = start(cuda);
    if (code != cudaSuccess) {
        mr_cuda_explain(code, driver_version(), error);
        cuda_close(&cuda->base);
        return NULL;
    }
    return &cuda->base;
}
