/* A comparison as a printed table, and as JSON. */
#ifndef MR_APP_EXPLORER_COMPARE_COMPARISON_REPORT_H
#define MR_APP_EXPLORER_COMPARE_COMPARISON_REPORT_H

#include "app/explorer/compare/comparison.h"

void mr_comparison_report_print(const struct mr_comparison *comparison);

/* A new reference. */
json_t *mr_comparison_report_json(const struct mr_comparison *comparison);

#endif
