/* `bla` in floats. It gives the same counts as `fp32` on a GPU, but is no faster than `bla`. */
#define MR_FP32
#include "kernels/mandelbrot/cpu/perturbation.h"

MR_PERTURBATION_TASK(fp32, true)
