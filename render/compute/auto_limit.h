/* Adjusts the iteration limit by a picture's tally: how many pixels escaped, and how late. */
#ifndef MR_RENDER_COMPUTE_AUTO_LIMIT_H
#define MR_RENDER_COMPUTE_AUTO_LIMIT_H

#include <stdbool.h>

#include "kernels/mandelbrot/common/tally.h"

#define MR_LEAST_AUTO_LIMIT 1000U
#define MR_MOST_AUTO_LIMIT 131072000U

/* Whether so few pixels escaped that the rest may either be inside or need a higher limit. */
bool mr_auto_limit_is_blank(const struct mr_tally *tally, size_t pixels);

/* Returns `limit` doubled, halved or unchanged. Only pixels that escape late raise it. */
uint32_t mr_auto_limit_suggest(uint32_t limit, const struct mr_tally *tally, size_t pixels);

#endif
