/* Writes a view and its palette as text: our JSON, a .kfr or a .f3.toml. */
#ifndef MR_RENDER_FORMATS_LOCATION_WRITER_H
#define MR_RENDER_FORMATS_LOCATION_WRITER_H

#include "render/colour/palette.h"
#include "render/place/view.h"

enum mr_location_format { MR_LOCATION_JSON, MR_LOCATION_KFR, MR_LOCATION_F3 };

/* Chooses the format by the name's ending, in any letter case. */
bool mr_location_writer_format_of(const char *path, enum mr_location_format *format,
                                  struct mr_error *error);

/* ASCII, for the caller to free. JSON and a .kfr leave out a limit of 0. Only JSON can hold a Julia
 * set. */
char *mr_location_writer_text(enum mr_location_format format, const struct mr_view *view,
                              const struct mr_palette *palette);

#endif
