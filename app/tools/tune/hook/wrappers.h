/* Puts the hook between the program and the functions that it watches. */
#ifndef MR_APP_TOOLS_TUNE_HOOK_WRAPPERS_H
#define MR_APP_TOOLS_TUNE_HOOK_WRAPPERS_H

#include <stdbool.h>

/* Whether this run watches the function. */
bool mr_wrappers_watch(const char *symbol);

/* The address to give the program for a function of the driver or of NVRTC. */
void *mr_wrappers_wrap(const char *symbol, void *function, bool per_thread);

#endif
