/* The table of Mandelbrot kernels: the one source for keys, --kernel, benchmarks and tests. */
#ifndef MR_KERNELS_MANDELBROT_VARIANTS_H
#define MR_KERNELS_MANDELBROT_VARIANTS_H

#include "kernels/device/device.h"
#include "kernels/mandelbrot/slice.h"

/* Name, whether it skips iterations, and its idea. Row n has the key n; the first is the control.
 */
#define MR_VARIANTS(ROW)                                                                           \
    ROW(rolled, false, "#pragma unroll 1: the control")                                            \
    ROW(pragma5, false, "the same loop under #pragma unroll 5")                                    \
    ROW(manual5, false, "five updates written out, each with its test")                            \
    ROW(deferred, false, "many updates between tests, replayed on escape")                         \
    ROW(tuned, true, "deferred, stopping early on pixels proven inside")

#define MR_VARIANT_INDEX(name, skips, idea) MR_VARIANT_##name,
enum { MR_VARIANTS(MR_VARIANT_INDEX) MR_VARIANT_COUNT };

struct mr_variant {
    const char *name;
    const char *idea;
    bool skips;
    struct mr_kernel kernel;
};

extern const struct mr_variant mr_variants[MR_VARIANT_COUNT];

static inline size_t mr_variant_index(const struct mr_variant *variant)
{
    return (size_t)(variant - mr_variants);
}

/* "auto" gives NULL. */
bool mr_variant_find(const char *name, const struct mr_variant **variant, struct mr_error *error);

/* The variant itself, or for NULL the one that `auto` stands for. */
const struct mr_variant *mr_variant_resolve(const struct mr_variant *variant);

bool mr_variant_run(const struct mr_variant *variant, struct mr_device *device,
                    const struct mr_slice *slice, double *elapsed_ms, struct mr_error *error);

#endif
