/*
 * Watches the program's launches for the launch that `tune` asked for. While it is being saved,
 * launches from other threads wait.
 */
#ifndef MR_APP_TOOLS_TUNE_HOOK_LAUNCH_WATCH_H
#define MR_APP_TOOLS_TUNE_HOOK_LAUNCH_WATCH_H

#include "app/tools/tune/hook/hook_state.h"

bool mr_launch_watch_start(void);

/* False if the call is not a launch. */
bool mr_launch_watch_call(uint32_t id, const struct mr_cupti_call *call);

#endif
