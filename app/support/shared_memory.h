/* Memory that this process shares with its children. Pages that are never touched cost nothing. */
#ifndef MR_APP_SUPPORT_SHARED_MEMORY_H
#define MR_APP_SUPPORT_SHARED_MEMORY_H

#include <sys/mman.h>

#include "kernels/error.h"

/*
 * Zeroed memory, to be freed with munmap; or NULL. A forked child inherits it. A child that is
 * started afresh (a role, in process.h) maps `*descriptor`, which the caller closes. `descriptor`
 * may be NULL.
 */
void *mr_shared_memory_create(size_t size, int *descriptor, struct mr_error *error);

/* Maps a descriptor from mr_shared_memory_create. NULL on failure, or if it has another size. */
void *mr_shared_memory_map(int descriptor, size_t size);

#endif
