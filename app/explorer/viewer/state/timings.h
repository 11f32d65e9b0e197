/*
 * The kernel and frame times that the timing panel shows. Each belongs to one scene, which is a
 * view at a size. Main thread only.
 */
#ifndef MR_APP_EXPLORER_VIEWER_STATE_TIMINGS_H
#define MR_APP_EXPLORER_VIEWER_STATE_TIMINGS_H

#include "app/explorer/bench/mandelbrot_race.h"

#define MR_RECENT_TIMES 15

#define MR_GRAPH_FRAMES 132

struct mr_frame_time {
    double total_ms, kernel_ms, colour_ms, present_ms;
    size_t variant;
    uint64_t scene_id;
};

struct mr_timing_row {
    struct mr_timed recent[MR_RECENT_TIMES];
    size_t count;  /* of all times so far */
    bool wrong;    /* its counts differ from the others' */
    bool too_slow; /* to be timed without being asked */
};

/* Shares of the pixels whose count changes: with fp32, and with double moved by 0.001 pixel. */
struct mr_float_shares {
    bool is_known;
    double differing, shifted;
};

struct mr_timings {
    uint64_t scene_id;
    size_t control;                     /* rolled, or a deep kernel if doubles cannot draw this */
    double iterations[MR_FAMILY_COUNT]; /* that the scene needs, or 0 if that is not yet known */
    double differing; /* the share of pixels where bla and perturb differ; negative if unknown */
    struct mr_float_shares floats;
    struct mr_timing_row rows[MR_MAX_VARIANTS];
    bool raced;
    struct mr_trial_result race;
    bool ran[MR_MAX_VARIANTS]; /* in the race */

    /* These outlast the scene. */
    const struct mr_variant *chosen_control; /* by the user, or NULL */
    double fp64_ratio; /* FP32's rate over FP64's; 0 until measured, negative on failure */
    struct mr_frame_time latest; /* the frame on the screen; present_ms is the previous frame's */
    struct mr_frame_time frames[MR_GRAPH_FRAMES];
    size_t frame_count; /* of all so far */
};

/* Starts a new scene, and forgets the rows' times. */
void mr_timings_set_scene(struct mr_timings *timings, uint64_t scene_id, size_t control);

void mr_timings_add_time(struct mr_timings *timings, size_t variant, struct mr_timed time);

/* Marks this kernel wrong, and empties its family's rows, which were checked against it. */
void mr_timings_refute(struct mr_timings *timings, const struct mr_variant *variant);

void mr_timings_add_race(struct mr_timings *timings, const struct mr_race *race);
void mr_timings_add_frame(struct mr_timings *timings, const struct mr_frame_time *frame);

/* The kernel that speeds are compared with: the chosen control, if it draws this scene right. */
size_t mr_timings_baseline(const struct mr_timings *timings);

/* Whether the row holds a race's result. */
bool mr_timings_row_is_raced(const struct mr_timings *timings, size_t variant);

/* Whether the row has a verdict, which needs it and the baseline to have been in one race. */
bool mr_timings_row_is_judged(const struct mr_timings *timings, size_t variant);

/* The race's result if there has been one, or else the recent times, with no verdict. */
struct mr_measurement mr_timings_measurement(const struct mr_timings *timings, size_t variant);

/* Whether the row's time or the baseline's is too unsure for a verdict. */
bool mr_timings_speedup_is_rough(const struct mr_timings *timings, size_t variant);

/* Whether other work has kept interrupting the live times of some row. */
bool mr_timings_card_is_shared(const struct mr_timings *timings);

/* Whether the row needs another sample between frames. */
bool mr_timings_row_wants(const struct mr_timings *timings, size_t variant);

/* Of the kernels whose rows need a sample, the one with the fewest; or NULL. */
const struct mr_variant *mr_timings_wanting(const struct mr_timings *timings);

#endif
