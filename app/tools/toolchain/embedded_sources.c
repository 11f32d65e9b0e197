#include "app/tools/toolchain/embedded_sources.h"

#include "app/support/text.h"

const struct mr_embedded_source *mr_embedded_sources_find(const char *path)
{
    for (const struct mr_embedded_source *source = mr_embedded_sources; source->path; source++) {
        if (mr_text_path_ends(path, source->path)) {
            return source;
        }
    }
    return NULL;
}
