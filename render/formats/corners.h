/* Makes a view from the coordinates of its edges, with an exact centre. */
#ifndef MR_RENDER_FORMATS_CORNERS_H
#define MR_RENDER_FORMATS_CORNERS_H

#include "render/formats/reader.h"

/* Fractint's own files are stretched or skewed by up to this much without meaning to be. */
#define MR_FRACTINT_STRETCH_TOLERANCE 0.03
#define MR_FRACTINT_SKEW_TOLERANCE_DEGREES 1.0

/* Sets the centre, span, angle and mirror from a .par's `corners`. */
bool mr_corners_read_fractint(struct mr_reader *reader, struct mr_setting corners);

/* Both ends of Re, and then both of Im, each in either order. */
bool mr_corners_read_bounds(struct mr_reader *reader, const struct mr_setting ends[4]);

#endif
