/*
 * The trial that a child process gives a loop before the program may run it. It measures the loop's
 * cost, checks its results, makes the longest call that the loop will get, and draws small copies
 * of the pictures that are to come.
 */
#ifndef MR_APP_EXPLORER_USER_LOOP_USER_TRIAL_H
#define MR_APP_EXPLORER_USER_LOOP_USER_TRIAL_H

#include "app/explorer/user_loop/user_version.h"

/*
 * Fills the version's findings. A launch that does not return ends the process. This function adds
 * a row to the table of variants, so a process may call it only once.
 */
bool mr_user_trial_run(struct mr_user_version *version, struct mr_device *device,
                       struct mr_error *error);

#endif
