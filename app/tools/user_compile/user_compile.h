/*
 * Compiles the user's loop, between a prelude from assets/user_loop and a wrapper that calls the
 * user's `iterate`. The file's lines keep their numbers. Destroy a result even after a failure.
 */
#ifndef MR_APP_TOOLS_USER_COMPILE_USER_COMPILE_H
#define MR_APP_TOOLS_USER_COMPILE_USER_COMPILE_H

#include "app/tools/toolchain/compile.h"

#define MR_USER_KERNEL_SYMBOL "mr_user_loop"
#define MR_USER_CALL_FILE "mandelroll-call" /* the wrapper's file name in a compiler's log */

struct mr_user_source {
    const char *path; /* absolute; headers are looked for beside it */
    const char *text;
};

/* Compiles for a card, with the given compiler and its options. */
bool mr_user_compile_with(struct mr_compiled *compiled, const struct mr_compiler *compiler,
                          struct mr_user_source source, struct mr_error *error);

/* Tries NVRTC, which is quick, and then nvcc, which has every header. `name` says which it used. */
bool mr_user_compile_cuda(struct mr_compiled *compiled, struct mr_user_source source, int arch,
                          char name[48], struct mr_error *error);

/* Compiles for the CPU, with $CXX or c++. The result's `cubin` holds a shared library. */
bool mr_user_compile_cpu(struct mr_compiled *compiled, struct mr_user_source source,
                         enum mr_isa isa, char name[48], struct mr_error *error);

#endif
