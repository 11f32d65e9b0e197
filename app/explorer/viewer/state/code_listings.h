/* The machine code for the code panel and the dial: read in the background, and cached. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_CODE_LISTINGS_H
#define MR_APP_EXPLORER_VIEWER_STATE_CODE_LISTINGS_H

#include <stdatomic.h>

#include "app/explorer/user_loop/user_version.h"
#include "app/tools/analysis/built_in_kernel.h"
#include "render/support/background_task.h"

#define MR_KEPT_LISTINGS 64 /* enough for every point of the dial's chart */

/* Separates the name of the user's kernel from its version, as in "mine@3". */
#define MR_VERSION_MARK "@"

struct mr_kernel_name {
    char text[48];
};

struct mr_code_listing {
    struct mr_kernel_name name;
    bool has_facts;
    struct mr_built_in_facts facts;
    struct mr_hot_code code; /* it has no lines if there is a problem */
    struct mr_error problem;
};

/* Zeroed, it is empty. Main thread only. */
struct mr_code_listings {
    struct mr_code_listing kept[MR_KEPT_LISTINGS];
    size_t count;                 /* of all that have been read */
    struct mr_user_version *user; /* borrowed; what a name with MR_VERSION_MARK means */

    struct mr_background_task task;
    atomic_bool done;
    struct mr_code_listing next; /* this and the fields below are the task's while it is busy */
    struct mr_device device;
    struct mr_user_version *held;
    void (*wake)(void);
};

/* Waits for a listing that is being read. */
void mr_code_listings_destroy(struct mr_code_listings *listings);

/* NULL until this kernel's listing has been read. */
const struct mr_code_listing *mr_code_listings_find(const struct mr_code_listings *listings,
                                                    const char *name);

/*
 * Begins to read this kernel's listing, unless it is kept or another is being read. The reading
 * thread calls `wake` when it is done.
 */
void mr_code_listings_want(struct mr_code_listings *listings, struct mr_kernel_name name,
                           const struct mr_device *device, void (*wake)(void));

/* Keeps a listing whose reading has ended. True if there was one. */
bool mr_code_listings_collect(struct mr_code_listings *listings);

#endif
