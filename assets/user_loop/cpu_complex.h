/* Stands for <thrust/complex.h> and <cuda/std/complex> on the CPU: both follow std::complex. */
#ifndef MR_CPU_COMPLEX_H
#define MR_CPU_COMPLEX_H

#include <complex>

namespace thrust = ::std;
namespace cuda
{
namespace std = ::std;
}

#endif
