#include "kernels/device/cpu.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "kernels/clock.h"
#include "kernels/device/thread_pool.h"

struct cpu_device {
    struct mr_device base;
    struct mr_thread_pool *pool;
};

static void cpu_close(struct mr_device *device)
{
    mr_thread_pool_destroy(((struct cpu_device *)device)->pool);
    free(device);
}

static void *cpu_alloc(struct mr_device *device, size_t bytes, struct mr_error *error)
{
    (void)device;
    void *memory = NULL;
    if (posix_memalign(&memory, 64, bytes) != 0) {
        mr_error_set(error, "out of memory (%.0f MB more was needed)", (double)bytes / 1e6);
        return NULL;
    }
    return memory;
}

static void cpu_free(struct mr_device *device, void *memory)
{
    (void)device;
    free(memory);
}

static bool cpu_copy(struct mr_device *device, void *to, const void *from, size_t bytes,
                     struct mr_error *error)
{
    (void)device;
    (void)error;
    memcpy(to, from, bytes);
    return true;
}

static bool cpu_fill(struct mr_device *device, void *memory, int byte, size_t bytes,
                     struct mr_error *error)
{
    (void)device;
    (void)error;
    memset(memory, byte, bytes);
    return true;
}

static bool cpu_run(struct mr_device *device, const struct mr_launch *launch, double *elapsed_ms,
                    struct mr_error *error)
{
    (void)error;
    double start_ms = mr_now_ms();
    mr_thread_pool_run(((struct cpu_device *)device)->pool, launch->kernel->cpu[device->info.isa],
                       launch->argument, launch->cpu_tasks);
    if (elapsed_ms) {
        *elapsed_ms = mr_now_ms() - start_ms;
    }
    return true;
}

static struct mr_kernel_resources cpu_prepare(struct mr_device *device,
                                              const struct mr_kernel *kernel)
{
    (void)device;
    (void)kernel;
    return (struct mr_kernel_resources){-1, -1};
}

static const struct mr_device_ops cpu_ops = {cpu_close, cpu_alloc, cpu_free,    cpu_copy,
                                             cpu_fill,  cpu_run,   cpu_prepare, NULL};

static void identify(struct mr_device_info *info)
{
    snprintf(info->name, sizeof info->name, "CPU");
#ifdef __x86_64__

    unsigned words[13] = {0};
    for (size_t leaf = 0; leaf < 3; leaf++) {
        unsigned *w = words + 4 * leaf;
        __get_cpuid(0x80000002U + (unsigned)leaf, w, w + 1, w + 2, w + 3);
    }
    const char *brand = (const char *)words + strspn((const char *)words, " ");
    size_t length = strlen(brand);
    while (length > 0 && brand[length - 1] == ' ') {
        length--;
    }
    if (length > 0) {
        snprintf(info->name, sizeof info->name, "%.*s", (int)length, brand);
    }

#endif
}

/* A chain of dependent additions takes one cycle each. */
static double measure_clock_mhz(void)
{
    enum { ADDITIONS = 1 << 17 };
    double best_ms = INFINITY;
    for (int attempt = 0; attempt < 5; attempt++) {
        uint64_t sum = 1;
        double start_ms = mr_now_ms();
#pragma GCC unroll 16
        for (int i = 0; i < ADDITIONS; i++) {
            sum += sum;
            __asm__ volatile("" : "+r"(sum));
        }
        best_ms = fmin(best_ms, mr_now_ms() - start_ms);
    }
    return round(ADDITIONS / best_ms / 1e4) * 10;
}

static const struct {
    const char *name, *label;
} isas[MR_ISA_COUNT] = {{"portable", "portable code"}, {"avx2", "AVX2"}, {"avx512", "AVX-512"}};

static bool choose_isa(const char *name, enum mr_isa *isa, struct mr_error *error)
{
    name = name ? name : getenv("MANDELROLL_SIMD");
    *isa = mr_cpu_best_isa();
    if (!name || !name[0]) {
        return true;
    }
    for (enum mr_isa i = 0; i < MR_ISA_COUNT; i++) {
        if (strcasecmp(name, isas[i].name) == 0) {
            bool has = i <= *isa;
            *isa = i;
            return has || MR_FAIL(error, "this processor has no %s", isas[i].label);
        }
    }
    return MR_FAIL(error, "MANDELROLL_SIMD is '%.40s'; it may be portable, avx2 or avx512", name);
}

struct mr_device *mr_cpu_open(const struct mr_device_spec *spec, struct mr_error *error)
{
    if (spec->threads > MR_MAX_THREADS) {
        mr_error_set(error, "%u threads are more than the limit of %d", spec->threads,
                     MR_MAX_THREADS);
        return NULL;
    }
    enum mr_isa isa = MR_ISA_PORTABLE;
    struct cpu_device *cpu =
        choose_isa(spec->simd, &isa, error) ? mr_allocate(1, sizeof *cpu, error) : NULL;
    if (!cpu) {
        return NULL;
    }
    unsigned threads = spec->threads ? spec->threads : mr_thread_pool_cores();
    cpu->base.ops = &cpu_ops;
    cpu->base.spec = *spec;
    cpu->base.spec.threads = threads;

    struct mr_device_info *info = &cpu->base.info;
    identify(info);
    info->isa = isa;
    snprintf(info->detail, sizeof info->detail, "%u thread%s, %s", threads, threads == 1 ? "" : "s",
             isas[isa].label);
#ifdef __clang__
    snprintf(info->compiler, sizeof info->compiler, "clang %d.%d", __clang_major__,
             __clang_minor__);
#else
    snprintf(info->compiler, sizeof info->compiler, "gcc %d.%d", __GNUC__, __GNUC_MINOR__);
#endif
    info->clock_mhz = measure_clock_mhz();
    info->lanes = threads * 32;
    info->min_work = threads * 4096;

    cpu->pool = mr_thread_pool_create(threads, error);
    if (!cpu->pool) {
        free(cpu);
        return NULL;
    }
    return &cpu->base;
}
