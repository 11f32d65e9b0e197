#include "app/explorer/viewer/state/timing_status.h"

enum mr_timing_status mr_timing_status_of(const struct mr_state *state)
{
    if (state->export.running || (mr_state_follows_pointer(state) && !state->timings.raced) ||
        mr_open_panels_stop_frames(&state->panels)) {
        return MR_TIMING_PAUSED;
    }
    return state->timings.is_racing ? MR_TIMING_MEASURING
           : state->paused          ? MR_TIMING_PAUSED
           : state->timings.raced   ? MR_TIMING_RACED
                                    : MR_TIMING_LIVE;
}

const char *mr_timing_status_word(enum mr_timing_status status)
{
    static const char *const words[] = {"live", "measuring", "measured", "paused"};
    return words[status];
}
