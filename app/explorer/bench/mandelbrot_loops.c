#include "app/explorer/bench/mandelbrot_loops.h"

#include <string.h>

#include "app/tools/analysis/analyse.h"
#include "app/tools/analysis/hot_loop.h"
#include "app/tools/toolchain/built_in_cubin.h"
#include "app/tools/toolchain/gpu_arch.h"

/* Most kernels share a cubin, so this reads every kernel in the cubin that holds `name`. */
static bool read_cubin_of(struct mr_loop_size *sizes, const char *name,
                          const struct mr_device *device, struct mr_error *error)
{
    g_auto(mr_compiled) compiled = {0};
    struct mr_built_in_facts facts;
    g_auto(mr_analysis) analysis = {0};
    bool ok = mr_built_in_cubin_load(&compiled, &facts, name, mr_gpu_arch(device), error) &&
              (facts.runs || MR_FAIL(error, "the card runs JIT code")) &&
              mr_analyse(&analysis, &compiled, NULL, error);
    for (size_t i = 0; ok && i < analysis.kernel_count; i++) {
        const struct mr_kernel_analysis *kernel = &analysis.kernels[i];
        if (g_str_has_prefix(kernel->kernel->symbol, "mr_julia_")) {
            continue;
        }
        const struct mr_machine_loop *loop = mr_hot_loop_find(kernel);
        const struct mr_variant *variant = NULL;
        ok = mr_variant_find(kernel->kernel->symbol + strlen("mr_mandelbrot_"), &variant, error);
        if (ok && loop) {
            sizes[mr_variant_index(variant)] =
                (struct mr_loop_size){mr_mandelbrot_updates(kernel->code, loop), loop->bytes};
        }
    }
    return ok;
}

bool mr_loop_sizes_read(struct mr_loop_size sizes[MR_MAX_VARIANTS], const struct mr_device *device,
                        struct mr_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < MR_MAX_VARIANTS; i++) {
        if ((mr_variants[i].factor || i == MR_VARIANT_rolled) && sizes[i].bytes == 0) {
            ok = read_cubin_of(sizes, mr_variants[i].name, device, error);
        }
    }
    return ok;
}
