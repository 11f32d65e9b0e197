/* `perturb`, skipping steps where the offset is small, and stopping once an orbit has settled. */
#include "kernels/mandelbrot/cpu/perturbation.h"

MR_PERTURBATION_TASK(bla, true)
