/* Links to a place in XaoS, Mandelbrot.site and mandelbrot-js, alone or amid other text. */
#ifndef MR_RENDER_FORMATS_SHARE_LINK_H
#define MR_RENDER_FORMATS_SHARE_LINK_H

#include "render/formats/reader.h"

enum mr_evidence mr_share_link_recognize(const char *text);
bool mr_share_link_read(struct mr_reader *reader, char *text);

#endif
