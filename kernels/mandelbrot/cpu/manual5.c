/* Five steps written out. The branches that this saves were hidden behind the FMAs anyway. */
#include "kernels/mandelbrot/cpu/share.h"
#include "kernels/mandelbrot/five_steps.h"

MR_SCALAR_TASK(manual5, mr_by_fives)
