/*
 * The timings of a screenshot or of `bench`, read back from any release's file and checked. The
 * strings belong to the run. A fact that the file lacks is NULL or 0.
 */
#ifndef MR_APP_EXPLORER_COMPARE_SAVED_RUN_H
#define MR_APP_EXPLORER_COMPARE_SAVED_RUN_H

#include <glib.h>
#include <jansson.h>

#include "app/measure/trial.h"
#include "render/place/view.h"

struct mr_saved_row {
    const char *kernel;
    bool correct;
    struct mr_summary time;
};

/*
 * A case is one view or one matrix size. A screenshot has up to three: "view", "unroll" for the
 * dial, and a Cholesky case that is named as in `bench cholesky`.
 */
struct mr_saved_case {
    const char *name;
    bool is_cholesky, is_unroll_chart;
    struct mr_view view;
    struct mr_size size; /* of the picture that was timed */
    uint64_t matrices;
    bool solves;
    const char *throttled; /* the cause, if the card's clock was lowered */
    double noise_floor, clock_mhz, busy_threads;
    struct mr_saved_row rows[MR_MAX_CANDIDATES];
    size_t row_count;
};

struct mr_saved_run {
    const char *path; /* the caller's */
    json_t *document;
    bool is_screenshot, is_on_card;
    const char *version, *device, *detail, *driver, *compiler;
    double fp64_per_second;
    char date[24];    /* "2026-03-14 15:09", in the time zone where it ran; or empty */
    GPtrArray *cases; /* at least one, each with a row */
};

/* The run is to be destroyed after a failure too. The error begins with the path. */
bool mr_saved_run_read(struct mr_saved_run *run, const char *path, struct mr_error *error);
void mr_saved_run_destroy(struct mr_saved_run *run);

/* NULL if the case has no row for that kernel. */
const struct mr_saved_row *mr_saved_case_find(const struct mr_saved_case *saved,
                                              const char *kernel);

#endif
