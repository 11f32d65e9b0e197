#include "app/tools/toolchain/compile_options.h"

#include <glib.h>

struct mr_compile_options mr_compile_options_copy(const struct mr_compile_options *options)
{
    struct mr_compile_options copy = *options;
    copy.defines = mr_names_copy(&options->defines);
    copy.includes = mr_names_copy(&options->includes);
    copy.extra = mr_names_copy(&options->extra);
    return copy;
}

void mr_compile_options_destroy(struct mr_compile_options *options)
{
    g_free((void *)options->defines.items);
    g_free((void *)options->includes.items);
    g_free((void *)options->extra.items);
    *options = (struct mr_compile_options){0};
}
