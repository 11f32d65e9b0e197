/* Keeps a report from replacing what a command reads. */
#ifndef MR_APP_LAB_INPUTS_H
#define MR_APP_LAB_INPUTS_H

#include "app/options.h"

/* Fails if --json or --plot names an operand's file, or any existing source file or array. */
bool mr_inputs_check_spared(const struct mr_options *options, struct mr_error *error);

#endif
