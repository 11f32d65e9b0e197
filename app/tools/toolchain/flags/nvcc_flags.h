/* The one table of the flags of nvcc, and of those of clang and NVRTC that mean the same. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_FLAGS_NVCC_FLAGS_H
#define MR_APP_TOOLS_TOOLCHAIN_FLAGS_NVCC_FLAGS_H

#include <stdbool.h>

enum mr_flag_kind {
    MR_FLAG_UNKNOWN,
    MR_FLAG_PLAIN,  /* passed on as it is */
    MR_FLAG_UNUSED, /* concerns only inputs, outputs, linking or warnings */
    MR_FLAG_ARCH,
    MR_FLAG_RELOCATABLE,
    MR_FLAG_STANDARD,
    MR_FLAG_HOST_OPTIONS, /* its value is options for the host compiler */
    MR_FLAG_TOOL_OPTIONS, /* its value is options for another of nvcc's stages */
    MR_FLAG_HOST_COMPILER,
    MR_FLAG_OPTIONS_FILE,
    /*
     * The preprocessor's flags mean the same to every compiler. They must stay last in this list.
     */
    MR_FLAG_MACRO,
    MR_FLAG_FOLDER,
    MR_FLAG_SYSTEM_FOLDER,
    MR_FLAG_HEADER,
};

struct mr_nvcc_flag {
    enum mr_flag_kind kind;
    const char *word;
    const char *name;  /* nvcc's short spelling; NULL for a flag that keeps its own */
    const char *value; /* or NULL */
    bool takes_next;   /* the value is the next word, and is NULL if there is no such word */
    bool needs_nvcc;   /* NVRTC has no such option, and no use for it */
};

/* `next` is the word after this one, or NULL. The result points into both. */
struct mr_nvcc_flag mr_nvcc_flag_read(const char *word, const char *next);

#endif
