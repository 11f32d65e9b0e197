/* The child process in which a compiler runs. Any thread may call this function. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_COMPILE_CHILD_H
#define MR_APP_TOOLS_TOOLCHAIN_COMPILE_CHILD_H

#include "app/support/process.h"
#include "app/tools/toolchain/compiler.h"

/* The files that the compiler makes in the scratch folder. nvcc names the PTX after its input. */
#define MR_PTX_FILE "8.ptx"
#define MR_PREPROCESSED_FILE "8.cpp1.ii"
#define MR_CUBIN_FILE "8.cubin"

/*
 * Compiles the text `source`, with the result of mr_process_run. The compiler's log is the child's
 * output. The first of the NULL-terminated `words` is nvcc itself, or the library of NVRTC.
 */
bool mr_compile_child_run(struct mr_process *process, const struct mr_compiler *compiler,
                          const char *scratch, const char *source, char *const *words,
                          struct mr_error *error);

/* A program that compiles must take this role. */
extern const struct mr_process_role mr_compile_child_role;

#endif
