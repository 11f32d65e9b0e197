/*
 * Stands in for libcuda and libcupti at once, so that `tune` can watch a program with no card: see
 * stand_in_program.py. It is compiled against the real headers, which the hook does not use.
 */
#include <cupti.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>

/* The program sets these. */
CUptiResult refusal;
unsigned memory_type, is_managed, card; /* of the next allocation or launch */
unsigned in_graph;
CUdeviceptr second_pointer; /* of the kernel `pair` */

static bool is_pair;
static CUpti_CallbackFunc subscribed;
static CUpti_BuffersCallbackRequestFunc request_buffer;
static CUpti_BuffersCallbackCompleteFunc complete_buffer;
static bool enabled[CUPTI_CB_DOMAIN_SIZE][CUPTI_DRIVER_TRACE_CBID_SIZE];
static CUpti_ActivityKernel9 kernels[100];
static struct {
    CUdeviceptr address;
    unsigned attributes[CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL + 1];
} allocations[100];
static size_t kernel_count, allocation_count;

static void tell(CUpti_CallbackId id, CUpti_ApiCallbackSite site, const void *arguments,
                 const char *symbol)
{
    CUresult result = CUDA_SUCCESS;
    if (enabled[CUPTI_CB_DOMAIN_DRIVER_API][id]) {
        subscribed(NULL, CUPTI_CB_DOMAIN_DRIVER_API, id,
                   &(CUpti_CallbackData){.callbackSite = site,
                                         .functionParams = arguments,
                                         .functionReturnValue = &result,
                                         .symbolName = symbol});
    }
}

void start(const char *cubin, size_t size)
{
    int (*initialize)(void) = NULL;
    *(void **)&initialize =
        dlsym(dlopen(getenv("CUDA_INJECTION64_PATH"), RTLD_NOW), "InitializeInjection");
    initialize();
    if (enabled[CUPTI_CB_DOMAIN_RESOURCE][CUPTI_CBID_RESOURCE_MODULE_LOADED]) {
        subscribed(NULL, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED,
                   &(CUpti_ResourceData){.resourceDescriptor =
                                             &(CUpti_ModuleResourceData){1, size, cubin}});
    }
}

void allocate(CUdeviceptr address, size_t bytes)
{
    unsigned *attributes = allocations[allocation_count].attributes;
    allocations[allocation_count++].address = address;
    attributes[CU_POINTER_ATTRIBUTE_MEMORY_TYPE] = memory_type ? memory_type : CU_MEMORYTYPE_DEVICE;
    attributes[CU_POINTER_ATTRIBUTE_IS_MANAGED] = is_managed;
    attributes[CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL] = card;
    tell(is_managed    ? CUPTI_DRIVER_TRACE_CBID_cuMemAllocManaged
         : memory_type ? CUPTI_DRIVER_TRACE_CBID_cuMemHostAlloc
                       : CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2,
         CUPTI_API_EXIT, &(cuMemAlloc_v2_params){&address, bytes}, NULL);
    memory_type = is_managed = card = 0;
}

void release(CUdeviceptr address)
{
    tell(CUPTI_DRIVER_TRACE_CBID_cuMemFree_v2, CUPTI_API_ENTER, &(cuMemFree_v2_params){address},
         NULL);
}

