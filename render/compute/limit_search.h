/*
 * Finds the automatic limit of a view, for the window and the commands alike. A blank picture says
 * nothing about higher limits, so a sparse grid of its pixels, a probe, is iterated further: the
 * limit rises only to where some of them have been seen to escape.
 */
#ifndef MR_RENDER_COMPUTE_LIMIT_SEARCH_H
#define MR_RENDER_COMPUTE_LIMIT_SEARCH_H

#include "render/compute/renderer.h"

/* Borrows all that it points to. Each call may void the scenes that the renderer has staged. */
struct mr_limit_search {
    struct mr_renderer *renderer;
    const struct mr_view *view; /* its own limit is not read */
    struct mr_size size;
    const struct mr_variant *variant; /* that draws the picture; NULL is auto */
    const struct mr_monitor *monitor;
    size_t most_bytes;   /* for the reference orbit and its table, with the device's copies */
    bool held_back;      /* set once `most_bytes` has kept a limit down */
    bool probed_in_vain; /* set once a probe of this view has found nothing; no other follows */
};

/* An eighth of the machine's memory, and at most 2 GiB. */
size_t mr_limit_search_most_bytes(void);

/* Whether any orbit under this limit fits in that memory. */
bool mr_limit_search_surely_affords(uint32_t limit);

/* Lowers `limit`, if the variant's orbit would outgrow `most_bytes` under it. */
bool mr_limit_search_afford(struct mr_limit_search *search, uint32_t *limit,
                            struct mr_error *error);

/* One step up or down, or none, from the tally of `pixels` of the picture at `limit`. */
bool mr_limit_search_step(struct mr_limit_search *search, const struct mr_tally *tally,
                          size_t pixels, uint32_t *limit, struct mr_error *error);

/* Raises `limit` by such steps, on a coarse picture, until it rests. Any device gives the same. */
bool mr_limit_search_raise(struct mr_limit_search *search, uint32_t *limit, struct mr_error *error);

/* Frees the renderer's orbit, on host and device, if it is far longer than `points`. */
void mr_limit_search_free_spare_orbit(struct mr_renderer *renderer, uint32_t points);

#endif
