/* Finds the first error in the log of a user's loop, as NVRTC, nvcc, gcc and clang write it. */
#ifndef MR_APP_EXPLORER_USER_LOOP_FIRST_ERROR_H
#define MR_APP_EXPLORER_USER_LOOP_FIRST_ERROR_H

#include "kernels/error.h"

/* Sets `error` if the log has one. Returns its line number if it is in `path`, or else 0. */
unsigned mr_first_error_read(const char *log, const char *path, struct mr_error *error);

#endif
