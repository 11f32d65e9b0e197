/* All the Mandelbrot kernels on one scene, through the harness. */
#ifndef MR_APP_MEASURE_RACE_H
#define MR_APP_MEASURE_RACE_H

#include "app/measure/trial.h"
#include "render/renderer.h"

struct mr_race {
    struct mr_trial_result trial; /* a standing for each variant */
    double iterations;            /* that the picture needs: no kernel's extra work is counted */
    uint32_t launches[MR_VARIANT_COUNT];
    unsigned long long wrong_pixels[MR_VARIANT_COUNT];
};

bool mr_race_run(struct mr_race *race, struct mr_renderer *renderer, const struct mr_scene *scene,
                 double budget_ms, const struct mr_watch *watch, struct mr_error *error);

#endif
