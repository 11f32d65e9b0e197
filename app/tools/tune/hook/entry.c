/*
 * The hook: a library that the CUDA driver loads into the user's program, since
 * CUDA_INJECTION64_PATH names it. It links only libc, and `mandelroll` embeds a copy of it.
 */
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "app/tools/tune/hook/allocations.h"
#include "app/tools/tune/hook/kernel_times.h"
#include "app/tools/tune/hook/launch_watch.h"
#include "kernels/portable.h"
#include "kernels/shared_library.h"

#define BIND(name) mr_library_bind(library, #name, (void *)&mr_hook.cupti.name)

__attribute__((visibility("default"))) int InitializeInjection(void);

static pid_t hooked; /* the process that started CUDA; the exit handler ignores its forks */

static bool open_files(void)
{
    const char *folder = getenv(MR_TUNE_FOLDER_VARIABLE);
    mr_hook.folder = folder ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    mr_hook.journal = openat(mr_hook.folder, MR_JOURNAL_FILE, O_WRONLY | O_APPEND | O_CLOEXEC);
    int file = openat(mr_hook.folder, MR_REQUEST_FILE, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) {
        return false;
    }
    size_t size = (size_t)status.st_size;
    mr_hook.request = (struct mr_records){mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0), size};
    close(file);
    return mr_hook.journal >= 0 && mr_hook.request.data != MAP_FAILED;
}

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

static void on_callback(void *context, uint32_t domain, uint32_t id, const void *data)
{
    (void)context;
    if (domain == MR_CUPTI_RESOURCE_DOMAIN) {
        mr_kernel_times_keep_module(data);
    } else if (domain == MR_CUPTI_DRIVER_DOMAIN && !mr_launch_watch_call(id, data)) {
        mr_allocations_note_call(id, data);
    }
}

static void *end_when_stuck(void *unused)
{
    uint64_t ns = mr_record_next(mr_hook.request, NULL, MR_RECORD_PATIENCE)->nanoseconds;
    struct timespec left = {(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
    (void)unused;
    while (nanosleep(&left, &left) != 0) {
    }
    mr_record_append_text(mr_hook.journal, (struct mr_record){.kind = MR_RECORD_STUCK}, "");
    _exit(0);
}

static void on_exit_of_program(void)
{
    pthread_t watchdog;
    if (getpid() != hooked) {
        return;
    }
    if (pthread_create(&watchdog, NULL, end_when_stuck, NULL) == 0) {
        pthread_detach(watchdog);
    }
    if (!mr_hook.target) {
        mr_hook.cupti.cuptiActivityFlushAll(MR_CUPTI_FLUSH_FORCED);
    }
    mr_record_append_text(mr_hook.journal, (struct mr_record){.kind = MR_RECORD_END}, "");
}

/* Whatever fails here, the program runs as it would have. */
int InitializeInjection(void)
{
    char executable[PATH_MAX] = "";
    if (hooked || !open_files()) {
        return 1;
    }
    hooked = getpid();
    mr_hook.target = mr_record_next(mr_hook.request, NULL, MR_RECORD_TARGET);
    ssize_t length = readlink("/proc/self/exe", executable, sizeof executable);
    mr_record_append(mr_hook.journal, (struct mr_record){.kind = MR_RECORD_START}, executable,
                     length > 0 ? (size_t)length : 0);
    if (open_cupti() &&
        mr_hook_check(mr_hook.cupti.cuptiSubscribe(&mr_hook.subscriber, on_callback, NULL)) &&
        (mr_hook.target ? mr_allocations_start() && mr_launch_watch_start()
                        : mr_kernel_times_start())) {
        atexit(on_exit_of_program);
    }
    return 1;
}
