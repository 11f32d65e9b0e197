/* How a fallible function says what went wrong: one line that names the cause. */
#ifndef MR_KERNELS_ERROR_H
#define MR_KERNELS_ERROR_H

#include <stdbool.h>
#include <stddef.h>

struct mr_error {
    char message[512];
};

/* The arguments may include the error's own message. Control characters become '?'. */
void mr_error_set(struct mr_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Sets the message and evaluates to false, for `return MR_FAIL(error, ...)`. */
#define MR_FAIL(error, ...) (mr_error_set(error, __VA_ARGS__), false)

/* Zeroed host memory, or NULL with the error set. */
void *mr_allocate(size_t count, size_t size, struct mr_error *error);

#endif
