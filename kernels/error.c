#include "kernels/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void mr_error_set(struct mr_error *error, const char *format, ...)
{
    struct mr_error result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.message, sizeof result.message, format, arguments);
    va_end(arguments);
    for (char *c = result.message; *c; c++) {
        if ((unsigned char)*c < ' ') {
            *c = '?';
        }
    }
    *error = result;
}

void *mr_allocate(size_t count, size_t size, struct mr_error *error)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        mr_error_set(error, "out of memory (%.0f MB more was needed)",
                     (double)count * (double)size / 1e6);
    }
    return memory;
}
