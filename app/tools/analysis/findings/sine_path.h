/* The slow path of sin, cos and tan, which has an array and FP64 work that no user wrote. */
#ifndef MR_APP_TOOLS_ANALYSIS_FINDINGS_SINE_PATH_H
#define MR_APP_TOOLS_ANALYSIS_FINDINGS_SINE_PATH_H

#include "app/tools/analysis/findings/ptx_function.h"

/* Whether it is the function that holds the slow path for doubles. That for floats is inlined. */
bool mr_sine_path_is_function(const char *name);

/* Adds the statements of the function's inlined slow paths to a set. */
void mr_sine_path_find(const struct mr_ptx_function *function, GHashTable *statements);

#endif
