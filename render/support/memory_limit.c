#include "render/support/memory_limit.h"

#include <glib.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "kernels/portable.h"

size_t mr_memory_bytes(void)
{
    static const char *const limits[] = {"/sys/fs/cgroup/memory.max",
                                         "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < MR_COUNT(limits); i++) {
        g_autofree char *text = NULL;
        size_t limit =
            g_file_get_contents(limits[i], &text, NULL, NULL) ? strtoull(text, NULL, 10) : 0;
        bytes = limit > 0 ? MR_MIN(bytes, limit) : bytes; /* "max" reads as 0 */
    }
    struct rlimit space;
    return getrlimit(RLIMIT_AS, &space) == 0 ? MR_MIN(bytes, (size_t)space.rlim_cur) : bytes;
}
