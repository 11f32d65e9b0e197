/* The hook's survey: the time of every launch, by the card's own clock, and the cubins in use. */
#ifndef MR_APP_TOOLS_TUNE_HOOK_KERNEL_TIMES_H
#define MR_APP_TOOLS_TUNE_HOOK_KERNEL_TIMES_H

#include "app/tools/tune/hook/hook_state.h"

bool mr_kernel_times_start(void);
void mr_kernel_times_flush(void);

#endif
