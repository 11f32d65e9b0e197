/*
 * The part of CUPTI's binary interface that the hook uses, which is the same in CUDA 12 and 13. It
 * is declared here because many toolkits are installed without CUPTI's headers. The tests' stand-in
 * for CUPTI is compiled against the real headers, and so checks these declarations.
 */
#ifndef MR_APP_TOOLS_TUNE_HOOK_CUPTI_ABI_H
#define MR_APP_TOOLS_TUNE_HOOK_CUPTI_ABI_H

#include <cuda.h>
#include <stdint.h>

enum { MR_CUPTI_RESOURCE_DOMAIN = 3 };
enum { MR_CUPTI_MODULE_LOADED = 6 };
enum { MR_CUPTI_CONCURRENT_KERNEL = 10 };
enum { MR_CUPTI_FLUSH_FORCED = 1 };
enum { MR_CUPTI_HAS_SUBSCRIBER = 39 };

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
