/*
 * `perturb`, skipping steps where the offset is small, and stopping once an orbit has settled into
 * a cycle.
 */
#include "kernels/mandelbrot/cpu/perturbation.h"

MR_PERTURBATION_TASK(bla, true)
