#include "app/tools/toolchain/built_in_cubin.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/tools/toolchain/binary.h"
#include "app/tools/toolchain/cubin.h"
#include "app/tools/toolchain/gpu_arch.h"
#include "kernels/cholesky/solve_classes.h"
#include "kernels/mandelbrot/variants.h"

#define NAME_BYTES 96
#define LIST(name, ...) #name ", "

static struct mr_binary program;

static void map_program(void)
{
    struct mr_error ignored;
    mr_binary_open(&program, "/proc/self/exe", &ignored);
}

bool mr_built_in_cubin_is_name(const char *name)
{
    return !strchr(name, '.') && (!strchr(name, '/') || g_str_has_prefix(name, "cholesky/"));
}

/* From "cholesky/guarded/f64-n8" to "mr_cholesky_guarded<double,8>". */
static void spell(const char *name, char function[NAME_BYTES])
{
    const char *form = g_str_has_prefix(name, "cholesky/") ? name + strlen("cholesky/") : NULL;
    const char *size = form ? strchr(form, '/') : NULL;
    if (size && (g_str_has_prefix(size, "/f64-n") || g_str_has_prefix(size, "/f32-n"))) {
        char *rest = NULL;
        unsigned long typed = strtoul(size + strlen("/f64-n"), &rest, 10);
        int n = (int)MR_MIN(typed, 999);
        snprintf(function, NAME_BYTES, "mr_cholesky_%.*s<%s,%d%.8s>", (int)MR_MIN(size - form, 40),
                 form, size[2] == '6' ? "double" : "float",
                 g_str_has_prefix(form, "solve/") ? mr_solve_class_of(n) : n, rest);
    } else {
        snprintf(function, NAME_BYTES, "mr_mandelbrot_%.60s", name);
    }
}

bool mr_built_in_facts_read(struct mr_built_in_facts *facts, struct mr_bytes image,
                            const char *name, char **symbol, struct mr_error *error)
{
    g_auto(mr_cubin) cubin = {0};
    const struct mr_cubin_kernel *kernel = mr_cubin_read(&cubin, image.data, image.size, error)
                                               ? mr_cubin_find(&cubin, name, error)
                                               : NULL;
    if (kernel) {
        *facts = (struct mr_built_in_facts){.registers = kernel->registers,
                                            .stack_bytes = kernel->stack_bytes,
                                            .code_bytes = kernel->code_bytes,
                                            .hash = kernel->hash};
        snprintf(facts->arch, sizeof facts->arch, "sm_%d", cubin.arch);
    }
    if (kernel && symbol) {
        g_free(*symbol);
        *symbol = g_strdup(kernel->symbol);
    }
    return kernel;
}

bool mr_built_in_cubin_load(struct mr_compiled *compiled, struct mr_built_in_facts *facts,
                            const char *name, int card, struct mr_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_program);
    *compiled = (struct mr_compiled){.is_built_in = true};
    if (program.count == 0) {
        return MR_FAIL(error, "this build has no CUDA kernels to read: it was made without nvcc");
    }
    char function[NAME_BYTES];
    spell(name, function);
    int wanted = card ? card : MR_DEFAULT_ARCH;
    const struct mr_binary_image *best = NULL;
    for (const struct mr_binary_image *image = program.images;
         image < program.images + program.count; image++) {
        bool is_nearer = !best || mr_gpu_arch_distance(image->arch, wanted) <
                                      mr_gpu_arch_distance(best->arch, wanted);
        if (is_nearer && !image->is_ptx &&
            mr_binary_mentions(image, function, strcspn(function, "<")) &&
            mr_built_in_facts_read(facts, image->stored, function, &compiled->symbol, error)) {
            best = image;
        }
    }
    if (!best) {
        return MR_FAIL(error,
                       "this build has no machine code for a kernel '%.60s'; give a FILE.cu, " //
                       MR_VARIANTS(LIST) "or one like cholesky/guarded/f64-n8",
                       name);
    }
    compiled->cubin = g_memdup2(best->stored.data, best->stored.size);
    compiled->cubin_size = best->stored.size;
    facts->runs = card != 0 && mr_gpu_arch_runs_on(best->arch, card);
    facts->jit = card != 0 && !facts->runs;
    return true;
}
