/* Notes the parameters of a launch that point into one allocation, since `__restrict__` forbids
 * that. */
#ifndef MR_APP_TOOLS_TUNE_HOOK_OVERLAPS_H
#define MR_APP_TOOLS_TUNE_HOOK_OVERLAPS_H

#include "app/tools/tune/hook/driver.h"

/* Journals each overlap once. Only one thread at a time may call it. */
void mr_overlaps_note(const struct mr_record *target, const struct mr_hooked_launch *launch);

#endif
