/* Checks a kernel's picture, by the method that the kernel's row in variants.h gives. */
#ifndef MR_APP_EXPLORER_BENCH_MANDELBROT_CHECK_H
#define MR_APP_EXPLORER_BENCH_MANDELBROT_CHECK_H

#include "render/compute/renderer.h"

#define MR_CHECK_SHIFT_PIXELS 1e-3

/*
 * The share of pixels in which a double-precision kernel may differ from its control. A user's loop
 * has no such bound, so only mr_check_run can judge it.
 */
double mr_check_tolerance(const struct mr_variant *variant);

/* A picture, and the escape counts that the control computed for it. All are borrowed. */
struct mr_check_subject {
    struct mr_renderer *renderer;
    const struct mr_view *view;
    const struct mr_scene *scene;
    const struct mr_sample *control_field;
};

struct mr_check_result {
    bool correct;
    struct mr_tally tally; /* `wrong` has the pixels that differ */
    double differing;      /* the share of the pixels that differ */
    double shifted;        /* MR_CHECK_SHIFT: the share that the shift changes */
};

/* To check a control, pass `control_field` as `field`. Any other `field` may be overwritten. */
bool mr_check_run(const struct mr_check_subject *subject, const struct mr_variant *variant,
                  struct mr_sample *field, struct mr_check_result *result,
                  const struct mr_monitor *monitor, struct mr_error *error);

/*
 * Measures how many pixels change when the control's picture is moved by a thousandth of a pixel,
 * or for a direct control by 1e-14 if that is more.
 * The caller sets `result->tally`, and the kernel passes if no more of its pixels differ than that,
 * plus an allowance for chance. `field` is overwritten.
 */
bool mr_check_shift(const struct mr_check_subject *subject, const struct mr_variant *control,
                    struct mr_sample *field, struct mr_check_result *result,
                    const struct mr_monitor *monitor, struct mr_error *error);

#endif
