/* Tells from the words before a number what it stands for: "Re(c) =", "centerX:", "a zoom of". */
#ifndef MR_RENDER_FORMATS_POSTED_COORDINATE_LABEL_H
#define MR_RENDER_FORMATS_POSTED_COORDINATE_LABEL_H

#include <stdbool.h>

/* Quotes, brackets and markup, which may stand round a label or a number and mean nothing. */
#define MR_PADDING " \t\f\v\x1A*\"'`$\\{}()[]|"

enum mr_meaning {
    MR_MEANS_NOTHING,
    MR_MEANS_OTHER,  /* something that is not of the view, such as x_min or "Julia seed" */
    MR_MEANS_CENTER, /* both parts follow */
    MR_MEANS_FORMULA,
    MR_MEANS_RE,
    MR_MEANS_IM,
    MR_MEANS_R, /* "R": the real part if there is an "I", and otherwise a radius */
    MR_MEANS_I,
    MR_MEANS_SPAN,
    MR_MEANS_ZOOM,
    MR_MEANS_RADIUS,
    MR_MEANS_WIDTH,
    MR_MEANS_HALF_WIDTH,
    MR_MEANS_DEPTH, /* a zoom, if too large to be a number of iterations or doublings */
    MR_MEANS_SCALE, /* a zoom, a span, a radius or a pixel's size: programs differ */
    MR_MEANS_LIMIT,
    MR_MEANS_ANGLE,
    MR_MEANS_BAILOUT,
    MR_MEANS_POWER,
    MR_MEANING_COUNT
};

struct mr_coordinate_label {
    enum mr_meaning meaning;
    char word[24]; /* as it is written */
    bool firm;     /* '=', ':' or "is" follows the word, unlike in a title such as "Zoom 2" */
};

/* The label that ends at `end`. It looks no further back than `start`. */
struct mr_coordinate_label mr_coordinate_label_before(const char *start, const char *end);

#endif
