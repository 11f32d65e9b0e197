/*
 * When the window's loop follows input (a tick), draws, and sleeps. It only does arithmetic on the
 * times that it is given, and neither reads a clock nor waits. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_DISPLAY_FRAME_PACING_H
#define MR_APP_EXPLORER_VIEWER_DISPLAY_FRAME_PACING_H

#include "app/explorer/viewer/worker/schedule.h"

/* Zeroed, it is ready. */
struct mr_frame_pacing {
    double next_tick_ms;
    double hold_until_ms; /* drawing waits for the worker's frame until then; 0 if it does not */
    double drawn_ms;      /* when the latest picture went up */
    double frame_wait_ms; /* how long the worker took over the latest frame */
};

/* Sets the next tick, and returns the period of live frames. A negative `fps` is the display's. */
double mr_frame_pacing_tick(struct mr_frame_pacing *pacing, double fps, double refresh_hz,
                            bool vsync, double now_ms);

/* When the hold ends, if there is one, and else the next tick, if one is wanted; or MR_NEVER. */
double mr_frame_pacing_next_ms(const struct mr_frame_pacing *pacing, bool wants_tick);
bool mr_frame_pacing_may_tick(const struct mr_frame_pacing *pacing, double now_ms);

/* After a tick: holds the drawing back, if the running job is a frame that is about to come. */
bool mr_frame_pacing_hold(struct mr_frame_pacing *pacing, const struct mr_job_request *running,
                          double now_ms);
bool mr_frame_pacing_hold_is_over(const struct mr_frame_pacing *pacing, double now_ms);

void mr_frame_pacing_drew(struct mr_frame_pacing *pacing, double finished_ms);

/* When the window is next drawn only to show a job's progress. */
double mr_frame_pacing_progress_ms(const struct mr_frame_pacing *pacing);

/* How long to sleep on the events, or else on the mailbox; at most one is above 0. */
struct mr_frame_sleep {
    int events_ms;
    double mailbox_ms;
};

struct mr_frame_sleep mr_frame_pacing_sleep(const struct mr_job_request *running, double until_ms,
                                            double now_ms);

#endif
