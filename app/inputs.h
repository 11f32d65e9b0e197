/* Keeps an output from replacing what a command reads. */
#ifndef MR_APP_INPUTS_H
#define MR_APP_INPUTS_H

#include "app/options.h"

/*
 * Fails if an output names an input's file, or any existing source file. A location may be
 * replaced by a location in the same format. `command` is one of MR_FOR_*.
 */
bool mr_inputs_check_spared(const struct mr_options *options, unsigned command,
                            struct mr_error *error);

#endif
