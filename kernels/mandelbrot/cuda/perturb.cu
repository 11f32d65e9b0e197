/*
 * Computes every iteration as an offset from the reference orbit, so doubles suffice at any depth.
 * Most steps need no tests (see deep/perturbation.h), so it is bound by a step's six FP64
 * instructions.
 */
#include "kernels/mandelbrot/cuda/perturbation.cuh"

MR_PERTURBATION_KERNEL(perturb, false);
