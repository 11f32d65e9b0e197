/* The baseline. Each update waits for the last, so the loop is bound by the latency of two FMAs. */
#include "kernels/mandelbrot/cpu/task_pixels.h"

MR_SCALAR_TASK(rolled, mr_finish)
