/*
 * Linked with --wrap into mandelroll_spoiled. There the kernel that MR_WRONG_KERNEL names gets the
 * first pixel of each tile wrong, or if it is fp32 draws a tenth of a pixel off. With MR_THROTTLED
 * the device says that it is too hot.
 */
#include <stdlib.h>
#include <string.h>

#include "kernels/mandelbrot/variants.h"

/* NOLINTBEGIN(bugprone-*, cert-dcl*): the linker sets these names */
__typeof__(mr_variant_run) __real_mr_variant_run, __wrap_mr_variant_run;
__typeof__(mr_variant_run_deep) __real_mr_variant_run_deep, __wrap_mr_variant_run_deep;
__typeof__(mr_device_read_clock) __real_mr_device_read_clock, __wrap_mr_device_read_clock;

bool __wrap_mr_variant_run(const struct mr_variant *variant, struct mr_device *device,
                           const struct mr_slice *slice, double *elapsed_ms, struct mr_error *error)
{
    const char *wrong = getenv("MR_WRONG_KERNEL");
    const uint32_t count = 1; /* no pixel near the set has this count */
    struct mr_sample *first = slice->field + slice->tile.y * slice->pitch + slice->tile.x;
    return __real_mr_variant_run(variant, device, slice, elapsed_ms, error) &&
           (!wrong || strcmp(wrong, variant->name) != 0 ||
            mr_device_copy(device, &first->count, &count, sizeof count, error));
}

bool __wrap_mr_variant_run_deep(const struct mr_variant *variant, struct mr_device *device,
                                const struct mr_deep_slice *slice, double *elapsed_ms,
                                struct mr_error *error)
{
    const char *wrong = getenv("MR_WRONG_KERNEL");
    struct mr_deep_slice moved = *slice;
    moved.float_plane.u0 += wrong && strcmp(wrong, variant->name) == 0 ? 0.1F : 0;
    return __real_mr_variant_run_deep(variant, device, &moved, elapsed_ms, error);
}

struct mr_clock_reading __wrap_mr_device_read_clock(struct mr_device *device)
{
    return getenv("MR_THROTTLED") ? (struct mr_clock_reading){MR_THROTTLE_HEAT, 1110}
                                  : __real_mr_device_read_clock(device);
}
/* NOLINTEND(bugprone-*, cert-dcl*) */
