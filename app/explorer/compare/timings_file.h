/* The JSON that holds a run's timings: a file of its own, or a text in a screenshot's PNG. */
#ifndef MR_APP_EXPLORER_COMPARE_TIMINGS_FILE_H
#define MR_APP_EXPLORER_COMPARE_TIMINGS_FILE_H

#include <jansson.h>

#include "render/formats/png_metadata.h"

/* Adds a screenshot's timings to its PNG's texts. File paths and typed text are not copied. */
void mr_timings_file_embed(struct mr_png_metadata *metadata, const json_t *screenshot);

/*
 * A new reference to the document, or NULL. The error leaves out the path. For a PNG with no
 * timings, this reads the JSON of the same name, if that shows the same view.
 */
json_t *mr_timings_file_read(const char *path, struct mr_error *error);

#endif
