/*
 * Finds the automatic iteration limit of a view, for the window and the commands alike. A blank
 * picture does not show whether a higher limit would help, so a sparse grid of its pixels, called a
 * probe, is iterated further. The limit rises only if some of those pixels then escape.
 */
#ifndef MR_RENDER_COMPUTE_LIMIT_SEARCH_H
#define MR_RENDER_COMPUTE_LIMIT_SEARCH_H

#include "render/compute/renderer.h"

/* Borrows all that it points to. Any call may invalidate the scenes from mr_renderer_stage. */
struct mr_limit_search {
    struct mr_renderer *renderer;
    const struct mr_view *view; /* its own limit is not read */
    struct mr_size size;
    const struct mr_variant *variant; /* the kernel that draws the picture; NULL is auto */
    const struct mr_monitor *monitor;
    size_t most_bytes;   /* for the reference orbit and its table, with the device's copies */
    bool held_back;      /* set once `most_bytes` has kept a limit down */
    bool probed_in_vain; /* set once a probe has found nothing; no more probes are made */
};

/* An eighth of the machine's memory, and at most 2 GiB. */
size_t mr_limit_search_most_bytes(void);

/* Whether every orbit of up to `limit` points fits in mr_limit_search_most_bytes. */
bool mr_limit_search_surely_affords(uint32_t limit);

/* Lowers `limit` if the reference orbit for that limit would need more than `most_bytes`. */
bool mr_limit_search_afford(struct mr_limit_search *search, uint32_t *limit,
                            struct mr_error *error);

/* Raises, lowers or keeps `limit`, given the tally of `pixels` pixels computed at that limit. */
bool mr_limit_search_step(struct mr_limit_search *search, const struct mr_tally *tally,
                          size_t pixels, uint32_t *limit, struct mr_error *error);

/* Repeats mr_limit_search_step on a coarse picture of the view until `limit` stops rising. Every
 * device finds the same limit. */
bool mr_limit_search_raise(struct mr_limit_search *search, uint32_t *limit, struct mr_error *error);

/* Frees the renderer's orbit, on host and device, if it is far longer than `points`. */
void mr_limit_search_free_spare_orbit(struct mr_renderer *renderer, uint32_t points);

#endif
