/*
 * Watches the program's launches for those that `tune` asked for. While one is being saved, other
 * threads' launches of the targets wait.
 */
#ifndef MR_APP_TOOLS_TUNE_HOOK_LAUNCH_WATCH_H
#define MR_APP_TOOLS_TUNE_HOOK_LAUNCH_WATCH_H

#include "app/tools/tune/hook/call.h"

extern const struct mr_watcher mr_launch_watchers[];

#endif
