/* Copies a reference orbit to a device, and builds its tables there. */
#ifndef MR_RENDER_DEEP_ORBIT_TABLES_H
#define MR_RENDER_DEEP_ORBIT_TABLES_H

#include "kernels/device/device.h"
#include "kernels/mandelbrot/deep/deep_slice.h"
#include "render/deep/reference_orbit.h"

/* The device memory that the orbit's copy and its tables take. */
size_t mr_orbit_tables_bytes(const struct mr_reference_orbit *orbit);

/* Fills `tables`, but for `trap` and `floats`. The arrays lie in `memory`. */
bool mr_orbit_tables_build(struct mr_deep_tables *tables, struct mr_buffer *memory,
                           struct mr_device *device, const struct mr_reference_orbit *orbit,
                           double bailout, const struct mr_monitor *monitor,
                           struct mr_error *error);

#endif
