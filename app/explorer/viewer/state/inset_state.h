/*
 * The inset (key Y). Over the Mandelbrot set it shows the Julia set of the point under the pointer.
 * Over a Julia set it shows a map: the Mandelbrot set, with c marked. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_INSET_STATE_H
#define MR_APP_EXPLORER_VIEWER_STATE_INSET_STATE_H

#include "app/explorer/viewer/state/camera.h"
#include "app/explorer/viewer/state/gallery.h"

struct mr_inset_state {
    bool is_shown;
    struct mr_box box;  /* of its picture, in drawable pixels; empty while it is out of sight */
    struct mr_view map; /* which may have been zoomed */

    /* What it should show, and when that last changed. */
    struct mr_view wanted;
    struct mr_palette palette;
    double changed_ms;

    /* The thumbnailer sets these. */
    enum mr_thumbnail_stage stage; /* the best picture of `wanted` that it has begun */
    bool is_busy;                  /* from a change until the final picture is done */
    struct mr_view pictured;
    struct mr_draw_picture picture; /* owned; with no pixels at first */
    struct mr_error problem;        /* why the latest picture failed; or empty */

    uint64_t drawn_id, drawn_count; /* the last picture that reached the screen, and their number */
};

void mr_inset_state_init(struct mr_inset_state *inset);
void mr_inset_state_destroy(struct mr_inset_state *inset);

static inline struct mr_size mr_inset_state_size(const struct mr_inset_state *inset)
{
    return (struct mr_size){(uint32_t)inset->box.width, (uint32_t)inset->box.height};
}

/* The c of a pixel of the Mandelbrot set, rounded to the decimals that tell it from the next. */
struct mr_julia mr_inset_state_c_at(const struct mr_view *view, struct mr_size size,
                                    struct mr_point pixel);

/* Makes the map show the surroundings of c in this view of the Mandelbrot set. */
void mr_inset_state_map_around(struct mr_inset_state *inset, const struct mr_view *view,
                               struct mr_julia c);

/* Whether the map shows the whole Mandelbrot set. */
bool mr_inset_state_map_is_whole(const struct mr_inset_state *inset);

/* Zooms the map about c, which keeps its place there. */
void mr_inset_state_zoom_map(struct mr_inset_state *inset, struct mr_julia c, double doublings);

/* Decides what to show in `box`, over this view of the window. */
void mr_inset_state_follow(struct mr_inset_state *inset, struct mr_box box,
                           const struct mr_camera *camera, struct mr_point pointer,
                           const struct mr_palette *palette);

#endif
