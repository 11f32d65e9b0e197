/* The commented loop that key 9 writes for a user who has none yet. */
#ifndef MR_APP_EXPLORER_USER_LOOP_STARTER_H
#define MR_APP_EXPLORER_USER_LOOP_STARTER_H

#include "kernels/error.h"

/*
 * Writes mine.cu in the folder, or for NULL in the current one. Gives its absolute path, for the
 * caller to free; or NULL. If that name is taken by a file with other text, it tries mine2.cu, and
 * so on.
 */
char *mr_starter_write(const char *folder, struct mr_error *error);

#endif
