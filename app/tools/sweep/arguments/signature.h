/*
 * Checks --arg and --symbol against the kernel's parameters and the cubin's variables, since a
 * launch accepts any bytes.
 */
#ifndef MR_APP_TOOLS_SWEEP_ARGUMENTS_SIGNATURE_H
#define MR_APP_TOOLS_SWEEP_ARGUMENTS_SIGNATURE_H

#include "app/tools/sweep/arguments/arguments.h"
#include "app/tools/toolchain/cubin.h"

/* A type such as "float const*", for the caller to free; empty for an extern "C" kernel. */
char *mr_signature_parameter_type(const struct mr_cubin_kernel *kernel, size_t index);

/* Checks the arguments' number and sizes, and their kinds where the signature has plain types. */
bool mr_signature_check(const struct mr_cubin_kernel *kernel, const struct mr_arguments *arguments,
                        struct mr_error *error);

/*
 * Sets symbols[i] to the driver's name for each input i that is a --symbol. Fails if the variable
 * is missing or too small.
 */
bool mr_signature_find_symbols(const struct mr_cubin *cubin, const struct mr_arguments *arguments,
                               const char *symbols[MR_MAX_BUFFERS], struct mr_error *error);

/* Appends the kernel's signature and its parameters' sizes to the error. Always false. */
bool mr_signature_explain(const struct mr_cubin_kernel *kernel, struct mr_error *error);

#endif
