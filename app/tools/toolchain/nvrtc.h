/* NVRTC. Only a child process calls these: that is what lets a time limit stop it. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_NVRTC_H
#define MR_APP_TOOLS_TOOLCHAIN_NVRTC_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Chooses the best NVRTC for an architecture such as 90. Prints its name with its version, its
 * library and its folder of headers, with a zero byte between them.
 */
bool mr_nvrtc_introduce(int arch);

struct mr_nvrtc_job {
    const char *library, *text, *name;
    const char *const *options;
    size_t option_count;
    const char *folder, *ptx_name, *cubin_name; /* where the results go */
};

/* As with nvcc, the log goes to standard error. */
bool mr_nvrtc_compile(const struct mr_nvrtc_job *job);

#endif
