/* This calls the driver directly, since the runtime loads cubins only from CUDA 12.8 on. */
#include "app/tools/toolchain/loader.h"

#include <cuda.h>
#include <dlfcn.h>
#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "kernels/device/cuda_call.h"
#include "kernels/device/memory_digest.h"
#include "kernels/portable.h"
#include "kernels/shared_library.h"

#define DRIVER_CALLS(CALL)                                                                         \
    CALL(cuGetErrorString)                                                                         \
    CALL(cuInit)                                                                                   \
    CALL(cuModuleLoadData)                                                                         \
    CALL(cuModuleUnload)                                                                           \
    CALL(cuModuleGetFunction)                                                                      \
    CALL(cuModuleGetGlobal_v2)                                                                     \
    CALL(cuFuncGetAttribute)                                                                       \
    CALL(cuFuncSetAttribute)                                                                       \
    CALL(cuOccupancyMaxActiveBlocksPerMultiprocessor)                                              \
    CALL(cuLaunchKernelEx)                                                                         \
    CALL(cuMemGetAllocationGranularity)                                                            \
    CALL(cuMemAddressReserve)                                                                      \
    CALL(cuMemCreate)                                                                              \
    CALL(cuMemMap)                                                                                 \
    CALL(cuMemSetAccess)
#define MEMBER(name) __typeof__(name) *(name);
#define LOOK_UP(name) &&mr_library_bind(library, #name, (void *)&module->name)

#define WARP 32
#define PORTABLE_CLUSTER 8

/* The driver grants a requested address only for whole spans of this size. */
#define SPAN_BYTES ((uint64_t)32 << 20)

/* fence() maps nothing below this, where the driver needs fixed addresses of its own. */
#define LEAST_FENCED_ADDRESS ((uint64_t)1 << 40)

struct module {
    DRIVER_CALLS(MEMBER)
    CUmodule handle;
    CUfunction function;
    struct mr_launch_shape shape;
    void **arguments;
    CUresult launched;
};

static const char empty_ptx[] =
    ".version 6.3\n.target sm_50\n.address_size 64\n.visible .entry empty() { ret; }\n";

static bool open_driver(struct module *module, struct mr_error *error)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    return (library DRIVER_CALLS(LOOK_UP)) ||
           MR_FAIL(error, "cannot use the NVIDIA driver: %s", dlerror());
}

static bool check(const struct module *module, CUresult code, const char *doing,
                  struct mr_error *error)
{
    const char *text = NULL;
    if (code == CUDA_SUCCESS) {
        return true;
    }
    module->cuGetErrorString(code, &text);
    return MR_FAIL(error, "CUDA error %d while %s: %s%s", (int)code, doing, text ? text : "unknown",
                   code == CUDA_ERROR_NO_BINARY_FOR_GPU ? " (is --arch this card's?)" : "");
}

static bool of_kernel(const struct module *module, CUfunction_attribute attribute, int *value,
                      struct mr_error *error)
{
    return check(module, module->cuFuncGetAttribute(value, attribute, module->function),
                 "asking about the kernel", error);
}

static bool of_card(const struct mr_device *device, enum cudaDeviceAttr attribute, int *value,
                    struct mr_error *error)
{
    return mr_cuda_check(cudaDeviceGetAttribute(value, attribute, device->spec.index),
                         "asking about the card", error);
}

/* Checks the block size here, since a failed launch would not name the limit. */
static bool fit_threads(const struct module *module, int threads, struct mr_error *error)
{
    int most = 0;
    int registers = 0;
    return of_kernel(module, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &most, error) &&
           of_kernel(module, CU_FUNC_ATTRIBUTE_NUM_REGS, &registers, error) &&
           (threads <= most ||
            MR_FAIL(error,
                    "a block of %d threads is too large: its %d registers a thread, or its "
                    "__launch_bounds__, allow %d",
                    threads, registers, most));
}

/* A kernel must opt in to more than 48 KiB of shared memory. */
static bool fit_shared(const struct mr_device *device, const struct module *module,
                       struct mr_error *error)
{
    CUfunction_attribute limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    int wanted = (int)module->shape.shared_bytes;
    int most = 0;
    int fixed = 0;
    int allowed = 0;
    return of_card(device, cudaDevAttrMaxSharedMemoryPerBlockOptin, &most, error) &&
           of_kernel(module, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, &fixed, error) &&
           of_kernel(module, limit, &allowed, error) &&
           (wanted <= most - fixed ||
            MR_FAIL(error, "--shared asks for %d bytes, and this card has %d left for a block",
                    wanted, most - fixed)) &&
           (wanted <= allowed ||
            check(module, module->cuFuncSetAttribute(module->function, limit, wanted),
                  "asking for shared memory", error));
}

