/* Changes a location in its own file's text, and keeps all else that the text has. */
#ifndef MR_RENDER_FORMATS_LOCATION_UPDATE_H
#define MR_RENDER_FORMATS_LOCATION_UPDATE_H

#include "render/formats/location_writer.h"
#include "render/place/location.h"

/*
 * The text of the file at `path`, with only those settings rewritten in which it differs from the
 * wanted location. For the caller to free; or NULL, as when the file does not have this format's
 * layout.
 */
char *mr_location_update_text(enum mr_location_format format, const char *path,
                              const struct mr_location *wanted, struct mr_error *error);

#endif
