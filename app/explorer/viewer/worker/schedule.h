/*
 * Chooses the worker's next job, decides when to cancel one, and hands each result to its job. The
 * jobs are listed in job.h. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_WORKER_SCHEDULE_H
#define MR_APP_EXPLORER_VIEWER_WORKER_SCHEDULE_H

#include "app/explorer/viewer/worker/mailbox.h"

#define MR_NEVER ((double)INFINITY)

struct mr_schedule {
    struct mr_view view, aim; /* the scene, and where the camera is heading */
    struct mr_size size;
    uint64_t scene_id;
    double moved_ms;            /* the camera's `advanced_ms`, as last seen */
    double begun_ms;            /* when the scene began */
    double at_rest_ms;          /* when the scene will have been still long enough for timings */
    double pictured_ms;         /* when the newest field of any size came */
    mpfr_exp_t pictured_octave; /* the binary exponent of that field's span */

    struct mr_job_request request;    /* the latest; its kind is MR_JOB_NONE once it is over */
    bool is_optional;                 /* an export may cancel the running job */
    const struct mr_variant *variant; /* of the latest frame */
    bool owes_frame;                  /* input has called for a frame, even if paused */
    bool owes_motion;                 /* that frame is the first since the camera moved */
    bool has_stood_in;                /* fp32 has replaced double since the last frame at rest */
    double replace_ms;                /* when to draw fp32's picture again in double; or MR_NEVER */
    bool is_stopped;                  /* no antialiasing or short race until the next frame */
    struct mr_palette palette;        /* of the latest job that needed one */
    double frame_period_ms, next_frame_ms;

    /* The last raced scene that the user left, whose results return if the user comes back. */
    struct mr_view raced_view;
    struct mr_size raced_size;
    struct mr_timings raced_timings;
    bool is_borrowed; /* the scene is the unfair benchmark's, so its race is not kept */
};

void mr_schedule_init(struct mr_schedule *schedule);
void mr_schedule_destroy(struct mr_schedule *schedule);

/* Begins a new scene if the camera has left the old scene, or if `forced`. */
void mr_schedule_follow(struct mr_schedule *schedule, struct mr_state *state, bool forced,
                        double now_ms);

/* Posts the job that is due, if any. Returns when to call again if nothing else happens. */
double mr_schedule_dispatch(struct mr_schedule *schedule, struct mr_state *state,
                            struct mr_mailbox *mailbox, double now_ms);

/* Hands a result to its job. One for an earlier scene is dropped, unless `outlasts_view`. */
void mr_schedule_finish(struct mr_schedule *schedule, struct mr_state *state,
                        const struct mr_job_result *result);

/*
 * When a periodic event is next due. Counting from `beat_ms`, when it was last due, keeps late
 * wake-ups from adding up. If a whole period was missed, it counts from now.
 */
static inline double mr_next_beat_ms(double beat_ms, double period_ms, double now_ms)
{
    return (now_ms >= beat_ms && now_ms - beat_ms < period_ms ? beat_ms : now_ms) + period_ms;
}

#endif
