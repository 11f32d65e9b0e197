/*
 * `bla` in floats, for cards that run FP64 at 1/64 of their FP32 rate. It has no FP64 instruction,
 * and is bound by how fast instructions issue.
 */
#define MR_FP32
#include "kernels/mandelbrot/cuda/perturbation.cuh"

MR_PERTURBATION_KERNEL(fp32, true);
