/* A program's kernels by their total time, from the journal of a run, which must outlive this. */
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
    uint64_t launches, direct_launches; /* the latter are not a graph's */
    double total_ms;
};

struct mr_survey {
    struct mr_records journal;
    struct mr_survey_kernel *kernels; /* the costliest first */
    size_t count;
    double total_ms;
    bool has_several_cards;
};

/* Destroy it either way. */
bool mr_survey_read(struct mr_survey *survey, struct mr_records journal, struct mr_error *error);
void mr_survey_destroy(struct mr_survey *survey);

/* The costliest kernel that has the name, or for NULL of all. There must be one at least. */
const struct mr_survey_kernel *mr_survey_choose(const struct mr_survey *survey, const char *name,
                                                struct mr_error *error);

/* The costliest shape that was launched directly; if `like` is not NULL, that one. Or NULL. */
const struct mr_survey_shape *mr_survey_direct_shape(const struct mr_survey_kernel *kernel,
                                                     const struct mr_launch_shape *like);

/* Reads the cubin that the program ran the kernel from. NULL on failure; destroy it either way. */
const struct mr_cubin_kernel *mr_survey_find_code(const struct mr_survey *survey,
                                                  const struct mr_survey_kernel *kernel,
                                                  struct mr_cubin *cubin, struct mr_error *error);

#endif
