/* Whether a kernel is faster than its control, given the noise. See docs/measuring.md. */
#ifndef MR_APP_MEASURE_VERDICT_H
#define MR_APP_MEASURE_VERDICT_H

#include "app/measure/statistics.h"

enum mr_verdict {
    MR_VERDICT_UNCLEAR,
    MR_VERDICT_SAME,
    MR_VERDICT_FASTER,
    MR_VERDICT_SLOWER,
    MR_VERDICT_DIFFERENT_WORK,
};

const char *mr_verdict_name(enum mr_verdict verdict);

/* `noise_floor` is the share by which two timings of the control differed. */
enum mr_verdict mr_verdict_of(const struct mr_summary *candidate, const struct mr_summary *control,
                              double noise_floor);

#endif
