/*
 * Before a loop reaches a card, it goes through the same trial on the CPU, in a process of its own.
 * A fault costs nothing there, while one on a card can hang the driver's OpenGL. A loop that does
 * not compile for the CPU is not rehearsed.
 */
#ifndef MR_APP_EXPLORER_USER_LOOP_CPU_REHEARSAL_H
#define MR_APP_EXPLORER_USER_LOOP_CPU_REHEARSAL_H

#include <sys/types.h>

#include "app/explorer/user_loop/user_version.h"

/* Zeroed, there is none. */
struct mr_cpu_rehearsal {
    pid_t pid;
    struct mr_user_version *copy; /* shared with that process */
};

/* While this process has one thread. `compile` builds a version for the device that it names. */
bool mr_cpu_rehearsal_start(struct mr_cpu_rehearsal *rehearsal,
                            const struct mr_user_version *version,
                            void (*compile)(struct mr_user_version *), struct mr_error *error);

/*
 * Waits for it, unless the version has not compiled. False, with the version's problem set, if the
 * loop did what would fault on a card too.
 */
bool mr_cpu_rehearsal_finish(struct mr_cpu_rehearsal *rehearsal, struct mr_user_version *version);

#endif
