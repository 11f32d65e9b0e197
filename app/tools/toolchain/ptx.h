/* Finds a kernel's text in PTX. Results point into the PTX that was given. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_PTX_H
#define MR_APP_TOOLS_TOOLCHAIN_PTX_H

#include <limits.h>

#include "app/tools/toolchain/cubin.h"
#include "app/tools/toolchain/elf.h"

/* From its .entry to its closing brace. Lines may end with a newline or a zero byte. */
struct mr_bytes mr_ptx_find_entry(struct mr_bytes ptx, const char *symbol);

/* The same in the PTX that the cubin carries, which has no .loc lines. */
struct mr_bytes mr_ptx_of_kernel(const struct mr_cubin *cubin,
                                 const struct mr_cubin_kernel *kernel);

/* The architecture of its .target line, such as 90, and any letter after that; or 0. */
int mr_ptx_target(struct mr_bytes ptx, char suffix[2]);

/* Decodes C's escapes up to a closing quote or the end, and gives where that is. */
const char *mr_ptx_unescape(const char *from, char path[PATH_MAX]);

/* A .file line. */
struct mr_ptx_file {
    unsigned long number;
    char path[PATH_MAX];
    char listed[PATH_MAX]; /* as nvdisasm spells it, which cannot always be decoded */
};

/* Reads the next one, and moves past it. False if there is none, or if the PTX is NULL. */
bool mr_ptx_take_file(const char **ptx, struct mr_ptx_file *file);

/* Cuts the first line off. */
struct mr_bytes mr_ptx_take_line(struct mr_bytes *ptx);

#endif
