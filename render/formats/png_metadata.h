/* The text chunks that let a PNG reopen as a location: our JSON, and .kfr for other programs. */
#ifndef MR_RENDER_FORMATS_PNG_METADATA_H
#define MR_RENDER_FORMATS_PNG_METADATA_H

#include "render/colour/palette.h"
#include "render/formats/png_writer.h"

#define MR_PNG_OWN_KEY "Mandelroll"
#define MR_PNG_SHARED_KEY "Comment"

/* It is safe to destroy when zeroed. */
struct mr_png_metadata {
    struct mr_png_text texts[3]; /* a screenshot adds a third text, which is freed too */
    size_t count;
};

struct mr_png_metadata mr_png_metadata_of(const struct mr_view *view,
                                          const struct mr_palette *palette);
void mr_png_metadata_destroy(struct mr_png_metadata *metadata);

#endif
