#include "render/formats/png_metadata.h"

#include <stdlib.h>

#include "render/formats/location_writer.h"

struct mr_png_metadata mr_png_metadata_of(const struct mr_view *view,
                                          const struct mr_palette *palette)
{
    struct mr_png_metadata metadata = {
        {{MR_PNG_OWN_KEY, mr_location_writer_text(MR_LOCATION_JSON, view, palette)}}, .count = 1};
    if (!view->julia.is_set) { /* a .kfr would open as the Mandelbrot set */
        metadata.texts[metadata.count++] = (struct mr_png_text){
            MR_PNG_SHARED_KEY, mr_location_writer_text(MR_LOCATION_KFR, view, palette)};
    }
    return metadata;
}

void mr_png_metadata_destroy(struct mr_png_metadata *metadata)
{
    for (size_t i = 0; i < metadata->count; i++) {
        free((char *)metadata->texts[i].text);
    }
    *metadata = (struct mr_png_metadata){0};
}
