/* Fractint's .par files: entries like `Name { key=value ... }`. */
#ifndef MR_RENDER_FORMATS_FRACTINT_PAR_H
#define MR_RENDER_FORMATS_FRACTINT_PAR_H

#include "render/formats/reader.h"

/* In a location's `entries`, this marks an entry whose formula is not the Mandelbrot set's. */
#define MR_PAR_UNDRAWABLE ": cannot be drawn)"

enum mr_evidence mr_fractint_par_recognize(const char *text);
bool mr_fractint_par_read(struct mr_reader *reader, char *text);

#endif
