/* The CUDA source that a program compiled as it ran, from the journal of its survey. */
#ifndef MR_APP_TOOLS_TUNE_SEEN_COMPILES_H
#define MR_APP_TOOLS_TUNE_SEEN_COMPILES_H

#include <glib.h>

#include "app/tools/toolchain/project/compile_commands.h"
#include "app/tools/tune/hook/journal.h"

struct mr_seen_compile {
    char *text;
    struct mr_compile_command command; /* only `folder` and `words`, from "nvcc" or "nvrtc" on */
    char *nvrtc;                       /* its library; NULL for nvcc */
    bool is_for_torch;
};

/* An array of struct mr_seen_compile, for g_array_unref. */
GArray *mr_seen_compiles_read(struct mr_records journal);

#endif
