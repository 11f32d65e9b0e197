#include "app/support/shared_memory.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void *map(int descriptor, size_t size, int flags)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | flags, descriptor, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

void *mr_shared_memory_create(size_t size, int *descriptor, struct mr_error *error)
{
    void *memory = NULL;
    if (descriptor) {
        *descriptor = memfd_create("shared", MFD_CLOEXEC);
        memory = *descriptor >= 0 && ftruncate(*descriptor, (off_t)size) == 0
                     ? map(*descriptor, size, 0)
                     : NULL;
    } else {
        memory = map(-1, size, MAP_ANONYMOUS);
    }
    if (!memory) {
        mr_error_set(error, "cannot share memory with a child process: %s", strerror(errno));
    }
    return memory;
}

void *mr_shared_memory_map(int descriptor, size_t size)
{
    return lseek(descriptor, 0, SEEK_END) == (off_t)size ? map(descriptor, size, 0) : NULL;
}
