#include "app/tools/tune/hook/hook_state.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct mr_hook_state mr_hook;

bool mr_hook_map(int folder, const char *name, struct mr_records *contents)
{
    struct stat status = {0};
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    fstat(file, &status);
    void *data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (data != MAP_FAILED) {
        *contents = (struct mr_records){data, (size_t)status.st_size};
    }
    return data != MAP_FAILED;
}

static void open_files(void)
{
    const char *folder = getenv(MR_TUNE_FOLDER_VARIABLE);
    mr_hook.folder = folder ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    mr_hook.journal = openat(mr_hook.folder, MR_JOURNAL_FILE, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (mr_hook.journal >= 0 && mr_hook_map(mr_hook.folder, MR_REQUEST_FILE, &mr_hook.request)) {
        mr_hook.target = mr_record_next(mr_hook.request, NULL, MR_RECORD_TARGET);
    }
}

bool mr_hook_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_files);
    return mr_hook.request.data != NULL;
}

void mr_hook_append(struct mr_record record, const void *payload, size_t size)
{
    if (!mr_record_append(mr_hook.journal, record, payload, size)) {
        mr_hook_fail("cannot write a temporary file: %s", strerror(errno));
    }
}

bool mr_hook_fail(const char *format, ...)
{
    char message[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    mr_record_append_text(mr_hook.journal,
                          (struct mr_record){.kind = MR_RECORD_ERROR, .target = mr_hook.saving},
                          message);
    return false;
}
