/*
 * The row for the user's loop in the table of kernels. The main thread offers a new version of the
 * loop. The thread that launches kernels loads it between two jobs, so that no picture is drawn by
 * two versions.
 */
#ifndef MR_APP_EXPLORER_USER_LOOP_USER_KERNEL_H
#define MR_APP_EXPLORER_USER_LOOP_USER_KERNEL_H

#include "app/explorer/user_loop/user_version.h"

/* Main thread. Returns the row, which the first offer adds to the table; or NULL. */
const struct mr_variant *mr_user_kernel_offer(struct mr_user_version *version, const char *path,
                                              struct mr_error *error);

/* Main thread. Takes the row out of the table again. */
void mr_user_kernel_withdraw(void);

/* The launching thread. Loads the version on offer, if there is one, for this renderer's device. */
bool mr_user_kernel_take_up(struct mr_renderer *renderer, struct mr_error *error);

/* The launching thread, before it closes the device. */
void mr_user_kernel_unload(struct mr_device *device);

#endif
