/* Every iteration, as an offset from the reference orbit. */
#include "kernels/mandelbrot/cpu/walks.h"

MR_WALK_TASK(perturb, false)
