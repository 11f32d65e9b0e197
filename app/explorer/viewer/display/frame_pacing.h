/*
 * Decides when the main loop ticks, draws and sleeps. A tick applies input and moves the camera.
 * This module only does arithmetic on the times that it is given. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_DISPLAY_FRAME_PACING_H
#define MR_APP_EXPLORER_VIEWER_DISPLAY_FRAME_PACING_H

#include "app/explorer/viewer/worker/schedule.h"

/* Zeroed, it is ready. */
struct mr_frame_pacing {
    double next_tick_ms;
    double hold_until_ms; /* drawing waits until then for the worker's frame; or 0 */
    double drawn_ms;      /* when the latest picture was shown */
    double frame_wait_ms; /* how long the worker took over the latest frame */
};

/*
 * Sets the next tick, and returns the time between frames. A negative `fps` means the display's
 * rate, and 0 means no wait.
 */
double mr_frame_pacing_tick(struct mr_frame_pacing *pacing, double fps, double refresh_hz,
                            bool vsync, double now_ms);

/* When the loop must next wake: at `hold_until_ms`, or else for a wanted tick, or MR_NEVER. */
double mr_frame_pacing_next_ms(const struct mr_frame_pacing *pacing, bool wants_tick);
bool mr_frame_pacing_may_tick(const struct mr_frame_pacing *pacing, double now_ms);

/* Call this after a tick. Returns true if drawing should wait for a frame that is nearly done. */
bool mr_frame_pacing_hold(struct mr_frame_pacing *pacing, const struct mr_job_request *running,
                          double now_ms);
bool mr_frame_pacing_hold_is_over(const struct mr_frame_pacing *pacing, double now_ms);

void mr_frame_pacing_drew(struct mr_frame_pacing *pacing, double finished_ms);

/* When the window is next drawn only to show a job's progress. */
double mr_frame_pacing_progress_ms(const struct mr_frame_pacing *pacing);

/* How long to wait for events, or on the worker's mailbox. At most one of the two is above 0. */
struct mr_frame_sleep {
    int events_ms;
    double mailbox_ms;
};

struct mr_frame_sleep mr_frame_pacing_sleep(const struct mr_job_request *running, double until_ms,
                                            double now_ms);

#endif
