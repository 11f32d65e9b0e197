/*
 * The dynamic linker shows an auditor only the calls that go through a PLT. Code that was compiled
 * with -fno-plt, such as conda's PyCUDA, has none.
 */
#ifndef MR_APP_TOOLS_TUNE_HOOK_RELOCATIONS_H
#define MR_APP_TOOLS_TUNE_HOOK_RELOCATIONS_H

#include <link.h>

/*
 * Marks a library's relocations for CUDA's functions as those of a PLT, which the linker fills in
 * alike. Call it before the library is relocated. It changes only the copy in memory.
 */
void mr_relocations_expose(const struct link_map *library);

#endif
