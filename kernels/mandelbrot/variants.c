#include "kernels/mandelbrot/variants.h"

#include <stdio.h>
#include <string.h>

#include "kernels/clock.h"
#include "kernels/mandelbrot/cpu/task_pixels.h"

#define DECLARE(name, ...)                                                                         \
    MR_DECLARE_CUDA_KERNEL(mr_cuda_##name);                                                        \
    MR_DECLARE_CPU_TASK(mr_cpu_##name);
#define DECLARE_TESTED(n) DECLARE(pragma##n, ) DECLARE(manual##n, )
#define DECLARE_DEFERRED(n) DECLARE(deferred##n, )
MR_VARIANTS(DECLARE)
MR_TESTED_FACTORS(DECLARE_TESTED)
MR_ALL_FACTORS(DECLARE_DEFERRED)

#define ROW(name, key, family, control, check, flags, idea)                                        \
    {#name,                                                                                        \
     key,                                                                                          \
     MR_FAMILY_##family,                                                                           \
     MR_VARIANT_##control,                                                                         \
     MR_CHECK_##check,                                                                             \
     ((flags)&MR_SKIPS) != 0,                                                                      \
     ((flags)&MR_FLOATS) != 0,                                                                     \
     idea,                                                                                         \
     {&mr_cuda_##name, MR_CPU_TASKS(mr_cpu_##name)},                                               \
     .form = MR_VARIANT_##name == MR_VARIANT_manual5 ? MR_FORM_MANUAL : MR_FORM_PRAGMA,            \
     .factor = MR_VARIANT_##name == MR_VARIANT_manual5 || MR_VARIANT_##name == MR_VARIANT_pragma5  \
                   ? 5                                                                             \
                   : 0},

#define KEYLESS(name, its_form, n, tasks, its_idea)                                                \
    {#name,                                                                                        \
     .family = MR_FAMILY_DIRECT,                                                                   \
     .control = MR_VARIANT_rolled,                                                                 \
     .check = MR_CHECK_IDENTICAL,                                                                  \
     .idea = (its_idea),                                                                           \
     .kernel = {&mr_cuda_##name, tasks(mr_cpu_##name)},                                            \
     .form = MR_FORM_##its_form,                                                                   \
     .factor = (n)},
#define SCALAR_TASKS(name)                                                                         \
    {                                                                                              \
        [MR_ISA_PORTABLE] = name##_portable, [MR_ISA_AVX2] = name##_avx2,                          \
        [MR_ISA_AVX512] = name##_avx2                                                              \
    }
#define TESTED(n)                                                                                  \
    KEYLESS(pragma##n, PRAGMA, n, SCALAR_TASKS, "the rolled loop under #pragma unroll " #n)        \
    KEYLESS(manual##n, MANUAL, n, SCALAR_TASKS, "tested updates written out, " #n " to a trip")
#define DEFERRED(n)                                                                                \
    KEYLESS(deferred##n, DEFERRED, n, MR_CPU_TASKS,                                                \
            "updates in blocks of " #n ", with one test for each block")

#define FACTOR(n) n,
#define SPELL(n) " " #n
const uint32_t mr_factors[MR_FACTOR_COUNT] = {MR_ALL_FACTORS(FACTOR)};
const char *const mr_form_names[MR_FORM_COUNT] = {"pragma", "manual", "deferred"};

static struct mr_variant rows[MR_MAX_VARIANTS] = {
    MR_VARIANTS(ROW)[MR_MAX_LISTED_VARIANTS] = MR_TESTED_FACTORS(TESTED) MR_ALL_FACTORS(DEFERRED)};
static _Atomic size_t row_count = MR_BUILT_IN_VARIANTS;
const struct mr_variant *const mr_variants = rows;

size_t mr_variant_count(void)
{
    return row_count;
}

bool mr_variant_add(const struct mr_variant *row, struct mr_error *error)
{
    if (row_count == MR_MAX_LISTED_VARIANTS) {
        return MR_FAIL(error, "there is room for only %d kernels", MR_MAX_LISTED_VARIANTS);
    }
    rows[row_count] = *row;
    row_count++;
    return true;
}

void mr_variant_remove_last(void)
{
    row_count--;
}

void mr_variant_set_skips(const struct mr_variant *variant, bool skips)
{
    rows[mr_variant_index(variant)].skips = skips;
}

bool mr_variant_find(const char *name, const struct mr_variant **variant, struct mr_error *error)
{
    char names[sizeof error->message / 2] = "";
    *variant = NULL;
    for (size_t i = 0; i < row_count; i++) {
        size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s, ", rows[i].name);
    }
    for (size_t i = 0; i < MR_MAX_VARIANTS && !*variant; i++) {
        if (rows[i].name && strcmp(name, rows[i].name) == 0) {
            *variant = &rows[i];
        }
    }
    return *variant || strcmp(name, "auto") == 0 ||
           MR_FAIL(error,
                   "there is no kernel '%.60s'; there are %sand auto; and for N =%s there are "
                   "deferredN and, up to 128, pragmaN and manualN",
                   name, names, MR_ALL_FACTORS(SPELL));
}

const struct mr_variant *mr_variant_with_key(int key)
{
    for (size_t i = 0; i < row_count; i++) {
        if (key != 0 && rows[i].key == key) {
            return &rows[i];
        }
    }
    return NULL;
}

const struct mr_variant *mr_variant_with_factor(enum mr_form form, uint32_t factor)
{
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        if (factor != 0 && rows[i].form == form && rows[i].factor == factor) {
            return &rows[i];
        }
    }
    return NULL;
}

/*
 * A Julia set's c may lie beyond the bailout, and an orbit that has escaped can then come back. No
 * test can be put off, so the kernels that would do that run rolled's loop. Deciding it here costs
 * a pixel nothing.
 */
static const struct mr_kernel *kernel_for(const struct mr_variant *variant,
                                          const struct mr_plane *plane)
{
    bool defers = variant->form == MR_FORM_DEFERRED || variant == &rows[MR_VARIANT_deferred] ||
                  variant == &rows[MR_VARIANT_tuned];
    bool may_return = hypot(plane->julia.re, plane->julia.im) > plane->bailout;
    return defers && may_return ? &rows[MR_VARIANT_rolled].kernel : &variant->kernel;
}

bool mr_variant_run(const struct mr_variant *variant, struct mr_device *device,
                    const struct mr_slice *slice, double *elapsed_ms, struct mr_error *error)
{
    if (variant->code) {
        return variant->code->run(device, slice, elapsed_ms, error);
    }
    /* A CUDA kernel reads only the first member. */
    struct mr_cpu_slice work = {*slice, MR_MAX(device->spec.threads, 1)};
    struct mr_launch launch = {kernel_for(variant, &slice->plane), &work,
                               mr_task_pixels_task_count(slice->tile, work.team)};
    return mr_device_run(device, &launch, elapsed_ms, error);
}

bool mr_variant_run_deep(const struct mr_variant *variant, struct mr_device *device,
                         const struct mr_deep_slice *slice, double *elapsed_ms,
                         struct mr_error *error)
{
    struct mr_cpu_deep_slice work = {*slice, MR_MAX(device->spec.threads, 1), mr_now_ms()};
    struct mr_launch launch = {&variant->kernel, &work,
                               mr_task_pixels_task_count(slice->base.tile, work.team)};
    return mr_device_run(device, &launch, elapsed_ms, error);
}
