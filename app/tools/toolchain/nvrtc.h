/* Finds and runs NVRTC. It is loaded only in child processes, so that a time limit can stop it. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_NVRTC_H
#define MR_APP_TOOLS_TOOLCHAIN_NVRTC_H

#include "app/support/process.h"

/*
 * Chooses the best NVRTC for an architecture such as "sm_90". Gives its name with its version, its
 * library, and its folder of headers, which is NULL if there is none. The paths are interned.
 */
bool mr_nvrtc_find(const char *arch, char name[48], const char **library, const char **headers,
                   struct mr_error *error);

/* A program that calls mr_nvrtc_find must take this role. */
extern const struct mr_process_role mr_nvrtc_find_role;

struct mr_nvrtc_job {
    const char *library, *text, *name;
    char **options;                             /* NULL-terminated */
    const char *folder, *ptx_name, *cubin_name; /* where the results go */
};

/* Call it only in a child process. As with nvcc, the log goes to standard error. */
bool mr_nvrtc_compile(const struct mr_nvrtc_job *job);

#endif
