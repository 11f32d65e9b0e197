/*
 * Reference-counted fields in device memory. The worker owns their pool and computes them; the main
 * thread holds those that it shows.
 */
#ifndef MR_APP_EXPLORER_VIEWER_WORKER_SHARED_FIELD_H
#define MR_APP_EXPLORER_VIEWER_WORKER_SHARED_FIELD_H

#include <stdatomic.h>

#include "render/compute/renderer.h"

struct mr_shared_field {
    atomic_int holders;
    struct mr_buffer field;
    struct mr_view view;
    struct mr_size size;
    uint64_t scene_id;
    const struct mr_variant *variant;
    bool stands_in;  /* fp32 drew it in place of double, while the view moved */
    double asked_ms; /* when the window asked for it */
};

/* Any thread may call these; both accept NULL. */
struct mr_shared_field *mr_shared_field_hold(struct mr_shared_field *shared);
void mr_shared_field_release(struct mr_shared_field *shared);

/* Three layers on screen, three in the mailbox, two for live_check.h, and two being computed. */
#define MR_MOST_SHARED_FIELDS 10

/* Only the worker uses the pool. It must outlive all holders. */
struct mr_shared_field_pool {
    struct mr_shared_field fields[MR_MOST_SHARED_FIELDS];
};

void mr_shared_field_pool_init(struct mr_shared_field_pool *pool);
void mr_shared_field_pool_destroy(struct mr_shared_field_pool *pool, struct mr_device *device);

/* A field with one holder and room for `size`, or NULL. */
struct mr_shared_field *mr_shared_field_pool_take(struct mr_shared_field_pool *pool,
                                                  struct mr_device *device, struct mr_size size,
                                                  struct mr_error *error);

#endif
