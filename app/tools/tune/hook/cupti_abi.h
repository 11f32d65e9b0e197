/*
 * The part of CUPTI's binary interface that the hook uses, which is the same in CUDA 12 and 13. It
 * is declared here because many toolkits are installed without CUPTI's headers. The tests' stand-in
 * for CUPTI is compiled against the real headers, and so checks these declarations.
 */
#ifndef MR_APP_TOOLS_TUNE_HOOK_CUPTI_ABI_H
#define MR_APP_TOOLS_TUNE_HOOK_CUPTI_ABI_H

#include <cuda.h>
#include <stdint.h>

enum { MR_CUPTI_DRIVER_DOMAIN = 1, MR_CUPTI_RESOURCE_DOMAIN = 3 };
enum { MR_CUPTI_MODULE_LOADED = 6 };
enum { MR_CUPTI_CONCURRENT_KERNEL = 10 };
enum { MR_CUPTI_FLUSH_FORCED = 1 };
enum { MR_CUPTI_HAS_SUBSCRIBER = 39 };

/* CUPTI's numbers for the driver's functions. PTSZ ones use the per-thread default stream. */
enum mr_cupti_call_id {
    MR_CU_MEM_FREE_HOST = 38,
    MR_CU_MEM_HOST_ALLOC = 39,
    MR_CU_MEM_ALLOC = 243,
    MR_CU_MEM_ALLOC_PITCH = 244,
    MR_CU_MEM_FREE = 245,
    MR_CU_MEM_HOST_ALLOC_V2 = 271,
    MR_CU_MEM_ALLOC_HOST = 294,
    MR_CU_MEM_HOST_UNREGISTER = 302,
    MR_CU_LAUNCH = 307,
    MR_CU_MEM_ALLOC_MANAGED = 371,
    MR_CU_MEM_HOST_REGISTER = 379,
    MR_CU_LAUNCH_PTSZ = 442,
    MR_CU_LAUNCH_COOPERATIVE = 477,
    MR_CU_LAUNCH_COOPERATIVE_PTSZ = 478,
    MR_CU_MEM_MAP = 551,
    MR_CU_MEM_UNMAP = 552,
    MR_CU_MEM_ALLOC_ASYNC = 598,
    MR_CU_MEM_ALLOC_ASYNC_PTSZ = 599,
    MR_CU_MEM_FREE_ASYNC = 600,
    MR_CU_MEM_FREE_ASYNC_PTSZ = 601,
    MR_CU_MEM_ALLOC_FROM_POOL = 611,
    MR_CU_MEM_ALLOC_FROM_POOL_PTSZ = 612,
    MR_CU_LAUNCH_EX = 652,
    MR_CU_LAUNCH_EX_PTSZ = 653,
};

/* The start of CUpti_CallbackData. */
struct mr_cupti_call {
    uint32_t is_exit;
    const char *function;
    const void *parameters; /* a struct of the function's arguments */
    const CUresult *result; /* set once the call has returned */
    const char *symbol;     /* of a launch's kernel */
};

/* The arguments of cuLaunchKernel; and, without `extra`, of cuLaunchCooperativeKernel. */
struct mr_cupti_launch {
    CUfunction function;
    unsigned grid[3], block[3], shared_bytes;
    CUstream stream;
    void **parameters, **extra;
};

struct mr_cupti_launch_ex {
    const CUlaunchConfig *config;
    CUfunction function;
    void **parameters, **extra;
};

/* CUpti_ResourceData, with CUpti_ModuleResourceData. */
struct mr_cupti_resource {
    CUcontext context;
    CUstream stream;
    const struct mr_cupti_module {
        uint32_t id;
        size_t size;
        const char *cubin;
    } * module;
};

/* The start of CUpti_ActivityKernel9 and its successors. */
struct mr_cupti_kernel {
    uint32_t kind, unused_a[3];
    uint64_t start_ns, end_ns, unused_b;
    uint32_t device, unused_c[2];
    uint32_t grid[3], block[3];
    uint32_t unused_d, shared_bytes, unused_e[2], correlation, unused_g[2];
    const char *symbol;
    uint64_t unused_f[4];
    uint64_t graph_node;
};

typedef void mr_cupti_callback(void *context, uint32_t domain, uint32_t id, const void *data);
typedef void mr_cupti_wants_buffer(uint8_t **buffer, size_t *size, size_t *most_records);
typedef void mr_cupti_filled_buffer(CUcontext context, uint32_t stream, uint8_t *buffer,
                                    size_t size, size_t used);

/* Each returns 0 on success. */
struct mr_cupti {
    int (*cuptiGetResultString)(int result, const char **text);
    int (*cuptiSubscribe)(void **subscriber, mr_cupti_callback *callback, void *context);
    int (*cuptiEnableCallback)(uint32_t enable, void *subscriber, uint32_t domain, uint32_t id);
    int (*cuptiActivityRegisterCallbacks)(mr_cupti_wants_buffer *wants,
                                          mr_cupti_filled_buffer *filled);
    int (*cuptiActivityEnable)(uint32_t kind);
    int (*cuptiActivityGetNextRecord)(uint8_t *buffer, size_t used,
                                      struct mr_cupti_kernel **record);
    int (*cuptiActivityFlushAll)(uint32_t flags);
};

#endif
