/* Strict readers of numbers in text: no spaces, junk, hexadecimal, infinity or NaN. */
#ifndef MR_RENDER_SUPPORT_NUMBER_H
#define MR_RENDER_SUPPORT_NUMBER_H

#include <stdint.h>

#include "kernels/error.h"

#define MR_MAX_DIGITS 200000

/* Checks that the text is a decimal number. Counts its digits, less leading and trailing 0s. */
bool mr_number_check(const char *text, size_t *digits, struct mr_error *error);

bool mr_number_read(const char *text, double least, double most, double *value,
                    struct mr_error *error);

/* A whole number, which may be written as 1e6. */
bool mr_number_read_whole(const char *text, uint32_t least, uint32_t most, uint32_t *value,
                          struct mr_error *error);

#endif
