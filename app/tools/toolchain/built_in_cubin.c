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

struct choice {
    const char *function;
    int wanted, arch;
    struct mr_bytes image;
};

static void consider(struct choice *choice, struct mr_bytes image, int arch)
{
    struct mr_error ignored;
    struct mr_cubin cubin = {0};
    struct mr_bytes names = mr_elf_section(image, ".strtab", "");
    bool better = !choice->image.data || mr_gpu_arch_distance(arch, choice->wanted) <
                                             mr_gpu_arch_distance(choice->arch, choice->wanted);
    if (better && names.data &&
        memmem(names.data, names.size, choice->function, strcspn(choice->function, "<")) &&
        mr_cubin_read(&cubin, image.data, image.size, &ignored) &&
        mr_cubin_find(&cubin, choice->function, &ignored)) {
        choice->image = image;
        choice->arch = arch;
    }
    mr_cubin_destroy(&cubin);
}

static bool take(struct mr_compiled *compiled, struct mr_built_in_facts *facts,
                 const struct choice *choice, struct mr_error *error)
{
    struct mr_cubin cubin = {0};
    const struct mr_cubin_kernel *kernel =
        mr_cubin_read(&cubin, choice->image.data, choice->image.size, error)
            ? mr_cubin_find(&cubin, choice->function, error)
            : NULL;
    if (kernel) {
        compiled->cubin = g_memdup2(choice->image.data, choice->image.size);
        compiled->cubin_size = choice->image.size;
        compiled->symbol = g_strdup(kernel->symbol);
        *facts = (struct mr_built_in_facts){.registers = kernel->registers,
                                            .stack_bytes = kernel->stack_bytes,
                                            .code_bytes = kernel->code_bytes,
                                            .hash = kernel->hash};
        snprintf(facts->arch, sizeof facts->arch, "sm_%d", choice->arch);
    }
    mr_cubin_destroy(&cubin);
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
    struct choice choice = {.function = function, .wanted = card ? card : MR_DEFAULT_ARCH};
    for (size_t i = 0; i < program.count; i++) {
        consider(&choice, program.images[i].stored, program.images[i].arch);
    }
    if (!choice.image.data) {
        return MR_FAIL(error,
                       "this build has no machine code for a kernel '%.60s'; give a FILE.cu, " //
                       MR_VARIANTS(LIST) "or one like cholesky/guarded/f64-n8",
                       name);
    }
    bool ok = take(compiled, facts, &choice, error);
    facts->runs = card != 0 && mr_gpu_arch_runs_on(choice.arch, card);
    facts->jit = card != 0 && !facts->runs;
    return ok;
}
