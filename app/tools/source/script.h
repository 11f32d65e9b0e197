/*
 * The CUDA source in the strings of a Python script, as written for PyCUDA, CuPy or PyTorch's
 * load_inline. The script is only read, never run. Each string that would be compiled is a module.
 */
#ifndef MR_APP_TOOLS_SOURCE_SCRIPT_H
#define MR_APP_TOOLS_SOURCE_SCRIPT_H

#include "app/tools/source/source.h"

enum mr_script_library { MR_SCRIPT_PYCUDA, MR_SCRIPT_CUPY, MR_SCRIPT_TORCH };

struct mr_script_module {
    /*
     * It has the script's real path and line numbers. Compile its `text` under that path. Edits of
     * it, as edits.h makes them, give a patch for the script.
     */
    struct mr_source *source;
    uint32_t line; /* where the string with its first kernel starts */
    enum mr_script_library library;
    bool uses_nvrtc;
    bool needs_headers; /* of its library */
    GPtrArray *options; /* the script's options for the compiler, with a NULL after the last */
    char note[200];     /* sentences on what could not be followed; may be empty */
};

typedef struct mr_script {
    struct mr_script_module *modules; /* in the order of their lines */
    size_t count;
    GArray
        *templates; /* of uint32_t: the lines of kernels that the script completes when it runs */
    struct mr_sources sources;
} mr_script;

/* Whether the path ends in .py. */
bool mr_script_is_one(const char *path);

/* It fails if there is neither a module nor a template. Destroy the result either way. */
bool mr_script_read(struct mr_script *script, const char *path, struct mr_error *error);
void mr_script_destroy(struct mr_script *script);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mr_script, mr_script_destroy)

/* Prints a line for each template. With no module it fails, and the last line is the error. */
bool mr_script_say_templates(const struct mr_script *script, const char *path,
                             struct mr_error *error);

/* False if only other modules are seen to define what --kernel names. `kernel` may be NULL. */
bool mr_script_may_hold(const struct mr_script *script, size_t module, const char *kernel);

/*
 * The module with that kernel and with code on that line; NULL and 0 stand for any. It fails unless
 * that leaves one string. If the script compiles that string twice, the first is taken.
 */
const struct mr_script_module *mr_script_choose(const struct mr_script *script, const char *kernel,
                                                uint32_t line, struct mr_error *error);

#endif
