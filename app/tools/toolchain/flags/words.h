/* The rules by which nvcc and a shell split text into words. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_FLAGS_WORDS_H
#define MR_APP_TOOLS_TOOLCHAIN_FLAGS_WORDS_H

#include <glib.h>

#include "kernels/error.h"

/*
 * Splits a list as nvcc does: double quotes protect separators, and a backslash protects a
 * separator, a quote or a backslash. Empty parts are left out. The caller frees the result with
 * g_strfreev.
 */
char **mr_words_split_list(const char *text, const char *separators, bool keeps_quotes);

/* Splits as a shell does, but expands nothing. Free it with g_strfreev; NULL for an open quote. */
char **mr_words_split_shell(const char *text, struct mr_error *error);

#endif
