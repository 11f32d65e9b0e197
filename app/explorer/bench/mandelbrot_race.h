/* A race: checks and times the Mandelbrot kernels on one picture, with measure/trial.h. */
#ifndef MR_APP_EXPLORER_BENCH_MANDELBROT_RACE_H
#define MR_APP_EXPLORER_BENCH_MANDELBROT_RACE_H

#include "app/measure/trial.h"
#include "render/compute/renderer.h"

_Static_assert(MR_MAX_VARIANTS <= MR_MAX_CANDIDATES, "a race's results are by variant");

/* Every array is indexed by variant. */
struct mr_race {
    size_t control;
    struct mr_size size; /* of the picture that was timed */
    bool is_shrunk;      /* `size` is smaller than the size that was asked for */
    bool unrolled;
    bool ran[MR_MAX_VARIANTS];
    struct mr_trial_result trial;
    double iterations; /* that the picture needs, not counting any that a kernel repeats */
    uint32_t launches[MR_MAX_VARIANTS];
    unsigned long long wrong_pixels[MR_MAX_VARIANTS]; /* that differ from the control's */

    /* Shares of the pixels; negative if the deep kernels did not run. */
    double differing;       /* in which `bla` differs from `perturb` */
    double float_differing; /* in which `fp32` differs from double */
    double shift_differing; /* that change when the picture moves by a thousandth of a pixel */
    uint32_t orbit_points;
    double orbit_ms, table_ms;
};

/* The control: `rolled`, or `perturb` if the picture is too deep for doubles. */
size_t mr_race_control(const struct mr_view *view, struct mr_size size);

/* Which kernels race, and for how long. */
struct mr_race_plan {
    double budget_ms;
    double overtime_ms; /* see struct mr_trial; 0 for the device's usual */
    double round_ms;    /* the picture shrinks if one turn of all kernels takes longer; 0: never */
    struct mr_size least_size;  /* it shrinks no further than this */
    struct mr_size sought_size; /* if not 0, it is timed instead, unless it is far too slow */
    bool with_deep; /* the deep kernels join in on a shallow view; on a deep view only they run */
    bool unrolled;  /* only `rolled` and every pragmaN, manualN and deferredN run */
    const struct mr_variant *guests[2]; /* extra kernels, such as pragma12; or NULL */

    /* If not NULL, this is called with every new time of a kernel that has passed its check. */
    void (*observe)(void *context, size_t variant, struct mr_timed time);
    void *context;
};

bool mr_race_run_plan(struct mr_race *race, struct mr_renderer *renderer,
                      const struct mr_view *view, struct mr_size size,
                      const struct mr_race_plan *plan, const struct mr_monitor *monitor,
                      struct mr_error *error);

#endif
