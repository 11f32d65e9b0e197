#include "app/explorer/viewer/worker/shared_field.h"

struct mr_shared_field *mr_shared_field_hold(struct mr_shared_field *shared)
{
    if (shared) {
        shared->holders++;
    }
    return shared;
}

void mr_shared_field_release(struct mr_shared_field *shared)
{
    if (shared) {
        shared->holders--;
    }
}

void mr_shared_field_pool_init(struct mr_shared_field_pool *pool)
{
    *pool = (struct mr_shared_field_pool){0};
    for (size_t i = 0; i < MR_MOST_SHARED_FIELDS; i++) {
        mr_view_init(&pool->fields[i].view);
    }
}

void mr_shared_field_pool_destroy(struct mr_shared_field_pool *pool, struct mr_device *device)
{
    for (size_t i = 0; i < MR_MOST_SHARED_FIELDS; i++) {
        mr_buffer_destroy(&pool->fields[i].field, device);
        mr_view_destroy(&pool->fields[i].view);
    }
}

/* Prefers the smallest buffer that fits. If none fits, prefers the largest, which then grows. */
static bool is_better(size_t bytes, size_t best, size_t wanted)
{
    return bytes >= wanted ? best < wanted || bytes < best : bytes > best;
}

struct mr_shared_field *mr_shared_field_pool_take(struct mr_shared_field_pool *pool,
                                                  struct mr_device *device, struct mr_size size,
                                                  struct mr_error *error)
{
    size_t bytes = mr_size_pixels(size) * sizeof(struct mr_sample);
    struct mr_shared_field *best = NULL;
    for (size_t i = 0; i < MR_MOST_SHARED_FIELDS; i++) {
        struct mr_shared_field *shared = &pool->fields[i];
        if (shared->holders == 0 &&
            (!best || is_better(shared->field.bytes, best->field.bytes, bytes))) {
            best = shared;
        }
    }
    if (!best) {
        mr_error_set(error, "all %d fields are in use", MR_MOST_SHARED_FIELDS);
        return NULL;
    }
    if (!mr_buffer_reserve(&best->field, device, bytes, error)) {
        return NULL;
    }
    best->size = size;
    return mr_shared_field_hold(best);
}
