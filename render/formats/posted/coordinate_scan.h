/* Finds the numbers in free text, each with its sign and label. coordinates.c makes the view. */
#ifndef MR_RENDER_FORMATS_POSTED_COORDINATE_SCAN_H
#define MR_RENDER_FORMATS_POSTED_COORDINATE_SCAN_H

#include "kernels/error.h"
#include "render/formats/posted/coordinate_label.h"

#define MR_MAX_SCANNED_NUMBERS 2000

struct mr_scanned_number {
    struct mr_coordinate_label label;
    char *text;              /* the number in plain form; or as written, if it is malformed */
    const char *start, *end; /* in the scan's text, from its sign to its unit */
    unsigned line;
    bool has_point, imaginary, malformed;
    bool dashed;     /* a dash stands before it that may or may not be its sign */
    bool follows;    /* it is in one list with the previous number, as in "a, b" or "a + bi" */
    bool summed;     /* it is the b of "a + b", where neither has an i */
    bool stray;      /* bare digits on a new line, which may be the rest of the previous number */
    bool ends_range; /* it is the b of "a to b" */
};

/* The scan owns its text and arrays. It is safe to destroy when zeroed, or after a failure. */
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

/* The length of the list that starts at this number. Each later member has `follows` set. */
size_t mr_coordinate_scan_list_length(const struct mr_coordinate_scan *scan,
                                      const struct mr_scanned_number *first);

#endif
