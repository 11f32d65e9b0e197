/* The checks that the table of variants names, for the race and for the window's live rows. */
#ifndef MR_APP_EXPLORER_BENCH_MANDELBROT_CHECK_H
#define MR_APP_EXPLORER_BENCH_MANDELBROT_CHECK_H

#include "render/compute/renderer.h"

#define MR_CHECK_SHIFT_PIXELS 1e-3

/*
 * The share of its counts in which a double kernel may differ from another of its family. A user's
 * loop has no such bound: only mr_check_run can judge it.
 */
double mr_check_tolerance(const struct mr_variant *variant);

/* One picture, and the field that a kernel's control made of it. All is borrowed. */
struct mr_check_subject {
    struct mr_renderer *renderer;
    const struct mr_view *view;
    const struct mr_scene *scene;
    const struct mr_sample *control_field;
};

struct mr_check_result {
    bool correct;
    struct mr_tally tally; /* `wrong` has the pixels that differ */
    double differing;      /* their share */
    double shifted;        /* MR_CHECK_SHIFT: the share that the shift changes */
};

/* For a control, `field` is the subject's own. Any other kernel's may be overwritten. */
bool mr_check_run(const struct mr_check_subject *subject, const struct mr_variant *variant,
                  struct mr_sample *field, struct mr_check_result *result,
                  const struct mr_monitor *monitor, struct mr_error *error);

/*
 * MR_CHECK_SHIFT, for a result whose tally is set. Runs the kernel that made the subject's field
 * again, on the picture moved by a thousandth of a pixel, into `field`.
 */
bool mr_check_shift(const struct mr_check_subject *subject, const struct mr_variant *control,
                    struct mr_sample *field, struct mr_check_result *result,
                    const struct mr_monitor *monitor, struct mr_error *error);

#endif
