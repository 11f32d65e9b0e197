/*
 * The window's view, with its smooth motion. A dive zooms in to a target at a set speed, and a
 * flight travels to any place within a few seconds. Positions are in drawable pixels. Main thread
 * only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_CAMERA_H
#define MR_APP_EXPLORER_VIEWER_STATE_CAMERA_H

#include "render/place/flight.h"

/* Where the camera is zooming in to, if anywhere: to the anchor point, or to a dive's target. */
enum mr_aim { MR_AIM_NONE, MR_AIM_ANCHOR, MR_AIM_TARGET };

struct mr_camera {
    struct mr_view view;
    struct mr_size size;
    double anchor_x, anchor_y;   /* the point that zooming keeps still */
    double doublings;            /* of zoom that is still to come */
    double right, down;          /* of panning that is still to come */
    double doublings_per_second; /* while a button is held */
    double advanced_ms;          /* when it last moved */
    double pointer_x, pointer_y;
    double degrees; /* of turning that is still to come */
    bool auto_limit;
    bool limit_is_fixed; /* by the user; otherwise a place's limit lasts until the next move */
    bool has_moved_on;   /* the user has moved since the last jump, flight or step back */
    bool limit_raised;   /* since the last move, so the limit is not lowered again */
    bool is_held_back;   /* a zoom has just met a Julia set's least span */

    struct mr_view start, target; /* of a dive or flight */
    /* The fraction of the dive that is done, and done each second; the rate is 0 with no dive. */
    double dived, dive_per_second;
    bool dive_waits; /* for the pictures to catch up */

    bool flies; /* the dive is a flight, and the fields below apply */
    struct mr_flight flight;
    double position;                          /* along the flight's path */
    double patience_ms;                       /* how much longer it may wait for pictures */
    bool start_auto_limit, target_auto_limit; /* `auto_limit` at the flight's two ends */
    double took_off_ms, gap_ms; /* when it began; the longest recent wait for a picture */
    struct mr_view ahead;
};

void mr_camera_init(struct mr_camera *camera, const struct mr_view *view, struct mr_size size);
void mr_camera_destroy(struct mr_camera *camera);

/* Makes a place's limit automatic, unless it is higher than an automatic limit may be. */
void mr_camera_release_limit(struct mr_camera *camera);

/* These glide for about a tenth of a second. */
void mr_camera_zoom(struct mr_camera *camera, double x, double y, double doublings, double now_ms);
void mr_camera_pan(struct mr_camera *camera, double right, double down, double now_ms);

void mr_camera_turn(struct mr_camera *camera, double degrees, double now_ms);

/* Starts a dive, which any other move ends. A limit that the user has fixed stays as it is. */
void mr_camera_dive(struct mr_camera *camera, const struct mr_view *target,
                    double doublings_per_second, double now_ms);

static inline bool mr_camera_is_diving(const struct mr_camera *camera)
{
    return camera->dive_per_second > 0;
}

/* Starts a flight, which ends with the target's limit. */
void mr_camera_fly(struct mr_camera *camera, const struct mr_view *target, bool auto_limit,
                   double now_ms);

static inline bool mr_camera_is_flying(const struct mr_camera *camera)
{
    return camera->flies;
}

/* Ends a flight at its target, at once. */
void mr_camera_land(struct mr_camera *camera);

/*
 * The view to compute next, given when the newest picture came. While a flight zooms out, this view
 * is wider than the camera's, so that its picture still fills the window on arrival.
 */
const struct mr_view *mr_camera_wanted_view(struct mr_camera *camera, double pictured_ms);

/* Sets `aim`, unless it returns MR_AIM_NONE. */
enum mr_aim mr_camera_aim(const struct mr_camera *camera, struct mr_view *aim);

/*
 * Changes an automatic limit to `to`, if it is still `from`. It is not lowered during a dive, or if
 * it has risen since the last move, unless `is_binding` says that no picture can be made at `from`.
 */
void mr_camera_adapt_limit(struct mr_camera *camera, uint32_t from, uint32_t to, bool is_binding);

/* Zooms about the anchor until it is called with 0. */
void mr_camera_hold_zoom(struct mr_camera *camera, double doublings_per_second, double now_ms);

/* These two take effect at once. A jump takes the view's limit. */
void mr_camera_drag(struct mr_camera *camera, double right, double down, double now_ms);
void mr_camera_jump(struct mr_camera *camera, const struct mr_view *view);

/* Widens a Julia set's view that doubles cannot draw. True if that, or a zoom, met the bound. */
bool mr_camera_keep_least_span(struct mr_camera *camera);

bool mr_camera_is_moving(const struct mr_camera *camera);
void mr_camera_advance(struct mr_camera *camera, double now_ms);

#endif
