/* Cuts a scene into tiles, and tiles into ranges of iterations, so that every launch is short. */
#ifndef MR_RENDER_COMPUTE_PASS_H
#define MR_RENDER_COMPUTE_PASS_H

#include "render/compute/renderer.h"
#include "render/support/progress_monitor.h"

/* A pass computes one scene with one kernel, a launch (a "slice") at a time. A renderer can have
 * only one pass under way. To cancel a pass, stop stepping it. */
struct mr_pass {
    struct mr_renderer *renderer;
    const struct mr_variant *variant;
    struct mr_scene scene;
    struct mr_slice slice; /* the next launch */
    size_t busy_lanes;     /* in the next slice */
    bool whole;            /* known to fit in one launch */
    bool small_tiles;      /* set it if the rows are shown as they are finished */
    uint32_t furthest;     /* the iteration that the current tile has reached */
    double tile_share;     /* how much of the current tile is done, from 0 to 1 */
    uint32_t rows_done;    /* from the top; the pass never touches these again */
    uint32_t launches;
    double kernel_ms;
    double doubt_ms; /* how much of `kernel_ms` may be interruptions by other programs */
    double tile_ms;  /* spent on the tile under way */
};

/* `field` is device memory for the scene's pixels. */
void mr_pass_begin(struct mr_pass *pass, struct mr_renderer *renderer,
                   const struct mr_variant *variant, const struct mr_scene *scene,
                   struct mr_sample *field);
bool mr_pass_step(struct mr_pass *pass, struct mr_error *error);
bool mr_pass_is_done(const struct mr_pass *pass);
double mr_pass_progress(const struct mr_pass *pass);

/* For previews: lowers the limit to about the iteration that the current tile has reached. */
void mr_pass_cut_short(struct mr_pass *pass);

/* Steps to the end. */
bool mr_pass_finish(struct mr_pass *pass, const struct mr_monitor *monitor, struct mr_error *error);

#endif
