// Your own escape loop. Save this file, and the window compiles it, checks it and draws with it.
//
// Make up to `steps` updates of z = x + iy, by z = z^2 + c. Return the number, from 1, of the first
// update after which |z|^2 > bailout2, or 0 if there was none, and leave that z in *x and *y.
// The next call goes on from there, and `steps` may be any number from 1 up.
//
// To try: other factors in the pragma, or none; xx and yy kept from one update to the next;
// floats; eight updates between tests. Press B to time it against the others, I for its SASS.

__device__ unsigned iterate(double *x, double *y, double cr, double ci, unsigned steps,
                            double bailout2)
{
    double zx = *x, zy = *y;
    unsigned n = 0;
#pragma unroll 1
    while (n < steps) {
        double t = fma(-zy, zy, cr);
        zy = fma(zx + zx, zy, ci);
        zx = fma(zx, zx, t);
        n++;
        if (fma(zx, zx, zy * zy) > bailout2) {
            break;
        }
    }
    *x = zx;
    *y = zy;
    return fma(zx, zx, zy * zy) > bailout2 ? n : 0;
}
