/* The Mandelbrot kernels on one scene, through the harness. */
#ifndef MR_APP_EXPLORER_BENCH_MANDELBROT_RACE_H
#define MR_APP_EXPLORER_BENCH_MANDELBROT_RACE_H

#include "app/measure/trial.h"
#include "render/compute/renderer.h"

_Static_assert(MR_MAX_VARIANTS <= MR_MAX_CANDIDATES, "a race's results are by variant");

/* Every array is by a variant's index. */
struct mr_race {
    size_t control;
    bool unrolled;
    bool ran[MR_MAX_VARIANTS];
    struct mr_trial_result trial;
    double iterations; /* that the picture needs: no kernel's extra work is counted */
    uint32_t launches[MR_MAX_VARIANTS];
    unsigned long long wrong_pixels[MR_MAX_VARIANTS]; /* for `bla`, those that differ */
    double differing;                                 /* their share; negative if it did not run */
    double float_differing, shift_differing; /* the same for `fp32`, and for its yardstick */
    uint32_t orbit_points;
    double orbit_ms, table_ms;
};

/* The first kernel that can draw this picture, and so the control. */
size_t mr_race_control(const struct mr_view *view, struct mr_size size);

/* Who races, and for how long. */
struct mr_race_plan {
    double budget_ms;
    bool with_deep;
    bool unrolled; /* `rolled` against every form at every factor, and no other kernel */
    const struct mr_variant *guests[2]; /* kernels that may not be listed, to join in; or NULL */

    /* If not NULL, it gets each time of a kernel that has passed its check, as it is taken. */
    void (*observe)(void *context, size_t variant, struct mr_timed time);
    void *context;
};

bool mr_race_run_plan(struct mr_race *race, struct mr_renderer *renderer,
                      const struct mr_view *view, struct mr_size size,
                      const struct mr_race_plan *plan, const struct mr_monitor *monitor,
                      struct mr_error *error);

/* The deep kernels run if `with_deep` is set, and on a deep view, where no others do. */
bool mr_race_run(struct mr_race *race, struct mr_renderer *renderer, const struct mr_view *view,
                 struct mr_size size, bool with_deep, double budget_ms,
                 const struct mr_monitor *monitor, struct mr_error *error);

#endif
