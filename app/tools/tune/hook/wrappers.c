#include "app/tools/tune/hook/wrappers.h"

#include <pthread.h>

#include "app/tools/tune/hook/allocations.h"
#include "app/tools/tune/hook/compile_watch.h"
#include "app/tools/tune/hook/launch_watch.h"
#include "kernels/portable.h"

#define EIGHT(EACH, high)                                                                          \
    EACH(high##0)                                                                                  \
    EACH(high##1)                                                                                  \
    EACH(high##2) EACH(high##3) EACH(high##4) EACH(high##5) EACH(high##6) EACH(high##7)
#define EACH_NUMBER(EACH) /* 0 to 63, in octal */                                                  \
    EIGHT(EACH, 00)                                                                                \
    EIGHT(EACH, 01)                                                                                \
    EIGHT(EACH, 02) EIGHT(EACH, 03) EIGHT(EACH, 04) EIGHT(EACH, 05) EIGHT(EACH, 06) EIGHT(EACH, 07)

/* One for each wrapper. A function may have several forms, and a program several NVRTCs. */
static struct binding {
    const struct mr_watcher *watcher;
    void *function;
    bool per_thread;
} bindings[64];

#define DEFINE(n)                                                                                  \
    static int wrapper_##n(MR_CALL_PARAMETERS)                                                     \
    {                                                                                              \
        return bindings[n].watcher->watch(&(struct mr_call){                                       \
            bindings[n].function, bindings[n].per_thread, {a, b, c, d, e, f, g, h, i, j, k}});     \
    }
EACH_NUMBER(DEFINE)

#define LIST(n) {.call = wrapper_##n},
static const union mr_function wrappers[] = {EACH_NUMBER(LIST)};

/* CUDA's runtime asks the driver for each of its functions, including this one. */
static int get_proc_address(const struct mr_call *call)
{
    int result = mr_call_forward(call);
    void **function = call->words[1];
    if (result == CUDA_SUCCESS && *function) {
        *function = mr_wrappers_wrap(call->words[0], *function,
                                     mr_call_number(call, 3) &
                                         CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    }
    return result;
}

static const struct mr_watcher *find_watcher(const char *symbol)
{
    static const struct mr_watcher own[] = {{"cuGetProcAddress", get_proc_address}, {0}};
    static const struct mr_watcher *const of_survey[] = {mr_compile_watchers, NULL};
    static const struct mr_watcher *const of_capture[] = {own, mr_allocation_watchers,
                                                          mr_launch_watchers, NULL};
    if ((strncmp(symbol, "cu", 2) != 0 && strncmp(symbol, "nvrtc", 5) != 0) || !mr_hook_open()) {
        return NULL;
    }
    size_t length = strcspn(symbol, "_");
    for (const struct mr_watcher *const *list = mr_hook.target ? of_capture : of_survey; *list;
         list++) {
        for (const struct mr_watcher *watcher = *list; watcher->name; watcher++) {
            if (strncmp(watcher->name, symbol, length) == 0 && !watcher->name[length]) {
                return watcher;
            }
        }
    }
    return NULL;
}

bool mr_wrappers_watch(const char *symbol)
{
    return find_watcher(symbol) != NULL;
}

void *mr_wrappers_wrap(const char *symbol, void *function, bool per_thread)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    const struct mr_watcher *watcher = find_watcher(symbol);
    if (!watcher) {
        return function;
    }
    size_t n = 0;
    pthread_mutex_lock(&mutex);
    while (n < MR_COUNT(bindings) && bindings[n].function && bindings[n].function != function &&
           wrappers[n].address != function) {
        n++;
    }
    if (n < MR_COUNT(bindings) && !bindings[n].function) {
        bindings[n] = (struct binding){watcher, function, per_thread || strstr(symbol, "_ptsz")};
    }
    pthread_mutex_unlock(&mutex);
    if (n == MR_COUNT(bindings)) {
        mr_hook_fail("the program uses too many forms of CUDA's functions to be watched");
        return function;
    }
    return wrappers[n].address;
}
