/* Turns a number as people write it (0.743 643 887, 1,000,000, 2.5 x 10^8) into a plain one. */
#ifndef MR_RENDER_SUPPORT_LOOSE_NUMBER_H
#define MR_RENDER_SUPPORT_LOOSE_NUMBER_H

#include "kernels/error.h"

/* How many bytes longer than its source the plain form may be. */
#define MR_LOOSE_NUMBER_GROWTH 64

struct mr_loose_number {
    char *plain;     /* the caller's storage, for the number as a plain decimal with no sign */
    const char *end; /* in the source */
    bool has_point;
};

/* Whether a digit is here, or a point and a digit. */
bool mr_loose_number_starts(const char *at);

/*
 * Set `alone` if the text holds only this number. Otherwise a comma or a space usually separates
 * two numbers, and is taken to group digits only where that is clear.
 */
void mr_loose_number_read(struct mr_loose_number *number, const char *at, bool alone);

/*
 * The plain form of a text that is one number, with its sign, and after it only characters of
 * `units`. Any other text is copied, for its reader to refuse. The caller frees it.
 */
char *mr_loose_number_plain(const char *text, const char *units);

#endif
