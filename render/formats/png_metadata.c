#include "render/formats/png_metadata.h"

#include <stdlib.h>

#include "render/formats/location_writer.h"

bool mr_png_metadata_init(struct mr_png_metadata *metadata, const struct mr_view *view,
                          const struct mr_palette *palette, struct mr_error *error)
{
    *metadata = (struct mr_png_metadata){
        {{MR_PNG_OWN_KEY, mr_location_writer_text(MR_LOCATION_JSON, view, palette, error)},
         {MR_PNG_SHARED_KEY, mr_location_writer_text(MR_LOCATION_KFR, view, palette, error)}},
        2};
    if (!metadata->texts[0].text || !metadata->texts[1].text) {
        mr_png_metadata_destroy(metadata);
    }
    return metadata->count > 0;
}

void mr_png_metadata_destroy(struct mr_png_metadata *metadata)
{
    for (size_t i = 0; i < metadata->count; i++) {
        free((char *)metadata->texts[i].text);
    }
    *metadata = (struct mr_png_metadata){0};
}
