#ifndef MR_RENDER_MEMORY_H
#define MR_RENDER_MEMORY_H

#include <stddef.h>

/* The machine's memory, or this process's control group's if that is less. */
size_t mr_memory_bytes(void);

#endif
