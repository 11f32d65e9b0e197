/* What the timing of the kernels is doing, as a word for a panel's heading. Main thread only. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_TIMING_STATUS_H
#define MR_APP_EXPLORER_VIEWER_STATE_TIMING_STATUS_H

#include "app/explorer/viewer/state/state.h"

enum mr_timing_status {
    MR_TIMING_LIVE,      /* the view is moving or being drawn; only the drawing kernel is timed */
    MR_TIMING_MEASURING, /* the view rests, and verdicts are on their way */
    MR_TIMING_RACED,     /* the rows hold a race's figures */
    MR_TIMING_PAUSED,    /* no row is live */
};

/* A panel shows `state->picture.activity` instead, if there is one. */
enum mr_timing_status mr_timing_status_of(const struct mr_state *state);

const char *mr_timing_status_word(enum mr_timing_status status);

#endif
