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
unsigned microseconds;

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

/* The program brings the memory, and gives its address in `dptr`. */
CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize)
{
    unsigned *attributes = allocations[allocation_count].attributes;
    (void)bytesize;
    allocations[allocation_count++].address = *dptr;
    attributes[CU_POINTER_ATTRIBUTE_MEMORY_TYPE] = memory_type ? memory_type : CU_MEMORYTYPE_DEVICE;
    attributes[CU_POINTER_ATTRIBUTE_IS_MANAGED] = is_managed;
    attributes[CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL] = card;
    memory_type = is_managed = card = 0;
    return CUDA_SUCCESS;
}

/* A kernel's handle is its name. */
CUresult cuFuncGetName(const char **name, CUfunction hfunc)
{
    *name = (const char *)hfunc;
    return CUDA_SUCCESS;
}

/* A graph's launch calls this directly, and so does not pass the hook. */
CUresult run(const char *symbol, int blocks)
{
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
    return CUDA_SUCCESS;
}

CUresult cuGetProcAddress(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *symbolStatus)
{
    (void)cudaVersion, (void)flags;
    *symbolStatus = CU_GET_PROC_ADDRESS_SUCCESS;
    *pfn = strcmp(symbol, "cuLaunchKernel") == 0 ? (void *)run : (void *)cuGetProcAddress;
    return CUDA_SUCCESS;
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

/* A kernel takes a pointer and an int, but `pair` takes two pointers. */
CUresult cuFuncGetParamInfo(CUfunction func, size_t paramIndex, size_t *paramOffset,
                            size_t *paramSize)
{
    bool is_pair = strcmp((const char *)func, "pair") == 0;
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
ANSWER(cuMemFree_v2, CUDA_SUCCESS)
ANSWER(cuCtxGetDevice, CUDA_SUCCESS)
ANSWER(cuCtxSynchronize, CUDA_SUCCESS)
ANSWER(cuStreamIsCapturing, CUDA_SUCCESS)
ANSWER(cuFuncGetModule, CUDA_SUCCESS)
ANSWER(cuFuncGetAttribute, CUDA_SUCCESS)
ANSWER(cuKernelGetFunction, CUDA_ERROR_INVALID_HANDLE)
ANSWER(cuModuleGetGlobal_v2, CUDA_ERROR_NOT_FOUND)
ANSWER(cuMemGetAddressRange_v2, CUDA_ERROR_NOT_FOUND)
