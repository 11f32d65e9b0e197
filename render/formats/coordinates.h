/*
 * Coordinates as people post them: "Re = a, Im = b, Zoom = z" under any usual labels, "a + bi" or
 * "a, b", or as bounds, amid prose, code or a URL. What could mean two things is refused.
 */
#ifndef MR_RENDER_FORMATS_COORDINATES_H
#define MR_RENDER_FORMATS_COORDINATES_H

#include "render/formats/reader.h"

enum mr_evidence mr_coordinates_recognize(const char *text);
bool mr_coordinates_read(struct mr_reader *reader, char *text);

#endif
