/* What the checks of one kernel share: its analysis, its PTX, and its findings so far. */
#ifndef MR_APP_TOOLS_ANALYSIS_FINDINGS_FINDER_H
#define MR_APP_TOOLS_ANALYSIS_FINDINGS_FINDER_H

#include "app/tools/analysis/findings/origins.h"

struct mr_finder {
    const struct mr_analysis *analysis;
    const struct mr_kernel_analysis *kernel;
    struct mr_ptx_module *ptx; /* empty without -lineinfo */
    GArray *findings;
    GPtrArray *functions;  /* of the PTX, that the machine code was made from */
    GHashTable *sine_path; /* their statements that are in the slow path of sinf */
};

struct mr_finder mr_finder_new(const struct mr_analysis *analysis,
                               const struct mr_kernel_analysis *kernel, struct mr_ptx_module *ptx);
void mr_finder_destroy(struct mr_finder *finder);

/* Adds a finding, unless the same one is there already. `file` may be NULL. */
__attribute__((format(printf, 5, 6))) void mr_finder_add(struct mr_finder *finder, const char *kind,
                                                         const char *file, uint32_t line,
                                                         const char *format, ...);

/* The PTX that an instruction was made from. Either may be NULL. */
const struct mr_ptx_function *mr_finder_function(const struct mr_finder *finder,
                                                 size_t instruction);
const struct mr_ptx_statement *mr_finder_statement(const struct mr_finder *finder,
                                                   size_t instruction);

/*
 * The user's line that an instruction stands for: for a library's code, the line that calls it.
 * With no source it is the kernel's own line, and with no line information it is all zeros.
 */
struct mr_line_info mr_finder_place(const struct mr_finder *finder, size_t instruction);

/* Whether the instruction belongs to the slow path of sin, cos or tan. */
bool mr_finder_is_in_sine(const struct mr_finder *finder, size_t instruction);

/* The loop in the PTX that a machine loop was made from, or NULL. It sets `function` too. */
const struct mr_machine_loop *mr_finder_ptx_loop(const struct mr_finder *finder,
                                                 const struct mr_machine_loop *loop,
                                                 const struct mr_ptx_function **function);

/* The machine loops that were made from the loops in `origins`. The caller frees the array. */
GPtrArray *mr_finder_machine_loops(const struct mr_finder *finder,
                                   const struct mr_origins *origins);

#endif
