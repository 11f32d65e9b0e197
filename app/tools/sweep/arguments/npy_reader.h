/* Reads a NumPy array into a buffer. Nothing is converted but the byte order. */
#ifndef MR_APP_TOOLS_SWEEP_ARGUMENTS_NPY_READER_H
#define MR_APP_TOOLS_SWEEP_ARGUMENTS_NPY_READER_H

#include "app/tools/sweep/arguments/element_type.h"

/* Checks that the file holds whole elements of this type, and counts them. */
bool mr_npy_reader_count(const char *path, const struct mr_element_type *element, size_t *count,
                         struct mr_error *error);

bool mr_npy_reader_read(const char *path, const struct mr_element_type *element, size_t count,
                        void *memory, struct mr_error *error);

#endif
