/* The machine code of a user's loop, for the window's code panel. Any thread may call it. */
#ifndef MR_APP_EXPLORER_USER_LOOP_USER_LISTING_H
#define MR_APP_EXPLORER_USER_LOOP_USER_LISTING_H

#include "app/explorer/user_loop/user_version.h"
#include "app/tools/analysis/built_in_kernel.h"

/*
 * Reads the code that the card runs. A version that was built for the CPU is compiled again, for
 * CUDA. `facts` is valid if its `arch` is set, even after a failure. It takes a second or more.
 * Destroy `code` either way.
 */
bool mr_user_listing_read(const struct mr_user_version *version, struct mr_built_in_facts *facts,
                          struct mr_hot_code *code, struct mr_error *error);

#endif
