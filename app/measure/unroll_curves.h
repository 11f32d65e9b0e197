/*
 * Speed against the unroll factor for each form of the escape loop (pragma, manual and deferred),
 * and what the curves show.
 */
#ifndef MR_APP_MEASURE_UNROLL_CURVES_H
#define MR_APP_MEASURE_UNROLL_CURVES_H

#include "app/measure/report.h"
#include "kernels/mandelbrot/variants.h"

/* Plain data. Speed-ups are over `rolled`; a point that has not been run is all zeros. */
struct mr_unroll_curves {
    struct mr_measurement points[MR_FORM_COUNT][MR_FACTOR_COUNT];
    struct mr_measurement control;
    double noise_floor;  /* negative if it is not known */
    struct mr_size size; /* of the picture that was timed */
};

/* The trial's measurements must be indexed by variant. */
void mr_unroll_curves_init(struct mr_unroll_curves *curves, const struct mr_trial_result *trial,
                           struct mr_size size);

/* The variant must have a factor. */
const struct mr_measurement *mr_unroll_curves_point(const struct mr_unroll_curves *curves,
                                                    const struct mr_variant *variant);

/* The fastest point's kernel, or NULL if there is none yet. */
const struct mr_variant *mr_unroll_curves_fastest(const struct mr_unroll_curves *curves);

/* Says which factor is best, and where the curve levels off and falls. Empty with no points. */
struct mr_unroll_sentence {
    char text[200];
};
struct mr_unroll_sentence mr_unroll_curves_sentence(const struct mr_unroll_curves *curves,
                                                    enum mr_form form);

/*
 * An array with form, best_factor, as_good_factor, turns_down_factor and sentence for each form.
 * `struct reading` in unroll_curves.c defines the three factors.
 */
json_t *mr_unroll_curves_json(const struct mr_unroll_curves *curves);

/* Adds form and factor to a kernel's row; both are null unless it has a factor. */
void mr_unroll_curves_label_row(json_t *row, const struct mr_variant *variant);

#endif
