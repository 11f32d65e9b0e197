/* Finds and runs NVRTC. It is loaded only in child processes, so that a time limit can stop it. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_NVRTC_H
#define MR_APP_TOOLS_TOOLCHAIN_NVRTC_H

#include "app/support/process.h"

/*
 * Chooses the best NVRTC for an architecture such as "sm_90", starting with `first`, which may be
 * NULL. Gives its name with its version, its library, and its folder of headers, which is NULL if
 * there is none. The paths are interned.
 */
bool mr_nvrtc_find(const char *arch, const char *first, char name[48], const char **library,
                   const char **headers, struct mr_error *error);

/*
 * main() must pass both roles to mr_process_take_role. The compile role's arguments are the library
 * and the options. It reads and writes the files of path_aliases.h, and its log goes to standard
 * error.
 */
extern const struct mr_process_role mr_nvrtc_find_role, mr_nvrtc_compile_role;

#endif
