/*
 * It is not enough that neighbouring pixels start at different doubles. Squaring shrinks whatever
 * lies near 0: a picture 1e-9 high around z = 0 is 1e-18 high after one update, and adding c rounds
 * it to a single point. The same happens later to any picture whose orbits pass near 0. So this
 * follows the picture, as a disc, along the orbit of its centre.
 */
#include "render/place/julia_floor.h"

#include <float.h>

#include "kernels/mandelbrot/common/step.h"

#define ROUNDINGS_IN_PIXEL 32 /* the least, on average over the picture */
#define USUAL_ROWS 8192U
#define LONGEST_ORBIT 65536U
#define WIDEST_EXPONENT 1 /* a picture that is 2 high is never refused */

enum fate {
    SHARP,  /* the disc grew large or escaped, and was never too small on the way */
    BLOCKY, /* it did so after it had been too small */
    BLANK,  /* it did neither, so the picture has nothing to show */
};

/* The least radius of a disc whose points are as large as `magnitude`. */
static double least_radius(double magnitude, uint32_t rows)
{
    return ROUNDINGS_IN_PIXEL * DBL_EPSILON * magnitude * MR_MAX(rows, USUAL_ROWS) / 2;
}

static enum fate follow_disc(struct mr_orbit orbit, double radius, uint32_t rows)
{
    double c = MR_MAX(hypot(orbit.cr, orbit.ci), 0.5);
    double least = least_radius(c, rows);
    enum fate fate = SHARP;
    for (uint32_t n = 0; n < LONGEST_ORBIT && radius > 1e-100; n++) {
        double modulus = sqrt(mr_magnitude(&orbit));
        if (radius > 1 || modulus > 2 + c) {
            return fate;
        }
        radius *= 2 * modulus + radius;
        mr_update(&orbit);
        fate = radius < least ? BLOCKY : fate;
    }
    return BLANK;
}

double mr_julia_floor(struct mr_julia julia, struct mr_point centre, uint32_t rows)
{
    struct mr_orbit start = {julia.re, julia.im, centre.x, centre.y, 0};
    double magnitude = fmax(fmax(fabs(centre.x), fabs(centre.y)), 0.5);
    int lowest = (int)ceil(log2(2 * least_radius(magnitude, rows)));

    /* Bisects for the span, 2^sharp, below which pictures stop being sharp. */
    int sharp = WIDEST_EXPONENT;
    int below = lowest - 1;
    enum fate fate_below = BLANK;
    while (sharp - below > 1) {
        int middle = below + (sharp - below) / 2;
        enum fate fate = follow_disc(start, ldexp(0.5, middle), rows);
        if (fate == SHARP) {
            sharp = middle;
        } else {
            below = middle;
            fate_below = fate;
        }
    }
    return ldexp(1, fate_below == BLOCKY ? sharp : lowest);
}
