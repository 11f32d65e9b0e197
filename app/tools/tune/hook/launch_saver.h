/*
 * Saves one launch: its parameters, and every allocation and variable as it is before and after.
 * Both calls come from the launching thread. A failure goes into the journal.
 */
#ifndef MR_APP_TOOLS_TUNE_HOOK_LAUNCH_SAVER_H
#define MR_APP_TOOLS_TUNE_HOOK_LAUNCH_SAVER_H

#include "app/tools/tune/hook/driver.h"

struct mr_launch_saver {
    struct mr_record launch;
    struct mr_saver_region {
        struct mr_record record;
        const char *symbol; /* empty for an allocation */
    } * regions;
    size_t count, room;
    bool lacks_memory;
    int file;
    uint64_t file_bytes;
    char *chunks; /* two buffers for copying and comparing */
};

/* False on failure, or if another process has saved this target already. Then do not call finish.
 */
bool mr_launch_saver_begin(struct mr_launch_saver *saver, const struct mr_record *target,
                           const struct mr_hooked_launch *launch);

void mr_launch_saver_finish(struct mr_launch_saver *saver, CUresult launched);

#endif
