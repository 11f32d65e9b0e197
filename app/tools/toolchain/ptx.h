/* Reads PTX: a kernel's text, the target and the source files. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_PTX_H
#define MR_APP_TOOLS_TOOLCHAIN_PTX_H

#include "app/tools/toolchain/elf.h"

/* A kernel's text, from .entry to the closing brace. Lines end with a newline or a zero byte. */
struct mr_bytes mr_ptx_find_entry(struct mr_bytes ptx, const char *symbol);

/* The number on the .target line, such as 90, or 0. `suffix` gets the letter after it, if any. */
int mr_ptx_target(struct mr_bytes ptx, char suffix[2]);

/* Whether it was compiled with -G, and so not optimised. */
bool mr_ptx_is_debug(struct mr_bytes ptx);

/* Whether NVVM's optimiser was off, as under -Xcicc -O0, which leaves no note of itself. */
bool mr_ptx_is_unoptimised(struct mr_bytes ptx);

/* Decodes C's escapes into the interned `*path`. Returns the closing quote, or the text's end. */
const char *mr_ptx_unescape(const char *from, const char **path);

/* A .file line. Its strings are interned. */
struct mr_ptx_file {
    unsigned long number;
    const char *path;
    const char *listed; /* the path as nvdisasm prints it, which may garble its backslashes */
};

/* Reads the next .file line and moves past it. False if there is none, or if `*ptx` is NULL. */
bool mr_ptx_take_file(const char **ptx, struct mr_ptx_file *file);

/* Returns the first line, and moves `ptx` past it. */
struct mr_bytes mr_ptx_take_line(struct mr_bytes *ptx);

#endif
