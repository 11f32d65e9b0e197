/* Chooses a CUDA compiler, nvcc or NVRTC, and the architecture to compile for. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_COMPILER_H
#define MR_APP_TOOLS_TOOLCHAIN_COMPILER_H

#include "app/tools/toolchain/compile_options.h"
#include "kernels/device/device.h"

enum mr_compiler_kind { MR_COMPILER_NVCC, MR_COMPILER_NVRTC };

/* A compiler that is known to exist, and its settings. It owns nothing, and may be copied. */
struct mr_compiler {
    enum mr_compiler_kind kind;
    char name[48]; /* such as "nvcc 13.0.88" */
    char arch[16]; /* such as "sm_90" */
    double limit_s;
    bool ptx_only;                     /* stop before ptxas, with no cubin */
    const char *program;               /* nvcc itself, or the library of NVRTC */
    const char *headers;               /* the folder that goes with NVRTC; or NULL */
    const char *host;                  /* nvcc's host compiler, from CUDAHOSTCXX; or NULL */
    struct mr_compile_options options; /* its lists are borrowed; see mr_compile_options_copy */
};

/* Checks the form of --compiler, --arch and --timeout: a failure is a usage error. */
bool mr_compile_options_check(const struct mr_compile_options *options, struct mr_error *error);

/* NVRTC if --compiler asks for it, or if there is neither a --compiler nor an nvcc. */
enum mr_compiler_kind mr_compiler_kind_for(const struct mr_compile_options *options);

/*
 * Finds the compiler. With no --arch it compiles for `device`. If that is NULL or the CPU, it
 * compiles for the first card, or else for sm_90. It does not start CUDA in this process.
 */
bool mr_compiler_open(struct mr_compiler *compiler, const struct mr_compile_options *options,
                      const struct mr_device *device, struct mr_error *error);

/* The compiler's name and options in one line, for reports. The caller frees it. */
char *mr_compiler_describe(const struct mr_compiler *compiler);

/* True if a failed compile's log blames the installation. The error then says what to install. */
bool mr_compiler_is_unfit(const struct mr_compiler *compiler, const char *log,
                          struct mr_error *error);

#endif
