/* Reads the chains of inlined calls, which tell the uses of a loop apart. */
#ifndef MR_APP_TOOLS_ANALYSIS_INLINED_CALLS_H
#define MR_APP_TOOLS_ANALYSIS_INLINED_CALLS_H

#include "app/tools/analysis/analysis.h"

/* The place itself, or NULL for MR_NONE. */
const struct mr_line_info *mr_inlined_calls_place(const struct mr_sass *sass, size_t place);

/* Whether the place's own line is in the loop, and not in a lambda that is written inside it. */
bool mr_inlined_calls_is_in(const struct mr_line_info *place, const struct mr_written_loop *loop);

/* Whether both places are in the same function, inlined at the same line. */
bool mr_inlined_calls_are_same(const struct mr_sass *sass, const struct mr_line_info *a,
                               const struct mr_line_info *b);

/* `place` or its nearest certain caller that lies in this use of the loop; or else NULL. */
const struct mr_line_info *mr_inlined_calls_frame(const struct mr_sass *sass, size_t place,
                                                  const struct mr_source_loop *loop);

/*
 * The same, but a place on a line of the loop itself counts for every use. It may have lost its
 * callers, and the line table starts no new row where only the callers change. `place` may be NULL.
 */
const struct mr_line_info *mr_inlined_calls_any_frame(const struct mr_sass *sass,
                                                      const struct mr_line_info *place,
                                                      const struct mr_source_loop *loop);

/* Whether `inner` runs within `outer`, as seen from one place that both hold. */
bool mr_inlined_calls_lies_inside(const struct mr_sass *sass, const struct mr_line_info *place,
                                  const struct mr_source_loop *inner,
                                  const struct mr_source_loop *outer);

/* Whether any call on the way to the place is uncertain. */
bool mr_inlined_calls_are_uncertain(const struct mr_sass *sass, const struct mr_line_info *place);

/*
 * Whether a loop that is not among the source loops may repeat the place: one of the toolkit's, a
 * macro's, or a template's recursion. Only what lies inside `loop` counts, or for NULL everything.
 */
bool mr_inlined_calls_may_hide_loop(const struct mr_analysis *analysis,
                                    const struct mr_line_info *place,
                                    const struct mr_source_loop *loop);

/* The template arguments of the function that the place is written in, as "<4>(..."; or NULL. */
const char *mr_inlined_calls_instance(const struct mr_analysis *analysis,
                                      const struct mr_kernel_analysis *kernel,
                                      const struct mr_line_info *place,
                                      const struct mr_token *function);

#endif
