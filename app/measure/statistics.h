/* Medians and quartiles of timing samples, and how far a median can be trusted. */
#ifndef MR_APP_MEASURE_STATISTICS_H
#define MR_APP_MEASURE_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

/* Fewer samples than this show no spread, and so give no verdict. */
#define MR_FEWEST_SAMPLES 3

struct mr_summary {
    size_t samples;
    double median_ms, q1_ms, q3_ms;
    bool interrupted; /* too few samples were clean, so these are estimates from all of them */
};

struct mr_timed {
    double elapsed_ms;
    double doubt_ms; /* how much of that time may be due to other work on the card */
};

#define MR_MOST_SAMPLES 300

/* Whether the summary is too unsure for a verdict, whatever its spread. */
static inline bool mr_summary_is_rough(const struct mr_summary *summary)
{
    return summary->samples < MR_FEWEST_SAMPLES || summary->interrupted;
}

/* Interpolates between sorted values, of which there is at least one. */
double mr_quantile(const double *sorted, size_t count, double fraction);

/* Sorts the times. With none, the summary is all zeros. */
struct mr_summary mr_summarize(double *times_ms, size_t count);

/* Summarizes the samples that other work did not disturb. `count` is at most MR_MOST_SAMPLES. */
struct mr_summary mr_summarize_clean(const struct mr_timed *samples, size_t count);

/* How far the median may be off, as a share of it, at about 99% confidence; infinite if rough. */
double mr_summary_uncertainty(const struct mr_summary *summary);

/* A ratio that may be off by more than this share is shown as an estimate, with a ~. */
#define MR_ROUGH_DOUBT 0.1

bool mr_ratio_is_rough(const struct mr_summary *a, const struct mr_summary *b, double noise_floor);

#endif
