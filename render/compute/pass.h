/* Cuts a scene into tiles, and tiles into ranges of iterations, so that every launch is short. */
#ifndef MR_RENDER_COMPUTE_PASS_H
#define MR_RENDER_COMPUTE_PASS_H

#include "render/compute/renderer.h"
#include "render/support/progress_monitor.h"

/* One kernel's way through a scene. A renderer has one under way at a time; drop it to cancel. */
struct mr_pass {
    struct mr_renderer *renderer;
    const struct mr_variant *variant;
    struct mr_scene scene;
    struct mr_slice slice; /* the next one */
    size_t busy_lanes;     /* in the next slice */
    bool whole;            /* known to fit in one launch */
    uint32_t furthest;     /* the iterations of the tile under way */
    double tile_share;     /* of it that is done */
    uint32_t rows_done;    /* from the top; the pass never touches these again */
    uint32_t launches;
    double kernel_ms;
    double doubt_ms; /* by how much interruptions may have lengthened that */
    double tile_ms;  /* spent on the tile under way */
};

/* `field` is device memory for the scene's pixels. */
void mr_pass_begin(struct mr_pass *pass, struct mr_renderer *renderer,
                   const struct mr_variant *variant, const struct mr_scene *scene,
                   struct mr_sample *field);
bool mr_pass_step(struct mr_pass *pass, struct mr_error *error);
bool mr_pass_is_done(const struct mr_pass *pass);
double mr_pass_progress(const struct mr_pass *pass);

/* For previews: lowers the limit to about where the tile under way has got. */
void mr_pass_cut_short(struct mr_pass *pass);

/* Steps to the end. */
bool mr_pass_finish(struct mr_pass *pass, const struct mr_monitor *monitor, struct mr_error *error);

#endif
