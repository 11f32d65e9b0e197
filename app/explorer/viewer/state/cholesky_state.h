/* What the Cholesky panel shows, and what it wants measured next. */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_CHOLESKY_STATE_H
#define MR_APP_EXPLORER_VIEWER_STATE_CHOLESKY_STATE_H

#include <stdatomic.h>

#include "app/explorer/bench/cholesky_lesson.h"
#include "render/support/background_task.h"

/*
 * Reads a lesson: what the compiler made of each way to write the loops. It does so on a background
 * thread, which owns the other fields while `task` is busy.
 */
struct mr_lesson_reader {
    struct mr_background_task task;
    atomic_bool done;
    struct mr_cholesky_lesson next;
    struct mr_device device;
    void (*wake)(void);
};

struct mr_cholesky_state {
    struct mr_cholesky_case shape;
    enum mr_cholesky_variant selected;
    /* The latest race of each case: by right-hand sides (0 or 1), by precision and by n. */
    struct mr_cholesky_race races[2][MR_PRECISION_COUNT][MR_CHOLESKY_MAX_N + 1];
    size_t race_count;
    struct mr_error failure; /* measuring stops until a key clears this */
    bool shows_details;
    struct mr_cholesky_lesson lessons[MR_PRECISION_COUNT][MR_CHOLESKY_MAX_N + 1];
    struct mr_lesson_reader reader;
};

/* The state must be zeroed. Destroying it waits for a lesson that is being read. */
void mr_cholesky_state_init(struct mr_cholesky_state *cholesky);
void mr_cholesky_state_destroy(struct mr_cholesky_state *cholesky);

/* Whether the chosen case has a lesson: no right-hand side, and an n that `rolled` supports. */
bool mr_cholesky_state_has_loops(const struct mr_cholesky_state *cholesky);

/* The chosen case's lesson; NULL until it has been read. */
const struct mr_cholesky_lesson *mr_cholesky_state_lesson(const struct mr_cholesky_state *cholesky);

/*
 * Stores a lesson that has just been read, and returns true if there was one. Begins to read the
 * chosen case's lesson if that is missing. The reading thread calls `wake` when it is done.
 */
bool mr_cholesky_state_read_lesson(struct mr_cholesky_state *cholesky,
                                   const struct mr_device *device, void (*wake)(void));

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
