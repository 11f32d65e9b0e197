/*
 * `perturb`, skipping with one polynomial each stretch in which the offset is small, and stopping
 * once an orbit has settled into a cycle. It is bound by the steps that it cannot skip, and by
 * lanes that wait while their neighbours make another kind of move (see deep/perturbation.h).
 */
#include "kernels/mandelbrot/cuda/perturbation.cuh"

MR_PERTURBATION_KERNEL(bla, true);
