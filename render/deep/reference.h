/*
 * The reference that deep pixels are perturbed from: an orbit on the host, and its copy and BLA
 * table on the device. It is kept for as long as new views are near enough to use it. A renderer
 * owns one, and one thread at a time uses it.
 */
#ifndef MR_RENDER_DEEP_REFERENCE_H
#define MR_RENDER_DEEP_REFERENCE_H

#include "kernels/device/device.h"
#include "kernels/mandelbrot/deep/deep_slice.h"
#include "render/deep/reference_orbit.h"

struct mr_reference {
    struct mr_reference_orbit orbit;
    bool begun;
    bool pinned;                           /* serves views at any distance */
    double bailout;                        /* the bailout that `tables` was made for */
    struct mr_deep_tables tables;          /* on the device; `end` is 0 until complete */
    struct mr_buffer memory, float_memory; /* the second is for `tables.floats`, once needed */
    double orbit_ms;                       /* spent on the orbit */
    double table_ms;                       /* spent on sending the orbit, and on its tables */
};

void mr_reference_init(struct mr_reference *reference);
void mr_reference_destroy(struct mr_reference *reference, struct mr_device *device);

/* Whether the orbit is near enough to this picture, and precise enough for it. */
bool mr_reference_serves(const struct mr_reference *reference, const struct mr_view *view,
                         struct mr_size size);

/* Begins a new orbit at the view's centre, for pictures this fine or coarser. */
void mr_reference_restart(struct mr_reference *reference, const struct mr_view *view,
                          struct mr_size size);

/*
 * The host's part of mr_reference_complete, which needs no device. Cancelled work is kept. Progress
 * reaches 1 only when the orbit has ended. `threads` is the most to use, or 0 for all cores.
 */
bool mr_reference_prepare(struct mr_reference *reference, const struct mr_view *view,
                          unsigned threads, const struct mr_monitor *monitor,
                          struct mr_error *error);

/* Makes the orbit and table for the view's span, limit and bailout, and puts them on the device. */
bool mr_reference_complete(struct mr_reference *reference, struct mr_device *device,
                           const struct mr_view *view, const struct mr_monitor *monitor,
                           struct mr_error *error);

/* The view's centre minus the reference's, and mr_plane's a and b, all in units of 2^exponent. */
struct mr_offsets {
    double re, im, a, b;
    int32_t exponent;
};

struct mr_offsets mr_reference_offsets(const struct mr_reference *reference,
                                       const struct mr_view *view, struct mr_size size);

#endif
