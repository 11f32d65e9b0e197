/* Kalles Fraktaler's .kfr locations and .kfp palettes: lines of `Key: value`. */
#ifndef MR_RENDER_FORMATS_KFR_H
#define MR_RENDER_FORMATS_KFR_H

#include "render/formats/reader.h"

enum mr_evidence mr_kfr_recognize(const char *text);
bool mr_kfr_read(struct mr_reader *reader, char *text);
char *mr_kfr_text(const struct mr_view *view, const struct mr_palette *palette);

#endif
