/* For libraries that are opened on first use, with dlopen. */
#ifndef MR_KERNELS_SHARED_LIBRARY_H
#define MR_KERNELS_SHARED_LIBRARY_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* dlsym for a function: `function` is the address of the pointer. If false, dlerror says why. */
static inline bool mr_library_bind(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    memcpy(function, (const void *)&address, sizeof address);
    return address;
}

#endif
