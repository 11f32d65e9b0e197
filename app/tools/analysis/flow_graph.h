/* Finds the loops of a kernel's SASS, as strongly connected parts of its control-flow graph. */
#ifndef MR_APP_TOOLS_ANALYSIS_FLOW_GRAPH_H
#define MR_APP_TOOLS_ANALYSIS_FLOW_GRAPH_H

#include "app/tools/analysis/analysis.h"

/* Fills in the kernel's machine loops, outer ones first: members, head, parent and mix. */
void mr_flow_graph_find_loops(struct mr_kernel_analysis *kernel);

bool mr_machine_loop_holds(const struct mr_machine_loop *loop, size_t instruction);

/* The machine loops directly in loop `index` that come from `source`, or for MR_NONE from any. */
size_t mr_flow_graph_count_inner(const struct mr_kernel_analysis *kernel, size_t index,
                                 size_t source);

/*
 * The instruction whose line stands for a branch of the loop. A branch on a uniform predicate has
 * no line of its own, so that is the comparison. For any other instruction, it is itself.
 */
size_t mr_flow_graph_decider(const struct mr_sass_function *code,
                             const struct mr_machine_loop *loop, size_t instruction);

/* Whether an instruction steers the loop: it branches back to the head, or can leave the loop. */
bool mr_flow_graph_steers(const struct mr_sass_function *code, const struct mr_machine_loop *loop,
                          size_t instruction);

#endif
