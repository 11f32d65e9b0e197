#include "app/measure/statistics.h"

#include <math.h>
#include <stdlib.h>

/* A sample is clean if interruptions can have lengthened it by no more than this share. */
#define MOST_DOUBT 0.01

/* If a smaller share of the samples is clean, even the clean ones are not trusted. */
#define FEWEST_CLEAN 0.1

static int compare(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double mr_quantile(const double *sorted, size_t count, double fraction)
{
    double position = fraction * (double)(count - 1);
    size_t below = (size_t)position;
    size_t above = below + (below + 1 < count);
    return sorted[below] + (sorted[above] - sorted[below]) * (position - (double)below);
}

struct mr_summary mr_summarize(double *times_ms, size_t count)
{
    if (count == 0) {
        return (struct mr_summary){0};
    }
    qsort(times_ms, count, sizeof *times_ms, compare);
    return (struct mr_summary){count, mr_quantile(times_ms, count, 0.5),
                               mr_quantile(times_ms, count, 0.25),
                               mr_quantile(times_ms, count, 0.75), false};
}

struct mr_summary mr_summarize_clean(const struct mr_timed *samples, size_t count)
{
    double all_ms[MR_MOST_SAMPLES];
    double clean_ms[MR_MOST_SAMPLES];
    size_t clean = 0;
    for (size_t i = 0; i < count; i++) {
        all_ms[i] = clean_ms[clean] = samples[i].elapsed_ms;
        clean += samples[i].doubt_ms <= MOST_DOUBT * samples[i].elapsed_ms;
    }
    if (clean == count || (double)clean >= fmax(MR_FEWEST_SAMPLES, FEWEST_CLEAN * (double)count)) {
        return mr_summarize(clean_ms, clean);
    }
    struct mr_summary estimate = mr_summarize(all_ms, count);
    estimate.interrupted = true;
    return estimate;
}

double mr_summary_uncertainty(const struct mr_summary *summary)
{
    if (mr_summary_is_rough(summary)) {
        return INFINITY;
    }
    /*
     * For normal noise, a median's standard error is 0.93 * interquartile range / sqrt(n). The
     * range is taken of the times' logarithms, or one very long sample would hide any speed-up.
     */
    double n = (double)summary->samples;
    double standard_error = 0.93 * log(summary->q3_ms / summary->q1_ms) / sqrt(n);
    double few_samples = 1 + 6 / n; /* with few samples, the quartiles are unsure too */
    return 2.6 * few_samples * standard_error;
}

bool mr_ratio_is_rough(const struct mr_summary *a, const struct mr_summary *b, double noise_floor)
{
    double doubt = hypot(mr_summary_uncertainty(a), mr_summary_uncertainty(b));
    return fmax(doubt, noise_floor) > MR_ROUGH_DOUBT;
}
