/* Computes every iteration as an offset from the reference orbit, and skips none. */
#include "kernels/mandelbrot/cpu/perturbation.h"

MR_PERTURBATION_TASK(perturb, false)
