/* The child process that compiles and tries one version of the user's loop. */
#ifndef MR_APP_EXPLORER_USER_LOOP_USER_CHILD_H
#define MR_APP_EXPLORER_USER_LOOP_USER_CHILD_H

#include "app/support/process.h"

/* Its standard input is the shared memory that holds a struct mr_user_version. */
extern const struct mr_process_role mr_user_child_role;

#endif
