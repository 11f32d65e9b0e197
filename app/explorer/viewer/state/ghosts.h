/* Ghosts are a dropped screenshot's times, drawn beside the present ones. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_GHOSTS_H
#define MR_APP_EXPLORER_VIEWER_STATE_GHOSTS_H

#include "kernels/mandelbrot/variants.h"
#include "render/place/view.h"

struct mr_ghosts {
    bool has_times;
    double median_ms[MR_MAX_VARIANTS]; /* 0 for a kernel that the screenshot has no time for */
    char card[96];
    char date[24];       /* "2026-03-14 15:09"; empty if the screenshot has none */
    struct mr_view view; /* where the times were taken */
    struct mr_size size; /* of the picture that was timed */
};

/* Takes the times in a screenshot's file. Any other file, or NULL, changes nothing. */
void mr_ghosts_read(struct mr_ghosts *ghosts, const char *path);

/* Whether there are times for this place. The limit may differ. */
bool mr_ghosts_belong_to(const struct mr_ghosts *ghosts, const struct mr_view *view);

struct mr_ghosts_caption {
    char source[128];    /* "NVIDIA H200, 2026-03-14 15:09" */
    char other_work[96]; /* "timed at 1280×720, not 800×600"; empty if size and limit are equal */
};

/* `view` and `size` are those of the present times. */
struct mr_ghosts_caption mr_ghosts_caption(const struct mr_ghosts *ghosts,
                                           const struct mr_view *view, struct mr_size size);

#endif
