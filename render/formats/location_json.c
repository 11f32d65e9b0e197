#include "render/formats/location_json.h"

#include "render/formats/view_json.h"

static json_t *colour_json(uint32_t colour)
{
    return json_sprintf("#%06x", colour);
}

void mr_location_json_add(json_t *document, const struct mr_view *view,
                          const struct mr_palette *palette)
{
    json_t *colouring =
        json_pack("{s:f, s:f}", "shift", palette->shift, "stretch", palette->stretch);
    if (palette->index == MR_CUSTOM_PALETTE) {
        json_t *cycle = json_array();
        for (size_t i = 0; i < palette->stop_count; i++) {
            json_array_append_new(cycle, colour_json(palette->stops[i]));
        }
        json_object_set_new(colouring, "inside", colour_json(palette->inside));
        json_object_set_new(colouring, "cycle", cycle);
    }
    json_object_update_new(document, json_pack("{s:o, s:s, s:o}", "view", mr_view_to_json(view),
                                               "palette", palette->name, "colouring", colouring));
}

bool mr_location_json_write(FILE *file, const struct mr_view *view,
                            const struct mr_palette *palette)
{
    json_t *document = json_pack("{s:i, s:s}", "schema", MR_JSON_SCHEMA, "version", MR_VERSION);
    mr_location_json_add(document, view, palette);
    bool ok = json_dumpf(document, file, JSON_INDENT(2)) == 0 && fputc('\n', file) != EOF;
    json_decref(document);
    return ok;
}
