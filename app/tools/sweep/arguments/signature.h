/*
 * Checks --arg and --symbol against the kernel's parameters and the cubin's variables, since a
 * launch accepts any bytes.
 */
#ifndef MR_APP_TOOLS_SWEEP_ARGUMENTS_SIGNATURE_H
#define MR_APP_TOOLS_SWEEP_ARGUMENTS_SIGNATURE_H

#include "app/tools/sweep/arguments/arguments.h"
#include "app/tools/toolchain/cubin.h"

/* Their number and sizes; and, where the signature names plain types, their kinds. */
bool mr_signature_check(const struct mr_cubin_kernel *kernel, const struct mr_arguments *arguments,
                        struct mr_error *error);

/* Finds the driver's symbol for each --symbol, by its index among the inputs, if it has room. */
bool mr_signature_find_symbols(const struct mr_cubin *cubin, const struct mr_arguments *arguments,
                               const char *symbols[MR_MAX_BUFFERS], struct mr_error *error);

/* Puts the signature and its parameters' sizes after the message. Always false. */
bool mr_signature_explain(const struct mr_cubin_kernel *kernel, struct mr_error *error);

#endif
