/* Says in words what differs between two runs, apart from their times. */
#ifndef MR_APP_EXPLORER_COMPARE_DIFFERENCES_H
#define MR_APP_EXPLORER_COMPARE_DIFFERENCES_H

#include "app/explorer/compare/comparison.h"

/* A new list of strings, such as "driver: CUDA 12.4, then CUDA 13.0". */
json_t *mr_differences_list(const struct mr_comparison *comparison);

#endif
