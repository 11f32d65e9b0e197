/*
 * A program that repeats a launch often only writes again what its output holds already. A variant
 * that wrote nothing would then pass as right. So the replay starts with such an output cleared.
 */
#ifndef MR_APP_TOOLS_TUNE_CLEARED_OUTPUTS_H
#define MR_APP_TOOLS_TUNE_CLEARED_OUTPUTS_H

#include "app/tools/sweep/sweep.h"
#include "app/tools/tune/saved_launch.h"

/*
 * Tries the original kernel with the memory of each pointer set to zeros, if the launch left it
 * unchanged. It stays cleared if the kernel writes the program's values back, and takes about
 * `program_ms` as it did in the program. This is done only if the launch changed no memory at all,
 * or if the sweep races a rewrite.
 */
void mr_cleared_outputs_find(struct mr_saved_launch *saved, const struct mr_sweep *sweep,
                             double program_ms, const struct mr_monitor *monitor);

#endif
