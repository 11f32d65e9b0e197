#include "render/formats/png_metadata.h"

#include <stdlib.h>

#include "render/formats/location_writer.h"

struct mr_png_metadata mr_png_metadata_of(const struct mr_view *view,
                                          const struct mr_palette *palette)
{
    return (struct mr_png_metadata){
        {{MR_PNG_OWN_KEY, mr_location_writer_text(MR_LOCATION_JSON, view, palette)},
         {MR_PNG_SHARED_KEY, mr_location_writer_text(MR_LOCATION_KFR, view, palette)}},
        .count = 2};
}

void mr_png_metadata_destroy(struct mr_png_metadata *metadata)
{
    for (size_t i = 0; i < metadata->count; i++) {
        free((char *)metadata->texts[i].text);
    }
    *metadata = (struct mr_png_metadata){0};
}
