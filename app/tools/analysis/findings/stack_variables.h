/* The variables that a kernel's machine code keeps on the stack, and what holds each one there. */
#ifndef MR_APP_TOOLS_ANALYSIS_FINDINGS_STACK_VARIABLES_H
#define MR_APP_TOOLS_ANALYSIS_FINDINGS_STACK_VARIABLES_H

#include "app/tools/analysis/findings/finder.h"

/* Of a variable's causes the last is reported, since curing an earlier one would not free it. */
enum mr_stack_cause {
    MR_STACK_UNKNOWN,
    MR_STACK_EXPLAINED, /* it is printf's or the slow path's, which have an entry of their own */
    MR_STACK_COUNTER,   /* an index is a loop's counter */
    MR_STACK_COMPUTED,  /* an index is no constant, for a reason that was not found */
    MR_STACK_ESCAPES,   /* its address is passed to a function, or stored */
    MR_STACK_INDEX,     /* an index is known only at run time */
    MR_STACK_LIBRARY,   /* a library's loop goes over it */
    MR_STACK_ALLOCA,
    MR_STACK_PRINTF, /* it holds printf's arguments */
    MR_STACK_SINE,   /* it belongs to the slow path of sin, cos or tan */
    MR_STACK_CALL,   /* it is no variable, but what a call saves or passes */
};

struct mr_stack_variable {
    const struct mr_ptx_function *function;
    long offset;         /* in the function's frame; below 0 for the last four causes */
    unsigned long bytes; /* up to the next variable */
    enum mr_stack_cause cause;
    size_t instruction;      /* that shows the cause */
    enum mr_origin origin;   /* of the index; for a counter, of its trip count */
    const char *callee;      /* the symbol that its address is passed to, or NULL */
    struct mr_origins trips; /* the loops whose counters index it */
    long parameter;          /* the kernel's parameter that it is a copy of, from 0; or -1 */
    bool is_written;         /* other than by that copy */
};

/* An array of struct mr_stack_variable, for the caller to unref. Spills are left out. */
GArray *mr_stack_variables_find(const struct mr_finder *finder);

#endif
