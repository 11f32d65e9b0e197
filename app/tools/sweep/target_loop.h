/* Chooses the kernel and the loops whose pragmas a sweep varies, and finds its macros and pointers.
 */
#ifndef MR_APP_TOOLS_SWEEP_TARGET_LOOP_H
#define MR_APP_TOOLS_SWEEP_TARGET_LOOP_H

#include "app/tools/sweep/sweep.h"

/* Goes by --kernel, --line and the file as written, and fails if those are ambiguous. */
bool mr_target_loop_choose(struct mr_sweep *sweep, struct mr_error *error);

/* Lists the loops of the chosen kernel, if there is one, on standard error. */
void mr_target_loop_list(const struct mr_sweep *sweep);

#endif