static bool set_preferences(const struct module *module, struct mr_error *error)
{
    const struct mr_launch_shape *shape = &module->shape;
    return (shape->carveout == 0 ||
            check(module,
                  module->cuFuncSetAttribute(module->function,
                                             CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                                             (int)shape->carveout - 1),
                  "dividing the L1 cache", error)) &&
           (shape->cluster.x * shape->cluster.y * shape->cluster.z <= PORTABLE_CLUSTER ||
            check(module,
                  module->cuFuncSetAttribute(
                      module->function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1),
                  "asking for a large cluster", error));
}

static bool fit(const struct mr_device *device, const struct module *module, double *occupancy,
                struct mr_error *error)
{
    const struct mr_launch_shape *shape = &module->shape;
    int threads = (int)(shape->block.x * shape->block.y * shape->block.z);
    int blocks = 0;
    int resident = 0;
    bool ok = fit_threads(module, threads, error) && fit_shared(device, module, error) &&
              set_preferences(module, error) &&
              of_card(device, cudaDevAttrMaxThreadsPerMultiProcessor, &resident, error) &&
              check(module,
                    module->cuOccupancyMaxActiveBlocksPerMultiprocessor(
                        &blocks, module->function, threads, shape->shared_bytes),
                    "finding the occupancy", error);
    int warps = blocks * MR_DIVIDE_UP(threads, WARP);
    *occupancy = ok ? (double)warps * WARP / resident : 0;
    return ok;
}

static bool load(struct mr_device *device, const struct mr_loader_program *program,
                 const struct mr_launch_shape *shape, void **arguments, struct mr_loaded *loaded,
                 struct mr_error *error)
{
    struct module *module = loaded->module = g_new(struct module, 1);
    *module = (struct module){.shape = *shape, .arguments = arguments};
    mr_cuda_enter(device); /* the driver's calls use the context that this makes current */
    return open_driver(module, error) &&
           check(module,
                 module->cuModuleLoadData(&module->handle,
                                          program->image ? program->image : empty_ptx),
                 "loading the kernel", error) &&
           check(module,
                 module->cuModuleGetFunction(&module->function, module->handle,
                                             program->image ? program->entry : "empty"),
                 "finding the kernel", error) &&
           fit(device, module, &loaded->occupancy, error);
}

static void unload(struct mr_device *device, struct mr_loaded *loaded)
{
    struct module *module = loaded->module;
    if (module && module->handle) {
        mr_cuda_enter(device);
        module->cuModuleUnload(module->handle); /* it fails only in a context that is lost */
    }
    free(module);
    *loaded = (struct mr_loaded){0};
}

void mr_cuda_loader_set_grid(struct mr_loaded *loaded, struct mr_extent grid)
{
    ((struct module *)loaded->module)->shape.grid = grid;
}

static void enqueue(const void *argument, void *stream)
{
    struct module *module = ((const struct mr_loaded *)argument)->module;
    struct mr_extent grid = module->shape.grid;
    struct mr_extent block = module->shape.block;
    struct mr_extent cluster = module->shape.cluster;
    CUlaunchAttribute attributes[2];
    unsigned count = 0;
    if (cluster.x) {
        attributes[count++] =
            (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                .value.clusterDim = {cluster.x, cluster.y, cluster.z}};
    }
    if (module->shape.cooperative) {
        attributes[count++] =
            (CUlaunchAttribute){.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1};
    }
    CUlaunchConfig config = {
        grid.x, grid.y,     grid.z, block.x, block.y, block.z, (unsigned)module->shape.shared_bytes,
        stream, attributes, count};
    module->launched = module->cuLaunchKernelEx(&config, module->function, module->arguments, NULL);
}

static bool run(struct mr_device *device, const struct mr_loaded *loaded, double *elapsed_ms,
                struct mr_error *error)
{
    static const struct mr_cuda_kernel cuda = {.enqueue = enqueue};
    static const struct mr_kernel kernel = {.cuda = &cuda};
    const struct module *module = loaded->module;
    bool ran = mr_device_run(device, &(struct mr_launch){&kernel, loaded, 0}, elapsed_ms, error);
    if (!ran && cudaDeviceSynchronize() == cudaErrorIllegalAddress) {
        mr_error_set(error, "%s; check the buffers' lengths against the grid and the arguments",
                     error->message);
    }
    return ran && check(module, module->launched, "launching the kernel", error);
}

