#include "app/explorer/viewer/display/frame_pacing.h"

/* After input, drawing waits this long for a new frame, and then shows the old frame, moved. */
#define HOLD_MS 8.0

/* Redrawing takes the device from the work that is being timed, so progress is shown sparingly. */
#define PROGRESS_EVERY_MS 300.0

/*
 * SDL's wait can end this late, which is most of a frame on a fast GPU and would make a dive
 * judder. So the last part of a sleep waits on the worker's mailbox instead, which wakes on time
 * but ignores input.
 */
#define WAKE_SLACK_MS 2.0
#define LONGEST_SLEEP_MS 60000.0

double mr_frame_pacing_tick(struct mr_frame_pacing *pacing, double fps, double refresh_hz,
                            bool vsync, double now_ms)
{
    /* Under vsync the period is set 2% short, so that the display sets the pace. */
    double display_ms = (vsync ? 980 : 1000) / refresh_hz;
    double frame_ms = fps < 0 ? display_ms : fps > 0 ? 1000 / fps : 0;
    pacing->next_tick_ms =
        mr_next_beat_ms(pacing->next_tick_ms, fmin(frame_ms, display_ms), now_ms);
    return frame_ms;
}

double mr_frame_pacing_next_ms(const struct mr_frame_pacing *pacing, bool wants_tick)
{
    return pacing->hold_until_ms > 0 ? pacing->hold_until_ms
           : wants_tick              ? pacing->next_tick_ms
                                     : MR_NEVER;
}

bool mr_frame_pacing_may_tick(const struct mr_frame_pacing *pacing, double now_ms)
{
    return pacing->hold_until_ms == 0 && now_ms >= pacing->next_tick_ms;
}

bool mr_frame_pacing_hold(struct mr_frame_pacing *pacing, const struct mr_job_request *running,
                          double now_ms)
{
    bool holds = running->kind == MR_JOB_FRAME && pacing->frame_wait_ms < HOLD_MS &&
                 now_ms - running->posted_ms < HOLD_MS;
    pacing->hold_until_ms = holds ? running->posted_ms + HOLD_MS : 0;
    return holds;
}

bool mr_frame_pacing_hold_is_over(const struct mr_frame_pacing *pacing, double now_ms)
{
    return pacing->hold_until_ms > 0 && now_ms >= pacing->hold_until_ms;
}

void mr_frame_pacing_drew(struct mr_frame_pacing *pacing, double finished_ms)
{
    pacing->hold_until_ms = 0;
    pacing->drawn_ms = finished_ms;
}

double mr_frame_pacing_progress_ms(const struct mr_frame_pacing *pacing)
{
    return pacing->drawn_ms + PROGRESS_EVERY_MS;
}

struct mr_frame_sleep mr_frame_pacing_sleep(const struct mr_job_request *running, double until_ms,
                                            double now_ms)
{
    double wait_ms = fmin(fmax(until_ms - now_ms, 0), LONGEST_SLEEP_MS);
    bool imminent = running->kind != MR_JOB_NONE && now_ms - running->posted_ms < HOLD_MS;
    int events_ms = imminent ? 0 : (int)fmax(wait_ms - WAKE_SLACK_MS, 0);
    return (struct mr_frame_sleep){events_ms, events_ms > 0 ? 0 : fmin(wait_ms, WAKE_SLACK_MS)};
}
