#include "app/tools/tune/hook/allocations.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

struct allocation {
    uint64_t address, bytes;
};

struct visitor {
    void (*visit)(void *context, uint64_t address, uint64_t bytes);
    void *context;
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

static int allocate(const struct mr_call *call)
{
    int result = mr_call_forward(call);
    if (result == CUDA_SUCCESS && mr_call_number(call, 1) > 0) {
        mr_allocations_add(*(const uint64_t *)call->words[0], mr_call_number(call, 1));
    }
    return result;
}

static int allocate_pitched(const struct mr_call *call)
{
    int result = mr_call_forward(call);
    if (result == CUDA_SUCCESS) {
        mr_allocations_add(*(const uint64_t *)call->words[0],
                           *(const size_t *)call->words[1] * mr_call_number(call, 3));
    }
    return result;
}

static int map(const struct mr_call *call)
{
    int result = mr_call_forward(call);
    if (result == CUDA_SUCCESS) {
        mr_allocations_add(mr_call_number(call, 0), mr_call_number(call, 1));
    }
    return result;
}

/* It is forgotten first, since another thread may get the address before the call returns. */
static int release(const struct mr_call *call)
{
    forget(mr_call_number(call, 0), 1);
    return mr_call_forward(call);
}

static int unmap(const struct mr_call *call)
{
    forget(mr_call_number(call, 0), mr_call_number(call, 1));
    return mr_call_forward(call);
}

const struct mr_watcher mr_allocation_watchers[] = {{"cuMemAlloc", allocate},
                                                    {"cuMemAllocManaged", allocate},
                                                    {"cuMemAllocAsync", allocate},
                                                    {"cuMemAllocFromPoolAsync", allocate},
                                                    {"cuMemAllocHost", allocate},
                                                    {"cuMemHostAlloc", allocate},
                                                    {"cuMemAllocPitch", allocate_pitched},
                                                    {"cuMemHostRegister", map},
                                                    {"cuMemMap", map},
                                                    {"cuMemFree", release},
                                                    {"cuMemFreeAsync", release},
                                                    {"cuMemFreeHost", release},
                                                    {"cuMemHostUnregister", release},
                                                    {"cuMemUnmap", unmap},
                                                    {0}};
