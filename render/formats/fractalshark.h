/* The text that FractalShark copies to the clipboard. Most of its lines are statistics. */
#ifndef MR_RENDER_FORMATS_FRACTALSHARK_H
#define MR_RENDER_FORMATS_FRACTALSHARK_H

#include "render/formats/reader.h"

enum mr_evidence mr_fractalshark_recognize(const char *text);
bool mr_fractalshark_read(struct mr_reader *reader, char *text);

#endif
