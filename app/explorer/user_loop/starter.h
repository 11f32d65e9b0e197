/* The commented loop that key 9 writes for a user who has none yet. */
#ifndef MR_APP_EXPLORER_USER_LOOP_STARTER_H
#define MR_APP_EXPLORER_USER_LOOP_STARTER_H

#include <limits.h>

#include "kernels/error.h"

/*
 * Writes mine.cu in the folder, which may be NULL, and gives its absolute path. A file of that name
 * with other text is neither replaced nor used: the next is mine2.cu.
 */
bool mr_starter_write(const char *folder, char path[PATH_MAX], struct mr_error *error);

#endif
