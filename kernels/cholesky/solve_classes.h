/* The GPU's solve has a kernel for each class of sizes, which is named by its largest n. */
#ifndef MR_KERNELS_CHOLESKY_SOLVE_CLASSES_H
#define MR_KERNELS_CHOLESKY_SOLVE_CLASSES_H

/* Each row: the least and largest n, and the lanes that share a matrix of doubles, or of floats. */
#define MR_SOLVE_CLASSES(ROW)                                                                      \
    ROW(1, 1, 1, 1)                                                                                \
    ROW(2, 2, 1, 1)                                                                                \
    ROW(3, 4, 1, 1)                                                                                \
    ROW(5, 8, 1, 1)                                                                                \
    ROW(9, 12, 4, 4)                                                                               \
    ROW(13, 16, 4, 4)                                                                              \
    ROW(17, 24, 8, 8)                                                                              \
    ROW(25, 28, 8, 8)                                                                              \
    ROW(29, 32, 16, 8)

/* The largest n of the class that holds `n`, or `n` itself if no class does. */
static inline int mr_solve_class_of(int n)
{
#define MR_IF_IN_CLASS(least, most, ...) n >= (least) && n <= (most) ? (most):
    return MR_SOLVE_CLASSES(MR_IF_IN_CLASS) n;
#undef MR_IF_IN_CLASS
}

#endif
