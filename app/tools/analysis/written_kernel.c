#include "app/tools/analysis/written_kernel.h"

#include <string.h>

#include "app/tools/toolchain/embedded_sources.h"
#include "kernels/portable.h"

#define MANDELBROT "kernels/mandelbrot/"
#define CHOLESKY "kernels/cholesky/cuda/"

/*
 * The kernels whose loop is not simply the loop in the file of their name. The first row whose
 * pattern matches is taken. A remark that ends in "= " gets the name's number, such as the 8 of
 * pragma8.
 */
static const struct {
    const char *pattern, *path, *function, *remark;
} places[] = {
    {"pragma5", MANDELBROT "cuda/pragma5.cu", NULL, ""},
    {"manual5", MANDELBROT "common/manual5_loop.h", NULL, "MR_ROLLED is #pragma unroll 1"},
    {"deferred", MANDELBROT "cuda/deferred_loop.cuh", "run", "one test for Block updates"},
    {"tuned", MANDELBROT "cuda/tuned.cu", "run", "a round is deferred's loop"},
    {"pragma*", MANDELBROT "cuda/unrolled.cu", "by_pragma", "N = "},
    {"manual*", MANDELBROT "cuda/unrolled.cu", "by_hand", "N = "},
    {"deferred*", MANDELBROT "cuda/deferred_loop.cuh", "run", "Block = Trip = "},
    {"perturb", MANDELBROT "cuda/perturbation.cuh", "run_perturbation", "Skips is false"},
    {"bla", MANDELBROT "cuda/perturbation.cuh", "run_perturbation", "Skips is true"},
    {"fp32", MANDELBROT "cuda/perturbation.cuh", "run_perturbation", "Skips is true, in floats"},
    {"cholesky/tuned/*", CHOLESKY "factor_rows.cuh", "factor_rows", ""},
    {"cholesky/solve/*", CHOLESKY "factor_rows.cuh", "factor_rows", "its factoring"},
};

static void read_loop(struct mr_written_kernel *kernel, const char *path, const char *function)
{
    const struct mr_embedded_source *embedded = mr_embedded_sources_find(path);
    g_strlcpy(kernel->file, strrchr(path, '/') + 1, sizeof kernel->file);
    kernel->loop.count = 0;
    if (embedded) {
        struct mr_sources sources = {0};
        const struct mr_source *source = mr_sources_add(&sources, path, embedded->asset->data);
        mr_excerpt_cut(&kernel->loop, source->text, mr_excerpt_find_loops(source, function));
        mr_sources_destroy(&sources);
    }
}

void mr_written_kernel_read(struct mr_written_kernel *kernel, const char *name)
{
    for (size_t i = 0; i < MR_COUNT(places); i++) {
        if (g_pattern_match_simple(places[i].pattern, name)) {
            bool has_number = g_str_has_suffix(places[i].remark, "= ");
            g_snprintf(kernel->remark, sizeof kernel->remark, "%s%s", places[i].remark,
                       has_number ? name + strcspn(name, "0123456789") : "");
            read_loop(kernel, places[i].path, places[i].function);
            return;
        }
    }
    g_auto(GStrv) parts = g_strsplit(name, "/", 3);
    bool is_cholesky = g_strv_length(parts) == 3;
    g_autofree char *path = is_cholesky ? g_strdup_printf(CHOLESKY "%s.cu", parts[1])
                                        : g_strdup_printf(MANDELBROT "cuda/%s.cu", name);
    g_snprintf(kernel->remark, sizeof kernel->remark, "%s%s", is_cholesky ? "N = " : "",
               is_cholesky ? strrchr(name, 'n') + 1 : "");
    read_loop(kernel, path, NULL);
}
