/* Finds the loops of a kernel's SASS, as strongly connected parts of its control-flow graph. */
#ifndef MR_APP_TOOLS_ANALYSIS_FLOW_GRAPH_H
#define MR_APP_TOOLS_ANALYSIS_FLOW_GRAPH_H

#include "app/tools/analysis/analysis.h"

/* Fills in the kernel's machine loops, outer ones first: members, head, parent and mix. */
void mr_flow_graph_find_loops(struct mr_kernel_analysis *kernel);

bool mr_machine_loop_holds(const struct mr_machine_loop *loop, size_t instruction);

/* Whether an instruction steers the loop: it branches back to the head, or can leave the loop. */
bool mr_flow_graph_steers(const struct mr_sass_function *code, const struct mr_machine_loop *loop,
                          size_t instruction);

#endif
