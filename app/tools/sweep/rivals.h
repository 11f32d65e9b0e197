/*
 * Rivals: other forms of the swept kernel, such as a rewrite that --against names. Each is checked
 * and timed on the same launch as the file as written.
 */
#ifndef MR_APP_TOOLS_SWEEP_RIVALS_H
#define MR_APP_TOOLS_SWEEP_RIVALS_H

#include "app/tools/sweep/sweep.h"

/* Adds a rival that is built by the sweep's compiler, with a copy of these options. */
struct mr_sweep_rival *mr_rivals_add(struct mr_sweep *sweep, const char *name, const char *path,
                                     const struct mr_compile_options *options);

/* Adds the files of --against, once the kernel is chosen. `typed` holds the user's own options. */
bool mr_rivals_add_files(struct mr_sweep *sweep, const struct mr_compile_options *typed,
                         struct mr_error *error);

/* Fails if a rival's kernel cannot take the launch, or could not be checked after it. */
bool mr_rivals_check_fit(const struct mr_sweep *sweep, const struct mr_sweep_code *code,
                         struct mr_error *error);

/* After the sweep: fails if a file of --against could not be built or run. */
bool mr_rivals_check_ran(const struct mr_sweep *sweep, struct mr_error *error);

/* Appends sentences on how each rival compares with the file as written, at a block size. */
void mr_rivals_say(const struct mr_sweep *sweep, uint32_t block, GString *text);

#endif
