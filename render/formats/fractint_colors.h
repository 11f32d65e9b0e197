/* The `colors=` of a Fractint .par: three characters a colour, and <n> for n blended ones. */
#ifndef MR_RENDER_FORMATS_FRACTINT_COLORS_H
#define MR_RENDER_FORMATS_FRACTINT_COLORS_H

#include "render/formats/reader.h"

/* Sets the location's palette. Entry 0 colours the inside, unless `inside` names another entry. */
bool mr_fractint_colors_read(struct mr_reader *reader, struct mr_setting colors,
                             struct mr_setting inside);

#endif