/* A kernel takes a pointer and an int, but `pair` takes two pointers. */
void launch(const char *symbol, int blocks, int microseconds, CUdeviceptr pointer)
{
    is_pair = strcmp(symbol, "pair") == 0;
    cuLaunchKernel_params arguments = {
        NULL, blocks, 1,  1,    32,
        2,    1,      64, NULL, (void *[]){&pointer, is_pair ? (void *)&second_pointer : &blocks},
        NULL};
    if (!in_graph) {
        tell(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, CUPTI_API_ENTER, &arguments, symbol);
        tell(CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, CUPTI_API_EXIT, &arguments, symbol);
    }
    static unsigned calls;
    kernels[kernel_count++] = (CUpti_ActivityKernel9){.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                                      .correlationId = ++calls,
                                                      .start = 5,
                                                      .end = 5 + 1000 * microseconds,
                                                      .deviceId = card,
                                                      .gridX = blocks,
                                                      .gridY = 1,
                                                      .gridZ = 1,
                                                      .blockX = 32,
                                                      .blockY = 2,
                                                      .blockZ = 1,
                                                      .dynamicSharedMemory = 64,
                                                      .name = strdup(symbol),
                                                      .graphNodeId = in_graph};
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *subscriber, CUpti_CallbackFunc callback,
                           void *userdata)
{
    (void)subscriber, (void)userdata;
    subscribed = callback;
    return refusal;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle subscriber,
                                CUpti_CallbackDomain domain, CUpti_CallbackId cbid)
{
    (void)subscriber;
    enabled[domain][cbid] = enable;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc funcBufferRequested,
                                           CUpti_BuffersCallbackCompleteFunc funcBufferCompleted)
{
    request_buffer = funcBufferRequested;
    complete_buffer = funcBufferCompleted;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind)
{
    return kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL ? CUPTI_SUCCESS : CUPTI_ERROR_INVALID_KIND;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t validBufferSizeBytes,
                                       CUpti_Activity **record)
{
    size_t at = *record ? (uint8_t *)*record - buffer + sizeof *kernels : 0;
    *record = (CUpti_Activity *)(buffer + at);
    return at < validBufferSizeBytes ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}

/* Three records to a buffer, so that equal launches come both together and apart. */
CUptiResult cuptiActivityFlushAll(uint32_t flag)
{
    (void)flag;
    for (size_t i = 0; i < kernel_count; i += 3) {
        uint8_t *buffer = NULL;
        size_t size = 0;
        size_t most = 0;
        size_t used = (kernel_count - i < 3 ? kernel_count - i : 3) * sizeof *kernels;
        request_buffer(&buffer, &size, &most);
        complete_buffer(NULL, 0, memcpy(buffer, &kernels[i], used), size, used);
    }
    return CUPTI_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned numAttributes, CUpointer_attribute *attributes,
                                void **data, CUdeviceptr ptr)
{
    for (size_t i = 0; i < allocation_count; i++) {
        for (unsigned k = 0; allocations[i].address == ptr && k < numAttributes; k++) {
            *(unsigned *)data[k] = allocations[i].attributes[attributes[k]];
        }
    }
    return CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction func, size_t paramIndex, size_t *paramOffset,
                            size_t *paramSize)
{
    (void)func;
    *paramOffset = 8 * paramIndex;
    *paramSize = paramIndex == 0 || is_pair ? 8 : 4;
    return paramIndex < 2 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemcpyDtoH(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount)
{
    const void *from = NULL;
    memcpy((void *)&from, &srcDevice, sizeof from);
    memcpy(dstHost, from, ByteCount);
    return CUDA_SUCCESS;
}

/* The rest answer alike whatever they are given, and leave their results as they were. */
#define ANSWER(name, result)                                                                       \
    int answer_##name(void) __asm__(#name);                                                        \
    int answer_##name(void)                                                                        \
    {                                                                                              \
        return result;                                                                             \
    }

ANSWER(cuptiGetResultString, CUPTI_SUCCESS)
ANSWER(cuGetErrorString, CUDA_SUCCESS)
ANSWER(cuCtxGetDevice, CUDA_SUCCESS)
ANSWER(cuCtxSynchronize, CUDA_SUCCESS)
ANSWER(cuStreamIsCapturing, CUDA_SUCCESS)
ANSWER(cuFuncGetModule, CUDA_SUCCESS)
ANSWER(cuFuncGetAttribute, CUDA_SUCCESS)
ANSWER(cuKernelGetFunction, CUDA_ERROR_INVALID_HANDLE)
ANSWER(cuModuleGetGlobal_v2, CUDA_ERROR_NOT_FOUND)
ANSWER(cuMemGetAddressRange_v2, CUDA_ERROR_NOT_FOUND)
