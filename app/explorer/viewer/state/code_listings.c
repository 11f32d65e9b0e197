#include "app/explorer/viewer/state/code_listings.h"

#include <string.h>

#include "app/explorer/user_loop/user_listing.h"

static void keep_next(struct mr_code_listings *listings)
{
    mr_background_task_await(&listings->task, &listings->next.problem);
    mr_user_version_release(listings->held);
    struct mr_code_listing *oldest = &listings->kept[listings->count++ % MR_KEPT_LISTINGS];
    mr_hot_code_destroy(&oldest->code);
    *oldest = listings->next;
}

bool mr_code_listings_collect(struct mr_code_listings *listings)
{
    if (!listings->task.busy || !listings->done) {
        return false;
    }
    keep_next(listings);
    return true;
}

void mr_code_listings_destroy(struct mr_code_listings *listings)
{
    if (listings->task.busy) {
        keep_next(listings);
    }
    for (size_t i = 0; i < MR_KEPT_LISTINGS; i++) {
        mr_hot_code_destroy(&listings->kept[i].code);
    }
}

const struct mr_code_listing *mr_code_listings_find(const struct mr_code_listings *listings,
                                                    const char *name)
{
    for (size_t i = 0; i < MR_KEPT_LISTINGS; i++) {
        if (strcmp(listings->kept[i].name.text, name) == 0) {
            return &listings->kept[i];
        }
    }
    return NULL;
}

static bool read_next(void *argument, struct mr_error *error)
{
    struct mr_code_listings *listings = argument;
    struct mr_code_listing *next = &listings->next;
    const char *name = next->name.text;
    bool ok = listings->held
                  ? mr_user_listing_read(listings->held, &next->facts, &next->code, error)
                  : mr_built_in_kernel_facts(&next->facts, name, &listings->device, error) &&
                        mr_built_in_kernel_hot_code(&next->code, name, &listings->device, error);
    next->has_facts = next->facts.arch[0];
    next->code.count = ok ? next->code.count : 0;
    listings->done = true;
    listings->wake();
    return ok;
}

void mr_code_listings_want(struct mr_code_listings *listings, struct mr_kernel_name name,
                           const struct mr_device *device, void (*wake)(void))
{
    if (listings->task.busy || mr_code_listings_find(listings, name.text)) {
        return;
    }
    listings->next = (struct mr_code_listing){.name = name};
    listings->device = *device; /* copied, as the handle may be closed meanwhile */
    listings->held =
        mr_user_version_hold(strstr(name.text, MR_VERSION_MARK) ? listings->user : NULL);
    listings->wake = wake;
    listings->done = false;
    if (!mr_background_task_start(&listings->task, read_next, listings, &listings->next.problem)) {
        keep_next(listings);
    }
}
