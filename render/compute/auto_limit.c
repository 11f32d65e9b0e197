#include "render/compute/auto_limit.h"

/* Pixels that escape in the second half of the limit are "late". If there are many, as a share of
 * all pixels or of the unescaped ones, a higher limit would probably let many more escape. */
#define MANY_OF_ALL 0.003
#define MANY_OF_INSIDE 0.02
#define FEW_OF_ALL 0.0002
#define FEW 8
#define BLANK_SHARE 0.05
#define LEAST_PIXELS 64 /* a smaller picture leaves the limit unchanged */

/* A limit is halved only if this many times as many late pixels would not double it again. */
#define MARGIN 3

static bool are_many(double late, const struct mr_tally *tally, size_t pixels)
{
    double inside = (double)(pixels - tally->escaped);
    return late >= FEW && late > FEW_OF_ALL * (double)pixels &&
           (late > MANY_OF_ALL * (double)pixels || late > MANY_OF_INSIDE * inside);
}

bool mr_auto_limit_is_blank(const struct mr_tally *tally, size_t pixels)
{
    return (double)tally->escaped <= BLANK_SHARE * (double)pixels;
}

uint32_t mr_auto_limit_suggest(uint32_t limit, const struct mr_tally *tally, size_t pixels)
{
    if (pixels < LEAST_PIXELS) {
        return limit;
    }
    if (are_many((double)tally->past_half, tally, pixels)) {
        return limit < MR_MOST_AUTO_LIMIT ? MR_MIN(2 * limit, MR_MOST_AUTO_LIMIT) : limit;
    }
    bool ample = !are_many(MARGIN * (double)tally->past_quarter, tally, pixels);
    return ample && limit > MR_LEAST_AUTO_LIMIT ? MR_MAX(limit / 2, MR_LEAST_AUTO_LIMIT) : limit;
}
