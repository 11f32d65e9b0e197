/* Checks the names of a command's output files, before the command does any work. */
#ifndef MR_APP_CLI_OUTPUT_NAMES_H
#define MR_APP_CLI_OUTPUT_NAMES_H

#include "app/cli/options.h"

/*
 * Fails if an output would replace a file whose content is of another kind, or one of the command's
 * inputs, or if its ending promises a format that it will not have. The one input that may be
 * replaced is a LOCATION that is saved over itself. `command` is one of MR_FOR_*.
 */
bool mr_output_names_check(const struct mr_options *options, unsigned command,
                           struct mr_error *error);

#endif
