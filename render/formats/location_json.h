/* Our own location format: any JSON document with a "view", and perhaps a palette. */
#ifndef MR_RENDER_FORMATS_LOCATION_JSON_H
#define MR_RENDER_FORMATS_LOCATION_JSON_H

#include "render/formats/reader.h"

enum mr_evidence mr_location_json_recognize(const char *text);
bool mr_location_json_read(struct mr_reader *reader, char *text);
char *mr_location_json_text(const struct mr_view *view, const struct mr_palette *palette);

/* Adds "view", "palette" and "colouring". */
void mr_location_json_add(json_t *document, const struct mr_view *view,
                          const struct mr_palette *palette);

#endif
