/* The sentence that answers "Does unrolling help?" from the measurements of the current view. */
#ifndef MR_APP_EXPLORER_VIEWER_PANELS_TIMING_ANSWER_H
#define MR_APP_EXPLORER_VIEWER_PANELS_TIMING_ANSWER_H

#include "app/explorer/viewer/state/state.h"

struct mr_answer {
    bool is_known; /* otherwise the text says why there is no answer yet */
    char text[256];
};

/* Its ratios are against `rolled` (`perturb` in a deep view), even if the user chose a control. */
struct mr_answer mr_answer_of(const struct mr_state *state);

#endif
