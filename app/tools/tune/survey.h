/* A program's kernels, ranked by total time. It points into the journal of the program's run. */
#ifndef MR_APP_TOOLS_TUNE_SURVEY_H
#define MR_APP_TOOLS_TUNE_SURVEY_H

#include "app/tools/toolchain/cubin.h"
#include "app/tools/tune/hook/journal.h"

struct mr_survey_shape {
    struct mr_launch_shape shape;
    bool in_graph;
    uint64_t launches;
    double total_ms;
};

struct mr_survey_kernel {
    struct mr_cubin_kernel names;   /* only its symbol, name and signature */
    struct mr_survey_shape *shapes; /* the costliest first */
    size_t shape_count;
    uint64_t launches, direct_launches; /* direct launches are those outside graphs */
    double total_ms;
};

struct mr_survey {
    struct mr_records journal;
    struct mr_survey_kernel *kernels; /* the costliest first */
    size_t count;
    double total_ms;
    bool has_several_cards;
};

void mr_survey_read(struct mr_survey *survey, struct mr_records journal);
void mr_survey_destroy(struct mr_survey *survey);

/* The costliest kernel that matches `name`, which may be NULL. The survey must not be empty. */
const struct mr_survey_kernel *mr_survey_choose(const struct mr_survey *survey, const char *name,
                                                struct mr_error *error);

/* The costliest shape that was launched directly, and equals `like` if given; or NULL. */
const struct mr_survey_shape *mr_survey_direct_shape(const struct mr_survey_kernel *kernel,
                                                     const struct mr_launch_shape *like);

/*
 * Among the direct launches of that shape, the number of the earliest whose time is near the
 * typical one. Half of the shape's time is spent in launches that are no longer than the typical
 * one.
 */
uint64_t mr_survey_typical_launch(const struct mr_survey *survey,
                                  const struct mr_survey_kernel *kernel,
                                  const struct mr_launch_shape *shape);

/* Whether the program loaded different machine code under the kernel's symbol. */
bool mr_survey_has_namesake(const struct mr_survey *survey, const struct mr_survey_kernel *kernel);

/* Reads the cubin that the kernel ran from, which the caller must destroy. NULL on failure. */
const struct mr_cubin_kernel *mr_survey_find_code(const struct mr_survey *survey,
                                                  const struct mr_survey_kernel *kernel,
                                                  struct mr_cubin *cubin, struct mr_error *error);

#endif
