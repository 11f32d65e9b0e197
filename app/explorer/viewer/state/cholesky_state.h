/* What the Cholesky panel shows, and what it wants measured next. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_CHOLESKY_STATE_H
#define MR_APP_EXPLORER_VIEWER_STATE_CHOLESKY_STATE_H

#include "app/explorer/bench/cholesky_race.h"

struct mr_cholesky_state {
    struct mr_cholesky_case shape;
    enum mr_cholesky_variant selected;
    /* The latest race of each case: by right-hand sides (0 or 1), by precision and by n. */
    struct mr_cholesky_race races[2][MR_PRECISION_COUNT][MR_CHOLESKY_MAX_N + 1];
    size_t race_count;
    struct mr_error failure; /* measuring stops until a key clears this */
};

void mr_cholesky_state_init(struct mr_cholesky_state *cholesky);

/* Forgets all times. */
void mr_cholesky_state_clear(struct mr_cholesky_state *cholesky);

/* The races with the chosen case's precision and right-hand sides, indexed by n. */
const struct mr_cholesky_race *mr_cholesky_state_series(const struct mr_cholesky_state *cholesky);

/* The race of the chosen case; its count is 0 if there is none yet. */
const struct mr_cholesky_race *mr_cholesky_state_current(const struct mr_cholesky_state *cholesky);

/*
 * The case to measure next; false if there is none. While paused, only the chosen case is measured,
 * once.
 */
bool mr_cholesky_state_next(const struct mr_cholesky_state *cholesky, bool paused,
                            struct mr_cholesky_case *shape);

void mr_cholesky_state_add(struct mr_cholesky_state *cholesky, const struct mr_cholesky_race *race);

#endif
