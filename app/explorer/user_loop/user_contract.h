/*
 * Checks that a loop does what `iterate` must, and describes the first mistake. The loop is started
 * at every point of one long orbit, with many step counts, so every right answer is known.
 */
#ifndef MR_APP_EXPLORER_USER_LOOP_USER_CONTRACT_H
#define MR_APP_EXPLORER_USER_LOOP_USER_CONTRACT_H

#include "app/explorer/user_loop/user_version.h"

/* Reads the findings' `most_steps`, and sets `fault` and `rounding`. False if a launch fails. */
bool mr_user_contract_check(struct mr_device *device, const struct mr_variant *variant,
                            struct mr_user_findings *findings, struct mr_error *error);

#endif
