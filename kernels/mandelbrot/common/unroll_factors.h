/* The factors N for which each form of the escape loop is built. */
#ifndef MR_KERNELS_MANDELBROT_COMMON_UNROLL_FACTORS_H
#define MR_KERNELS_MANDELBROT_COMMON_UNROLL_FACTORS_H

/* The factors of pragmaN and manualN, except 5: pragma5 and manual5 have files of their own. */
#define MR_TESTED_FACTORS(X) X(1) X(2) X(3) X(4) X(6) X(8) X(12) X(16) X(24) X(32) X(64) X(128)

/* The factors of deferredN. */
#define MR_ALL_FACTORS(X)                                                                          \
    X(1) X(2) X(3) X(4) X(5) X(6) X(8) X(12) X(16) X(24) X(32) X(64) X(128) X(256)

#endif
