/* Finds the edges of a view among scanned numbers: "xmin = a", "xlim = (a, b)", "a < x < b". */
#ifndef MR_RENDER_FORMATS_POSTED_COORDINATE_BOUNDS_H
#define MR_RENDER_FORMATS_POSTED_COORDINATE_BOUNDS_H

#include "render/formats/posted/coordinate_scan.h"

struct mr_coordinate_bounds {
    struct mr_bounded_axis {
        const struct mr_scanned_number *ends[2]; /* in the order of the text */
        char sides[2][8];                        /* what each is called, such as "min" or "0" */
        /* How many different ends were found; 3 means more than two. */
        size_t count;
    } axes[2];                           /* Re, then Im */
    bool is_end[MR_MAX_SCANNED_NUMBERS]; /* for each number of the scan */
};

/* It finds nothing unless an axis has two ends, since x0 and y0 alone are a centre. */
void mr_coordinate_bounds_find(struct mr_coordinate_bounds *bounds,
                               const struct mr_coordinate_scan *scan);

#endif
