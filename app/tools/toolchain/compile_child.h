/*
 * The process that a compiler runs in: this program, started afresh. A mere copy could inherit a
 * lock that another thread holds, and wait for it for ever. Any thread may call these.
 */
#ifndef MR_APP_TOOLS_TOOLCHAIN_COMPILE_CHILD_H
#define MR_APP_TOOLS_TOOLCHAIN_COMPILE_CHILD_H

#include "app/support/process.h"

/* Below the scratch folder: what the compiler makes. nvcc names the PTX after its input. */
#define MR_PTX_FILE "8.ptx"
#define MR_PREPROCESSED_FILE "8.cpp1.ii"
#define MR_CUBIN_FILE "8.cubin"

struct mr_compile_child {
    bool is_nvrtc;
    const char *scratch, *source; /* what the aliases lead to: a folder, and a text */
    char *const *arguments;       /* the first is nvcc itself, or the library of NVRTC */
    size_t count;
    double limit_s;
};

/* As mr_process_try. The compiler's log is the process's output. */
bool mr_compile_child_run(struct mr_process *process, const struct mr_compile_child *child,
                          struct mr_error *error);

/* Finds the best NVRTC for an architecture such as "sm_90". `headers` may become empty. */
bool mr_compile_child_find_nvrtc(const char *arch, char name[48], char library[PATH_MAX],
                                 char headers[PATH_MAX], struct mr_error *error);

/* A program that compiles must begin with this. In such a child, it never returns. */
void mr_compile_child_run_if_called(int argc, char **argv);

#endif