static void *find_symbol(const struct mr_loaded *loaded, const char *symbol, struct mr_error *error)
{
    const struct module *module = loaded->module;
    CUdeviceptr address = 0;
    size_t bytes = 0;
    void *memory = NULL;
    if (check(module, module->cuModuleGetGlobal_v2(&address, &bytes, module->handle, symbol),
              "finding a variable", error)) {
        memcpy((void *)&memory, &address, sizeof memory);
    }
    return memory;
}

static bool cache_bytes(struct mr_device *device, size_t *bytes, struct mr_error *error)
{
    int size = 0;
    bool ok = of_card(device, cudaDevAttrL2CacheSize, &size, error);
    *bytes = (size_t)size;
    return ok;
}

/* Widens the next ranges to multiples of `unit`, and joins those that then touch. */
static struct mr_address_range take_joined(const struct mr_address_range *ranges, size_t count,
                                           size_t *next, uint64_t unit)
{
    struct mr_address_range joined = {ranges[*next].start / unit * unit, 0};
    do {
        joined.end = MR_MAX(joined.end, MR_DIVIDE_UP(ranges[*next].end, unit) * unit);
    } while (++*next < count && ranges[*next].start / unit * unit <= joined.end);
    return joined;
}

/*
 * The driver takes gigabytes of addresses as it starts, and might take those that a replay needs.
 * If we mapped the range itself, the driver would never grant it later. So one page is mapped on
 * each side, and the gap between them is too small for what the driver takes in one piece.
 */
static void fence(struct mr_address_range range)
{
    const uint64_t posts[] = {range.start - SPAN_BYTES, range.end + SPAN_BYTES};
    for (size_t i = 0; range.start >= LEAST_FENCED_ADDRESS && i < MR_COUNT(posts); i++) {
        void *wanted = NULL;
        memcpy((void *)&wanted, &posts[i], sizeof wanted);
        (void)mmap(wanted, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    }
}

static bool reserve(const struct module *driver, struct mr_address_range span,
                    struct mr_error *error)
{
    CUdeviceptr granted = 0;
    return check(driver,
                 driver->cuMemAddressReserve(&granted, span.end - span.start, 0, span.start, 0),
                 "reserving the program's addresses", error) &&
           (granted == span.start ||
            MR_FAIL(error,
                    "the program's memory at 0x%" PRIx64 " cannot have the same address here; "
                    "addresses change from run to run, so try again",
                    span.start));
}

static bool map(const struct module *driver, const CUmemAllocationProp *kind,
                struct mr_address_range range, struct mr_error *error)
{
    const char *doing = "making room for the program's memory";
    size_t bytes = range.end - range.start;
    CUmemGenericAllocationHandle memory = 0;
    CUmemAccessDesc access = {kind->location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    return check(driver, driver->cuMemCreate(&memory, bytes, kind, 0), doing, error) &&
           check(driver, driver->cuMemMap(range.start, bytes, 0, memory, 0), doing, error) &&
           check(driver, driver->cuMemSetAccess(range.start, bytes, &access, 1), doing, error);
}

static struct mr_device *open_at(const struct mr_device_spec *spec,
                                 const struct mr_address_range *ranges, size_t count,
                                 struct mr_error *error)
{
    struct module driver = {0};
    for (size_t i = 0; i < count;) {
        fence(take_joined(ranges, count, &i, 4 * SPAN_BYTES));
    }
    bool ok = open_driver(&driver, error) && check(&driver, driver.cuInit(0), "starting", error);
    for (size_t i = 0; ok && i < count;) { /* before a context takes more addresses */
        ok = reserve(&driver, take_joined(ranges, count, &i, SPAN_BYTES), error);
    }
    struct mr_device *device = ok ? mr_device_open(spec, error) : NULL;
    CUmemAllocationProp kind = {
        .type = CU_MEM_ALLOCATION_TYPE_PINNED,
        .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = spec->index}};
    size_t page = 0;
    ok = device &&
         check(&driver,
               driver.cuMemGetAllocationGranularity(&page, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM),
               "asking for the size of a page", error);
    for (size_t i = 0; ok && i < count;) {
        ok = map(&driver, &kind, take_joined(ranges, count, &i, page), error);
    }
    return ok ? device : NULL;
}

static bool digest(struct mr_device *device, const void *memory, size_t bytes, uint64_t *sum,
                   uint64_t *result, struct mr_error *error)
{
    if (!mr_device_fill(device, sum, 0, sizeof *sum, error)) {
        return false;
    }
    mr_memory_digest_enqueue(memory, bytes, sum, mr_cuda_enter(device));
    return mr_cuda_check(cudaGetLastError(), "comparing a buffer", error) &&
           mr_device_copy(device, result, sum, sizeof *sum, error);
}

const struct mr_loader mr_cuda_loader = {load,        unload,  run,   find_symbol,
                                         cache_bytes, open_at, digest};
