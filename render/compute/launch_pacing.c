#include "render/compute/launch_pacing.h"

#include <math.h>

#include "kernels/mandelbrot/variants.h"

/* Finding, loading and storing a pixel costs no more than this many iterations. */
#define PIXEL_OVERHEAD 32.0

/* The fewest iterations in the first slice of a small tile, and of a large one. */
#define LEAST_ITERATIONS 64.0
#define AMPLE_ITERATIONS 1024.0

#define PROBE_MS 0.7
#define PROBE_WIDTH 64U

bool mr_launch_pacing_refresh(struct mr_launch_pacing *pacing, struct mr_device *device,
                              struct mr_error *error)
{
    if (pacing->is_current) {
        return true;
    }
    uint32_t rows =
        MR_DIVIDE_UP(MR_MAX(device->info.lanes, device->info.min_work / 16), PROBE_WIDTH);
    struct mr_slice slice = {.plane = {.re = -0.2, .im = 0.3, .dv = -1, .bailout = 2}, /* inside */
                             .bailout_squared = 4,
                             .tile = {0, 0, PROBE_WIDTH, rows},
                             .last = 4,
                             .pitch = PROBE_WIDTH};
    size_t pixels = (size_t)PROBE_WIDTH * rows;
    slice.field = mr_device_alloc(device, pixels * sizeof *slice.field, error);
    bool ok = slice.field != NULL;
    /* The best of three, since anything else that the machine does can only add time. */
    double best_ms = INFINITY;
    for (int repeats = 0; ok && repeats < 3;) {
        double elapsed_ms = 0;
        slice.limit = slice.last;
        ok = mr_variant_run(&mr_variants[MR_VARIANT_rolled], device, &slice, &elapsed_ms, error);
        if (elapsed_ms < PROBE_MS && slice.last < 1U << 20) {
            slice.last *= elapsed_ms < PROBE_MS / 4 ? 4 : 2;
            repeats = 0;
            best_ms = INFINITY;
        } else {
            best_ms = fmin(best_ms, elapsed_ms);
            repeats++;
        }
    }
    mr_device_free(device, slice.field);
    if (ok) {
        *pacing = (struct mr_launch_pacing){best_ms / (double)pixels / slice.last, true};
    }
    return ok;
}

size_t mr_launch_pacing_tile_pixels(const struct mr_launch_pacing *pacing,
                                    const struct mr_device *device, uint32_t limit, bool small)
{
    double budget = MR_SLICE_MS / pacing->iteration_ms;
    double in_one_slice = budget / (limit + PIXEL_OVERHEAD);
    /* A tile too small to fill the device is slow: take a larger one, in several slices. */
    double worthwhile = fmin(device->info.min_work, budget / (LEAST_ITERATIONS + PIXEL_OVERHEAD));
    if (!small) {
        /* Most pixels finish early, so after one long slice the rest of a tile usually fits in one.
         */
        worthwhile = fmax(worthwhile, fmin((double)mr_launch_pacing_ample_pixels(device),
                                           budget / (AMPLE_ITERATIONS + PIXEL_OVERHEAD)));
    }
    return (size_t)fmin(fmax(fmax(in_one_slice, worthwhile), 1), 1e10);
}

uint32_t mr_launch_pacing_iterations(const struct mr_launch_pacing *pacing,
                                     const struct mr_device *device, size_t lanes)
{
    double busy = (double)MR_MAX(lanes, (size_t)device->info.lanes);
    double iterations = ceil(MR_SLICE_MS / pacing->iteration_ms / busy - PIXEL_OVERHEAD);
    return (uint32_t)fmin(fmax(iterations, 1), UINT32_MAX);
}

void mr_launch_pacing_observe(struct mr_launch_pacing *pacing, double elapsed_ms)
{
    pacing->is_current &= elapsed_ms <= MR_WHOLE_MS;
}
