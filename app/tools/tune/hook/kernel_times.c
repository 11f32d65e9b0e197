#include "app/tools/tune/hook/kernel_times.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/tools/tune/hook/cupti_abi.h"
#include "kernels/portable.h"
#include "kernels/shared_library.h"

#define BIND(name) mr_library_bind(library, #name, (void *)&cupti.name)
#define BUFFER_BYTES ((size_t)4 << 20)

/* With CUDA_MODULE_LOADING=EAGER, libraries load gigabytes of code that never runs. */
#define MOST_MODULE_BYTES ((size_t)1 << 30)

static struct mr_cupti cupti;

/* Prefers a CUPTI that the program has loaded, since two copies would conflict. */
static void *find_cupti(void)
{
    static const char *const names[] = {"libcupti.so.13", "libcupti.so.12"};
    void *library = NULL;
    for (size_t i = 0; !library && i < MR_COUNT(names); i++) {
        library = dlopen(names[i], RTLD_NOW | RTLD_NOLOAD);
    }
    MR_EACH_RECORD (path, mr_hook.request, MR_RECORD_CUPTI) {
        library = library ? library : dlopen(mr_record_payload(path), RTLD_NOW);
    }
    return library;
}

static bool open_cupti(void)
{
    void *library = find_cupti();
    if (!library) {
        return mr_hook_fail("CUPTI was not found: install the toolkit's (cuda-cupti, or Debian's "
                            "libcupti-dev), or add the folder of libcupti.so.13 or .12 to "
                            "LD_LIBRARY_PATH");
    }
    return (BIND(cuptiGetResultString) && BIND(cuptiSubscribe) && BIND(cuptiEnableCallback) &&
            BIND(cuptiActivityRegisterCallbacks) && BIND(cuptiActivityEnable) &&
            BIND(cuptiActivityGetNextRecord) && BIND(cuptiActivityFlushAll)) ||
           mr_hook_fail("cannot use CUPTI: %s", dlerror());
}

static bool check(int result)
{
    const char *text = "unknown";
    if (result == 0) {
        return true;
    }
    if (result == MR_CUPTI_HAS_SUBSCRIBER) {
        return mr_hook_fail("a profiler is attached to the program already, and CUPTI allows only "
                            "one: run it without");
    }
    cupti.cuptiGetResultString(result, &text);
    return mr_hook_fail("CUPTI cannot watch the program: error %d, %s", result, text);
}

/* CUPTI does not allow calls of the driver from here. */
static void keep_module(void *context, uint32_t domain, uint32_t id, const void *data)
{
    static _Atomic size_t kept;
    const struct mr_cupti_resource *resource = data;
    const struct mr_cupti_module *module =
        domain == MR_CUPTI_RESOURCE_DOMAIN ? resource->module : NULL;
    (void)context, (void)id;
    if (module && module->cubin && atomic_fetch_add(&kept, module->size) < MOST_MODULE_BYTES) {
        mr_hook_append((struct mr_record){.kind = MR_RECORD_MODULE}, module->cubin, module->size);
    }
}

static struct mr_record record_of(const struct mr_cupti_kernel *kernel)
{
    return (struct mr_record){
        .kind = MR_RECORD_LAUNCHES,
        .device = (int)kernel->device,
        .in_graph = kernel->graph_node != 0,
        .shape = {.grid = {kernel->grid[0], kernel->grid[1], kernel->grid[2]},
                  .block = {kernel->block[0], kernel->block[1], kernel->block[2]},
                  .shared_bytes = kernel->shared_bytes}};
}

static int compare(const void *left, const void *right)
{
    const struct mr_cupti_kernel *a = left;
    const struct mr_cupti_kernel *b = right;
    struct mr_record first = record_of(a);
    struct mr_record second = record_of(b);
    int order = strcmp(a->symbol, b->symbol);
    order = order ? order : mr_record_compare_shapes(&first.shape, &second.shape);
    return order ? order : 2 * (first.device - second.device) + first.in_graph - second.in_graph;
}

static void give_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
    *buffer = malloc(BUFFER_BYTES);
    *size = *buffer ? BUFFER_BYTES : 0;
    *most_records = 0;
}

/* Launches of one kernel and shape become one record, since a program may make millions. */
static void append_launches(const struct mr_cupti_kernel *kernels, size_t count)
{
    struct mr_record record = record_of(kernels);
    size_t length = strlen(kernels->symbol);
    size_t first = length / sizeof(struct mr_launch_time) + 1;
    struct mr_launch_time *payload = calloc(first + count, sizeof *payload);
    if (!payload) {
        mr_hook_fail("out of memory");
        return;
    }
    memcpy(payload, kernels->symbol, length);
    for (size_t i = 0; i < count; i++) {
        bool has_ended = kernels[i].start_ns > 0 && kernels[i].end_ns > kernels[i].start_ns;
        uint64_t nanoseconds = has_ended ? kernels[i].end_ns - kernels[i].start_ns : 0;
        record.nanoseconds += nanoseconds;
        payload[first + i] =
            (struct mr_launch_time){kernels[i].correlation, (float)nanoseconds / 1e6F};
    }
    record.count = count;
    record.process = getpid();
    mr_hook_append(record, payload, (first + count) * sizeof *payload);
    free(payload);
}

static void take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                        size_t used)
{
    (void)context, (void)stream, (void)size;
    struct mr_cupti_kernel *kernels = malloc(used + sizeof *kernels);
    size_t count = 0;
    for (struct mr_cupti_kernel *kernel = NULL;
         kernels && used > 0 && cupti.cuptiActivityGetNextRecord(buffer, used, &kernel) == 0;) {
        if (kernel->kind == MR_CUPTI_CONCURRENT_KERNEL && kernel->symbol) {
            kernels[count++] = *kernel;
        }
    }
    if (count > 0) {
        qsort(kernels, count, sizeof *kernels, compare);
    }
    for (size_t first = 0, i = 0; first < count; first = i) {
        while (i < count && compare(&kernels[first], &kernels[i]) == 0) {
            i++;
        }
        append_launches(&kernels[first], i - first);
    }
    free(kernels);
    free(buffer);
}

bool mr_kernel_times_start(void)
{
    void *subscriber = NULL;
    return open_cupti() && check(cupti.cuptiSubscribe(&subscriber, keep_module, NULL)) &&
           check(cupti.cuptiEnableCallback(1, subscriber, MR_CUPTI_RESOURCE_DOMAIN,
                                           MR_CUPTI_MODULE_LOADED)) &&
           check(cupti.cuptiActivityRegisterCallbacks(give_buffer, take_buffer)) &&
           check(cupti.cuptiActivityEnable(MR_CUPTI_CONCURRENT_KERNEL));
}

void mr_kernel_times_flush(void)
{
    cupti.cuptiActivityFlushAll(MR_CUPTI_FLUSH_FORCED);
}
