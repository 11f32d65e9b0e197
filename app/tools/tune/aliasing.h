/* Whether a run shows that `__restrict__` holds for every launch of a kernel. */
#ifndef MR_APP_TOOLS_TUNE_ALIASING_H
#define MR_APP_TOOLS_TUNE_ALIASING_H

#include "app/tools/sweep/restrict.h"
#include "app/tools/tune/saved_launch.h"
#include "app/tools/tune/survey.h"

/* Fails with the doubt, as a clause. `journal` is that of the run which saved the launch. */
bool mr_aliasing_check(const struct mr_restrict *change, const struct mr_saved_launch *saved,
                       struct mr_records journal, const struct mr_survey *survey,
                       const struct mr_survey_kernel *kernel, struct mr_error *error);

#endif
