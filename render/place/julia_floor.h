/* How far a Julia set can be zoomed before double precision would show as blocks. */
#ifndef MR_RENDER_PLACE_JULIA_FLOOR_H
#define MR_RENDER_PLACE_JULIA_FLOOR_H

#include "kernels/mandelbrot/common/slice.h"

/*
 * The least span around `centre`, which is a power of two. It is the same for all pictures of up to
 * 8192 rows, so that a view from the window can be made into a poster.
 */
double mr_julia_floor(struct mr_julia julia, struct mr_point centre, uint32_t rows);

#endif
