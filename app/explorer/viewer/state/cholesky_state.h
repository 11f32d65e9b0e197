/* What the Cholesky panel shows, and what it wants measured next. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_CHOLESKY_STATE_H
#define MR_APP_EXPLORER_VIEWER_STATE_CHOLESKY_STATE_H

#include "app/explorer/bench/cholesky_race.h"

struct mr_cholesky_state {
    struct mr_cholesky_case shape;
    enum mr_cholesky_variant selected;
    /* The latest of each case: by rhs, which is 0 or 1, by precision and by n. */
    struct mr_cholesky_race races[2][MR_PRECISION_COUNT][MR_CHOLESKY_MAX_N + 1];
    size_t race_count;
    struct mr_error failure; /* it stops the measuring, until a key clears it */
};

void mr_cholesky_state_init(struct mr_cholesky_state *cholesky);

/* Forgets all times. */
void mr_cholesky_state_clear(struct mr_cholesky_state *cholesky);

/* The races that differ from the chosen case only in n, by n. */
const struct mr_cholesky_race *mr_cholesky_state_series(const struct mr_cholesky_state *cholesky);

/* The race of the chosen case; its count is 0 if there is none yet. */
const struct mr_cholesky_race *mr_cholesky_state_current(const struct mr_cholesky_state *cholesky);

/* False if there is nothing to measure. Paused, that is so once the chosen case has its times. */
bool mr_cholesky_state_next(const struct mr_cholesky_state *cholesky, bool paused,
                            struct mr_cholesky_case *shape);

void mr_cholesky_state_add(struct mr_cholesky_state *cholesky, const struct mr_cholesky_race *race);

#endif
