/* Finds the numbers in free text, each with its sign and its label. coordinates.c makes the view.
 */
#ifndef MR_RENDER_FORMATS_POSTED_COORDINATE_SCAN_H
#define MR_RENDER_FORMATS_POSTED_COORDINATE_SCAN_H

#include "kernels/error.h"
#include "render/formats/posted/coordinate_label.h"

#define MR_MAX_SCANNED_NUMBERS 2000

struct mr_scanned_number {
    struct mr_coordinate_label label;
    char *text;              /* plain; or, if it is malformed, as it is written */
    const char *start, *end; /* in the scan's text, from its sign to its unit */
    unsigned line;
    bool has_point, imaginary, malformed;
    bool dashed;     /* a dash stands before it that may or may not be its sign */
    bool follows;    /* the number before it, as in "a, b" or "a + bi", with no label between */
    bool summed;     /* it follows as in "a + b", with no i on either */
    bool stray;      /* bare digits on the line after a number, which may be the rest of that */
    bool ends_range; /* that the number before it begins, as in "a to b" */
};

/* It owns all three. Zeroed, or after a failure, it may be destroyed. */
struct mr_coordinate_scan {
    char *text; /* with HTML, LaTeX and a URL's escapes undone */
    char *storage;
    struct mr_scanned_number *numbers;
    size_t count;
};

/* The text has been through mr_plain_text_normalize. */
bool mr_coordinate_scan_init(struct mr_coordinate_scan *scan, const char *text,
                             struct mr_error *error);
void mr_coordinate_scan_destroy(struct mr_coordinate_scan *scan);

/* How many numbers the list has from this one on, each of which `follows` the last. */
size_t mr_coordinate_scan_list_length(const struct mr_coordinate_scan *scan,
                                      const struct mr_scanned_number *first);

#endif
