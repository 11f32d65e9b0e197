/* Traces values of a PTX function back to where they come from: an index, say, or a trip count. */
#ifndef MR_APP_TOOLS_ANALYSIS_FINDINGS_ORIGINS_H
#define MR_APP_TOOLS_ANALYSIS_FINDINGS_ORIGINS_H

#include "app/tools/analysis/findings/ptx_function.h"

/* What keeps a value from being a constant. Of several, the last is the one to report. */
enum mr_origin {
    MR_ORIGIN_NONE,
    MR_ORIGIN_WARP_SIZE,
    MR_ORIGIN_UNKNOWN, /* such as a branch, which may or may not depend on constants alone */
    MR_ORIGIN_ARGUMENT,
    MR_ORIGIN_LAUNCH,
    MR_ORIGIN_PARAMETER,
    MR_ORIGIN_THREAD,
    MR_ORIGIN_DATA,
};

/* The sets hold pointers to the function's statements and loops. */
typedef struct mr_origins {
    const struct mr_ptx_function *function;
    GHashTable *inputs;    /* statements that are an origin, each with its enum mr_origin */
    GHashTable *loops;     /* the loops whose counters went into the values */
    GHashTable *variables; /* statements that take the address of a variable on the stack */
    GHashTable *names;     /* all registers and symbols that went into the values */
} mr_origins;

struct mr_origins mr_origins_new(const struct mr_ptx_function *function);
void mr_origins_destroy(struct mr_origins *origins);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mr_origins, mr_origins_destroy)

/* Adds the origins of a register that the statement reads. */
void mr_origins_add(struct mr_origins *origins, const struct mr_ptx_statement *reader,
                    const char *name);

/*
 * Adds the loops of `origins` to `trips`, which may be the same, with the origins of their trip
 * counts. Where a trip count depends on another loop, that loop is added in the same way.
 */
void mr_origins_add_trips(struct mr_origins *trips, const struct mr_origins *origins);

/* The origin to report, leaving out the bounds of the loops in `except`, which may be NULL. */
enum mr_origin mr_origins_worst(const struct mr_origins *origins, const struct mr_origins *except);

/* Whether one of the names starts with these letters. */
bool mr_origins_mention(const struct mr_origins *origins, const char *start);

/* The offset in the frame of the stack variable whose address the statement takes, or else -1. */
long mr_origins_variable_offset(const struct mr_ptx_statement *statement);

/* Such as "a parameter of the kernel"; NULL unless the origin is known only at run time. */
const char *mr_origin_words(enum mr_origin origin);

#endif
