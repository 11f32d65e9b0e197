/* A launch that was saved from a program, which a sweep uses in place of --arg. Plain data. */
#ifndef MR_APP_TOOLS_SWEEP_REPLAY_H
#define MR_APP_TOOLS_SWEEP_REPLAY_H

#include "app/tools/sweep/arguments/element_type.h"

/* An allocation, or a variable of the kernel's module. */
struct mr_replay_region {
    char label[96];       /* for messages */
    const char *variable; /* its name in the source; NULL for an allocation */
    uint64_t address;     /* an allocation is replayed at the address that it had in the program */
    size_t bytes;
    const void *before, *after;            /* its bytes; one pointer if the launch changed none */
    const struct mr_element_type *element; /* whose size divides `bytes` */
    char *cleared; /* `before`, if that is a copy of `after` with an output set to zeros; or NULL */
};

struct mr_launch_replay {
    struct mr_replay_region *regions; /* in the order of their addresses */
    size_t region_count;
    void **parameters; /* the address of each parameter's bytes */
    const uint32_t *parameter_bytes;
    size_t parameter_count;
};

#endif
