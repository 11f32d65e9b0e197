/* Text that is built into the program for `inspect` and `lab`: see assets/CMakeLists.txt. */
#ifndef MR_APP_TOOLS_TOOLCHAIN_EMBEDDED_SOURCES_H
#define MR_APP_TOOLS_TOOLCHAIN_EMBEDDED_SOURCES_H

#include "render/support/assets.h"

/* `path` is relative to the project, such as "kernels/portable.h". A NULL path ends the table. */
struct mr_embedded_source {
    const char *path;
    const struct mr_asset *asset;
};

/* The sources of the CUDA kernels, and of the experiments. */
extern const struct mr_embedded_source mr_embedded_sources[];

/* The source whose path is the end of `path`, or NULL. */
const struct mr_embedded_source *mr_embedded_sources_find(const char *path);

#endif
