#include "app/tools/tune/hook/allocations.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

#include "kernels/portable.h"

struct allocation {
    uint64_t address, bytes;
};

struct visitor {
    void (*visit)(void *context, uint64_t address, uint64_t bytes);
    void *context;
};

/* The first arguments of the driver's functions, by what they do. */
union arguments {
    struct {
        const uint64_t *address;
        size_t bytes;
    } allocate;
    struct {
        const uint64_t *address;
        const size_t *pitch;
        size_t width, height;
    } pitched;
    struct allocation given; /* for a free, only the address is valid */
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void *tree;

/* Allocations that overlap compare as equal. */
static int compare(const void *left, const void *right)
{
    const struct allocation *a = left;
    const struct allocation *b = right;
    return (a->address >= b->address + b->bytes) - (b->address >= a->address + a->bytes);
}

static void forget(uint64_t address, uint64_t bytes)
{
    pthread_mutex_lock(&mutex);
    for (void *node = NULL; (node = tfind(&(struct allocation){address, bytes}, &tree, compare));) {
        struct allocation *found = *(struct allocation **)node;
        tdelete(found, &tree, compare);
        free(found);
    }
    pthread_mutex_unlock(&mutex);
}

void mr_allocations_add(uint64_t address, uint64_t bytes)
{
    struct allocation *allocation = bytes > 0 ? malloc(sizeof *allocation) : NULL;
    if (allocation) {
        *allocation = (struct allocation){address, bytes};
        forget(address, bytes); /* a reset of the card frees memory without telling the hook */
        pthread_mutex_lock(&mutex);
        tsearch(allocation, &tree, compare);
        pthread_mutex_unlock(&mutex);
    }
}

uint64_t mr_allocations_start_of(uint64_t address)
{
    pthread_mutex_lock(&mutex);
    void *node =
        address < UINT64_MAX ? tfind(&(struct allocation){address, 1}, &tree, compare) : NULL;
    uint64_t start = node ? (*(struct allocation **)node)->address : 0;
    pthread_mutex_unlock(&mutex);
    return start;
}

static void visit_node(const void *node, VISIT when, void *context)
{
    const struct allocation *allocation = *(struct allocation *const *)node;
    const struct visitor *visitor = context;
    if (when == postorder || when == leaf) {
        visitor->visit(visitor->context, allocation->address, allocation->bytes);
    }
}

void mr_allocations_each(void (*visit)(void *context, uint64_t address, uint64_t bytes),
                         void *context)
{
    pthread_mutex_lock(&mutex);
    twalk_r(tree, visit_node, &(struct visitor){visit, context});
    pthread_mutex_unlock(&mutex);
}

/* A free is noted on entry, since another thread may get the address before the call returns. */
void mr_allocations_note_call(uint32_t id, const struct mr_cupti_call *call)
{
    const union arguments *arguments = call->parameters;
    bool frees = id == MR_CU_MEM_FREE || id == MR_CU_MEM_FREE_HOST || id == MR_CU_MEM_FREE_ASYNC ||
                 id == MR_CU_MEM_FREE_ASYNC_PTSZ || id == MR_CU_MEM_HOST_UNREGISTER ||
                 id == MR_CU_MEM_UNMAP;
    if (frees && !call->is_exit) {
        forget(arguments->given.address, id == MR_CU_MEM_UNMAP ? arguments->given.bytes : 1);
    }
    if (frees || !call->is_exit || *call->result != CUDA_SUCCESS) {
        return;
    }
    if (id == MR_CU_MEM_MAP || id == MR_CU_MEM_HOST_REGISTER) {
        mr_allocations_add(arguments->given.address, arguments->given.bytes);
    } else if (id == MR_CU_MEM_ALLOC_PITCH) {
        mr_allocations_add(*arguments->pitched.address,
                           *arguments->pitched.pitch * arguments->pitched.height);
    } else {
        mr_allocations_add(*arguments->allocate.address, arguments->allocate.bytes);
    }
}

bool mr_allocations_start(void)
{
    static const enum mr_cupti_call_id ids[] = {MR_CU_MEM_ALLOC,
                                                MR_CU_MEM_ALLOC_PITCH,
                                                MR_CU_MEM_ALLOC_MANAGED,
                                                MR_CU_MEM_ALLOC_ASYNC,
                                                MR_CU_MEM_ALLOC_ASYNC_PTSZ,
                                                MR_CU_MEM_ALLOC_FROM_POOL,
                                                MR_CU_MEM_ALLOC_FROM_POOL_PTSZ,
                                                MR_CU_MEM_ALLOC_HOST,
                                                MR_CU_MEM_HOST_ALLOC,
                                                MR_CU_MEM_HOST_ALLOC_V2,
                                                MR_CU_MEM_HOST_REGISTER,
                                                MR_CU_MEM_MAP,
                                                MR_CU_MEM_FREE,
                                                MR_CU_MEM_FREE_ASYNC,
                                                MR_CU_MEM_FREE_ASYNC_PTSZ,
                                                MR_CU_MEM_FREE_HOST,
                                                MR_CU_MEM_HOST_UNREGISTER,
                                                MR_CU_MEM_UNMAP};
    return mr_hook_watch(ids, MR_COUNT(ids));
}
