/* CUDA source to a cubin, by nvcc or NVRTC. It needs no GPU, and several threads may compile. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_COMPILE_H
#define MR_APP_TOOLS_TOOLCHAIN_COMPILE_H

#include "app/tools/source/edits.h"
#include "app/tools/toolchain/compiler.h"
#include "app/tools/toolchain/path_aliases.h"

struct mr_compile_input {
    const char *path; /* the main file; with `text`, only its name in messages */
    const char *text; /* NULL, or a source that is no file, such as a script's string */

    /*
     * The next two may be NULL. Neither changes a file on disk, and the analysis still reads the
     * unchanged source, beside any `preprocessed` text.
     */
    const char *unsaved; /* compiled in place of the main file, whose line numbers it must keep */
    const GArray *edits; /* to the main file and to its headers */
};

typedef struct mr_compiled {
    char *cubin;
    size_t cubin_size;
    char *ptx;
    char *log; /* warnings, errors and ptxas's resources, with the user's paths and lines */
    char *preprocessed; /* the device's source with its macros expanded; only nvcc gives it */
    char *symbol;       /* the instance that a --kernel 'name<args>' stands for; otherwise NULL */
    char *text;         /* a copy of the input's `text`, or NULL */
    struct mr_path_aliases aliases; /* of the files that the PTX and the cubin name */
    double elapsed_ms;
    bool rejected;    /* the compiler ran and refused the source: `log` says why */
    bool altered;     /* a file was edited */
    bool is_prebuilt; /* it was read from a binary, whose sources may have changed since */
    bool is_built_in; /* it was read from this program, so its sources are the embedded ones */
} mr_compiled;

/* A --kernel such as 'name<args>' is instantiated. Destroy the result even after a failure. */
bool mr_compile(struct mr_compiled *compiled, const struct mr_compiler *compiler,
                const struct mr_compile_input *input, struct mr_error *error);

/* Makes the cubin and the log from `ptx`, by ptxas, for an architecture such as "sm_90". */
bool mr_compile_ptx(struct mr_compiled *compiled, const char *arch, struct mr_error *error);

void mr_compiled_destroy(struct mr_compiled *compiled);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mr_compiled, mr_compiled_destroy)

/* Prints the log on standard error, without ptxas's resources. */
void mr_compiled_say(const struct mr_compiled *compiled);

#endif
