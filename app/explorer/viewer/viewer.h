/*
 * The window's parts, and the main thread's loop that drives them. The struct is large: allocate
 * it, zeroed.
 */
#ifndef MR_APP_EXPLORER_VIEWER_VIEWER_H
#define MR_APP_EXPLORER_VIEWER_VIEWER_H

#include "app/explorer/viewer/display/bookmark_saver.h"
#include "app/explorer/viewer/display/frame_pacing.h"
#include "app/explorer/viewer/display/screen.h"
#include "app/explorer/viewer/input/input.h"
#include "app/explorer/viewer/places/thumbnailer.h"
#include "app/explorer/viewer/save/dive_log.h"
#include "app/explorer/viewer/save/export.h"
#include "app/explorer/viewer/save/frame_log.h"
#include "app/explorer/viewer/user_reload.h"
#include "app/explorer/viewer/worker/schedule.h"
#include "render/place/location.h"

/* The time spent on filling textures since the window was last drawn. */
struct mr_texture_time {
    double colour_ms; /* in the kernel */
    double all_ms;    /* with mapping and uploading */
};

struct mr_viewer {
    struct mr_window window;
    struct mr_state state;
    struct mr_back_end back_end;
    struct mr_screen screen;
    struct mr_schedule schedule;
    struct mr_frame_pacing pacing;
    struct mr_input input;
    struct mr_export export;
    struct mr_user_reload user_reload;
    struct mr_bookmark_saver bookmark_saver;
    struct mr_thumbnailer thumbnailer;
    struct mr_frame_log log;
    struct mr_dive_log dive_log;

    bool dirty;     /* the window needs drawing again */
    bool has_input; /* input has come since the last tick */
    bool has_frame; /* `frame` is finished, and waits to be drawn */
    struct mr_job_result frame;
    struct mr_texture_time spent;
};

/*
 * `params` must outlive the viewer. If the location gave only a width, its span is set so that the
 * window shows that width.
 */
bool mr_viewer_init(struct mr_viewer *viewer, const struct mr_viewer_params *params,
                    struct mr_location *location, struct mr_error *error);
void mr_viewer_destroy(struct mr_viewer *viewer);

/* Runs until the user quits, or the log of frames is full. */
bool mr_viewer_run(struct mr_viewer *viewer, struct mr_error *error);

#endif
