/* Fraktaler 3's and rust-fractal's locations, which are both TOML. */
#ifndef MR_RENDER_FORMATS_LOCATION_TOML_H
#define MR_RENDER_FORMATS_LOCATION_TOML_H

#include "render/formats/reader.h"

enum mr_evidence mr_location_toml_recognize(const char *text);
bool mr_location_toml_read(struct mr_reader *reader, char *text);

/* Writes Fraktaler 3's format, which cannot hold a palette. */
char *mr_location_toml_text(const struct mr_view *view, const struct mr_palette *palette);

#endif
