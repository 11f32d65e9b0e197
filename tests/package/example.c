/* A user's program: it knows only the installed package. */
#include <mandelroll/cholesky.h>
#include <stdio.h>

int main(void)
{
    double matrices[2][4] = {{4, 99, 2, 10}, {1, 0, 2, 1}};
    int info[2];
    int code = mr_cholesky_f64(2, 2, &matrices[0][0], info);
    const double *l = matrices[0];
    printf("L = %g 0 / %g %g, upper %g, info %d %d\n", l[0], l[2], l[3], l[1], info[0], info[1]);
    puts(mr_cholesky_error_string(mr_cholesky_f64_cuda(2, 2, &matrices[0][0], info, NULL)));
    return code;
}
