/*
 * The table of Mandelbrot kernels: the one source for keys, --kernel, benchmarks and tests. A row's
 * place only sets the order of lists. The "listed" rows, which the window shows, come first. After
 * them come pragmaN, manualN and deferredN, which have no keys and run only when chosen.
 */
#ifndef MR_KERNELS_MANDELBROT_VARIANTS_H
#define MR_KERNELS_MANDELBROT_VARIANTS_H

#include "kernels/device/device.h"
#include "kernels/mandelbrot/common/unroll_factors.h"
#include "kernels/mandelbrot/deep/deep_slice.h"

/* What a kernel takes: an mr_slice, or an mr_deep_slice with its reference orbit. */
enum mr_family { MR_FAMILY_DIRECT, MR_FAMILY_DEEP, MR_FAMILY_COUNT };

/* The check that a kernel must pass before it is timed. A kernel is compared with its "control"; a
 * control is compared with a plain loop. See app/explorer/bench/mandelbrot_check.c. */
enum mr_check {
    MR_CHECK_SCALAR,    /* a few pixels equal a plain loop's in doubles: for a control */
    MR_CHECK_MPFR,      /* a few pixels equal a plain loop's in MPFR: for a control */
    MR_CHECK_IDENTICAL, /* every count equals the control's */
    MR_CHECK_MOSTLY,    /* most counts equal the control's */
    MR_CHECK_SHIFT,     /* no more counts differ than a shift of 0.001 pixel would change */
    MR_CHECK_ROUNDING,  /* as SHIFT, but the shift is at least the rounding error of doubles */
};

enum { MR_SKIPS = 1, MR_FLOATS = 2 };

/* Name, key, family, the control that it is checked against, the check, flags, and its idea. */
#define MR_VARIANTS(ROW)                                                                           \
    ROW(rolled, '1', DIRECT, rolled, SCALAR, 0, "#pragma unroll 1: the control")                   \
    ROW(pragma5, '2', DIRECT, rolled, IDENTICAL, 0, "the same loop under #pragma unroll 5")        \
    ROW(manual5, '3', DIRECT, rolled, IDENTICAL, 0, "five tested updates, written out")            \
    ROW(deferred, '4', DIRECT, rolled, IDENTICAL, 0, "rare tests, and a replay on escape")         \
    ROW(tuned, '5', DIRECT, rolled, IDENTICAL, MR_SKIPS, "deferred; stops once proven inside")     \
    ROW(perturb, '6', DEEP, perturb, MPFR, 0, "deep zoom: offsets from one orbit")                 \
    ROW(bla, '7', DEEP, perturb, MOSTLY, MR_SKIPS, "perturb, skipping ahead by polynomials")       \
    ROW(fp32, '8', DEEP, perturb, SHIFT, MR_SKIPS | MR_FLOATS, "bla in floats, for slow FP64")

#define MR_VARIANT_INDEX(name, ...) MR_VARIANT_##name,
enum { MR_VARIANTS(MR_VARIANT_INDEX) MR_BUILT_IN_VARIANTS };

/* MR_MAX_VARIANTS is the size of an array that is indexed by variant. */
#define MR_MAX_LISTED_VARIANTS 24
#define MR_MAX_VARIANTS 64

/* The ways to unroll the escape loop by a factor. */
enum mr_form { MR_FORM_PRAGMA, MR_FORM_MANUAL, MR_FORM_DEFERRED, MR_FORM_COUNT };

#define MR_FACTOR_INDEX(n) MR_FACTOR_##n,
enum { MR_ALL_FACTORS(MR_FACTOR_INDEX) MR_FACTOR_COUNT };

extern const char *const mr_form_names[MR_FORM_COUNT];
extern const uint32_t mr_factors[MR_FACTOR_COUNT];

/* A direct kernel that was compiled at run time. It belongs to the thread that launches kernels. */
struct mr_variant_code {
    bool (*run)(struct mr_device *device, const struct mr_slice *slice, double *elapsed_ms,
                struct mr_error *error);
    double slowness; /* its slowest iteration's time relative to rolled's, used to plan launches */
    uint32_t most_steps; /* the most iterations in one launch */
    int registers;
    bool is_wrong; /* it is known to be wrong, even if a picture's counts match */
};

struct mr_variant {
    const char *name;
    char key; /* in the window; may be 0 */
    enum mr_family family;
    size_t control; /* its control's index, in the same family; a control gives its own index */
    enum mr_check check;
    bool skips;  /* it skips iterations, so its rate is not compared with the FP64 ceiling */
    bool floats; /* it works in single precision */
    const char *idea;
    struct mr_kernel kernel;
    enum mr_form form;
    uint32_t factor;                    /* the unroll factor, or 0 if `form` does not apply */
    const struct mr_variant_code *code; /* in place of `kernel`; NULL if it is built in */
};

/* The table, and the number of its listed rows: the built-in ones, and then any that were added. */
extern const struct mr_variant *const mr_variants;
size_t mr_variant_count(void);

/* Adding copies `row` after the last listed row. One thread may call these three functions while
 * other threads read the table. */
bool mr_variant_add(const struct mr_variant *row, struct mr_error *error);
void mr_variant_remove_last(void);
void mr_variant_set_skips(const struct mr_variant *variant, bool skips);

static inline size_t mr_variant_index(const struct mr_variant *variant)
{
    return (size_t)(variant - mr_variants);
}

static inline bool mr_variant_is_listed(size_t variant)
{
    return variant < MR_MAX_LISTED_VARIANTS;
}

static inline bool mr_variant_is_direct(const struct mr_variant *variant)
{
    return variant->family == MR_FAMILY_DIRECT;
}

/* Whether `variant` can draw a picture whose control is `control`. A deep control means that the
 * picture is too deep for the direct kernels. */
static inline bool mr_variant_reaches(size_t variant, size_t control)
{
    return !mr_variant_is_direct(&mr_variants[variant]) ||
           mr_variant_is_direct(&mr_variants[control]);
}

/* Finds a kernel by name. For "auto" it succeeds, and sets `variant` to NULL. */
bool mr_variant_find(const char *name, const struct mr_variant **variant, struct mr_error *error);

/* NULL if no kernel has that key. */
const struct mr_variant *mr_variant_with_key(int key);

/* NULL if the form is not built for that factor. */
const struct mr_variant *mr_variant_with_factor(enum mr_form form, uint32_t factor);

bool mr_variant_run(const struct mr_variant *variant, struct mr_device *device,
                    const struct mr_slice *slice, double *elapsed_ms, struct mr_error *error);

bool mr_variant_run_deep(const struct mr_variant *variant, struct mr_device *device,
                         const struct mr_deep_slice *slice, double *elapsed_ms,
                         struct mr_error *error);

#endif
