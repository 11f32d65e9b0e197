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
    bool too_slow; /* the short race gave up, so only the long race (key B) times this kernel */
};

/*
 * Shares of the pixels whose count changes if fp32 replaces double (`differing`), and if the view
 * is moved by 0.001 pixel in double (`shifted`).
 */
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
    bool is_racing; /* the short race that starts by itself is due or under way */
    bool raced;
    bool raced_all;           /* the race was the key B's long race, not the short one */
    struct mr_size race_size; /* smaller than the window on a slow device */
    bool race_is_shrunk;
    struct mr_size sought_size; /* the ghosts' size, once a race has tried for it */
    double verdicts_after_ms;   /* from the scene's start to its first race's end; 0 until then */
    struct mr_trial_result race;

    /* These outlast the scene. */
    const struct mr_variant *chosen_control; /* by the user, or NULL */
    bool times_in_full; /* for --frames: races have every kernel, at the window's size */
    bool shows_deep;    /* the user has unfolded the deep kernels' rows, so they are raced too */
    double fp64_ratio;  /* FP32's rate over FP64's; 0 until measured, negative on failure */
    struct mr_frame_time latest; /* the frame on the screen; present_ms is the previous frame's */
    struct mr_frame_time frames[MR_GRAPH_FRAMES];
    size_t frame_count; /* of all so far */
};

/* Starts a new scene, and forgets the rows' times. */
void mr_timings_set_scene(struct mr_timings *timings, uint64_t scene_id, size_t control);

void mr_timings_add_time(struct mr_timings *timings, size_t variant, struct mr_timed time);

/*
 * Marks this kernel wrong, and empties the rows of its family (the direct kernels or the deep
 * ones), since they were checked against it.
 */
void mr_timings_refute(struct mr_timings *timings, const struct mr_variant *variant);

void mr_timings_add_race(struct mr_timings *timings, const struct mr_race *race);

/* Takes over the race and the checks of an earlier visit to this scene. */
void mr_timings_restore_race(struct mr_timings *timings, const struct mr_timings *earlier);

void mr_timings_add_frame(struct mr_timings *timings, const struct mr_frame_time *frame);

/* What speeds are compared with: `chosen_control` if it draws this scene right, else `control`. */
size_t mr_timings_baseline(const struct mr_timings *timings);

enum mr_row_status {
    MR_ROW_WAITING,  /* no figures yet */
    MR_ROW_DRAWN,    /* before a race: the time of the frames that it drew, and no ratio */
    MR_ROW_RACED,    /* a race's time; and a ratio and a verdict, if the row is judged */
    MR_ROW_WRONG,    /* different-work */
    MR_ROW_TOO_DEEP, /* doubles cannot draw this view */
    MR_ROW_TOO_SLOW, /* no figures unless the user presses B */
};

enum mr_row_status mr_timings_row_status(const struct mr_timings *timings, size_t variant);

/* The size of the picture that all the rows' times are of. */
static inline struct mr_size mr_timings_size(const struct mr_timings *timings,
                                             struct mr_size window)
{
    return timings->raced ? timings->race_size : window;
}

/* Whether the rows' times are of a smaller picture than the window's. A panel must say so. */
static inline bool mr_timings_are_shrunk(const struct mr_timings *timings, struct mr_size window)
{
    return mr_size_pixels(mr_timings_size(timings, window)) < mr_size_pixels(window);
}

/*
 * Whether the main panel lists this kernel, and so whether the short race includes it. It lists
 * kernels 1 to 5, the user's loop, the control and the `picked` kernel (NULL for auto). The deep
 * kernels are listed if the view is deep, one of them is picked or is the control, or `shows_deep`
 * is set.
 */
bool mr_timings_row_is_listed(const struct mr_timings *timings, const struct mr_variant *picked,
                              size_t variant);

/* Whether the row holds a race's result. */
bool mr_timings_row_is_raced(const struct mr_timings *timings, size_t variant);

/* Whether the row has a verdict, which it has only if it raced against the baseline. */
bool mr_timings_row_is_judged(const struct mr_timings *timings, size_t variant);

/* The race's result, or before a race the recent times. `speedup` is 0 unless the row is judged. */
struct mr_measurement mr_timings_measurement(const struct mr_timings *timings, size_t variant);

/* Whether the row's ratio is only an estimate, as under heavy load. It may still have a verdict. */
bool mr_timings_speedup_is_rough(const struct mr_timings *timings, size_t variant);

/* Whether other work has kept interrupting the live times of some row. */
bool mr_timings_card_is_shared(const struct mr_timings *timings);

/* Whether the kernel is listed and able to race on this view, but has not raced yet. */
bool mr_timings_row_wants_race(const struct mr_timings *timings, const struct mr_variant *picked,
                               size_t variant);

#endif
