/*
 * Linked with --wrap into mandelroll_slow, whose card has a hundredth of an H100's FP64 rate. Its
 * streams belong to a green context with as few SMs as that takes. Where the driver grants more,
 * each launch is slowed by the remaining factor. At exit it prints each kernel's longest launch.
 *
 * With MR_SLOW_FP64=26 the card keeps all its SMs, and only the Mandelbrot kernels that work in
 * FP64 and the FP64 ceiling are stretched, by that factor. That mode works on the CPU too.
 */
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "kernels/clock.h"
#include "kernels/mandelbrot/variants.h"

#define FP64_PER_SECOND 16.7e10
#define FP32_LANES_IN_SM 128

MR_DECLARE_CUDA_KERNEL(mr_cuda_ceiling);
MR_DECLARE_CUDA_KERNEL(mr_cuda_cholesky_cusolver);
MR_DECLARE_CUDA_KERNEL(mr_cuda_round);

static CUgreenCtx context;
static double stretch = 1;
static bool only_fp64;

/* One launch at a time, so that none is charged for its wait behind another thread's. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct record {
    const struct mr_cuda_kernel *kernel;
    const char *name;
    double longest_ms;
    unsigned launches, held; /* `held` counts the launches that the host delayed */
} records[512];

static const struct mr_cuda_kernel *queued;
static double queuing_ms;

static void require(bool ok, const char *what)
{
    if (!ok) {
        fprintf(stderr, "cannot slow the card: %s failed\n", what);
        _exit(1);
    }
}

static void find_in_driver(const char *name, void **function)
{
    cudaGetDriverEntryPointByVersion(name, function, CUDA_VERSION, cudaEnableDefault, NULL);
    require(*function != NULL, name);
}

#define DRIVER(call, ...)                                                                          \
    do {                                                                                           \
        __typeof__(call) *function = NULL;                                                         \
        find_in_driver(#call, (void **)&function);                                                 \
        require(function(__VA_ARGS__) == CUDA_SUCCESS, #call);                                     \
    } while (0)

static void print_records(void)
{
    for (const struct record *record = records; record->kernel; record++) {
        fprintf(stderr, "%u launches, %u held, longest %.2f ms: %s\n", record->launches,
                record->held, record->longest_ms, record->name);
    }
}

__attribute__((constructor)) static void choose_mode(void)
{
    const char *factor = getenv("MR_SLOW_FP64");
    only_fp64 = factor != NULL;
    stretch = factor ? strtod(factor, NULL) : 1;
    require(stretch >= 1, "reading MR_SLOW_FP64");
    atexit(print_records);
}

static double stretch_of(const struct mr_cuda_kernel *kernel)
{
    bool is_fp64 = kernel == &mr_cuda_ceiling || kernel == &mr_cuda_round;
    for (size_t i = 0; i < MR_MAX_VARIANTS; i++) {
        is_fp64 |= mr_variants[i].kernel.cuda == kernel && !mr_variants[i].floats;
    }
    return is_fp64 || !only_fp64 ? stretch : 1;
}

static void shrink_card(void)
{
    int clock_khz = 0;
    int fp32_per_fp64 = 0;
    cudaDeviceGetAttribute(&clock_khz, cudaDevAttrClockRate, 0);
    cudaDeviceGetAttribute(&fp32_per_fp64, cudaDevAttrSingleToDoublePrecisionPerfRatio, 0);
    double wanted = FP64_PER_SECOND / (clock_khz * 1e3 * FP32_LANES_IN_SM / fp32_per_fp64);
    CUdevResource all;
    CUdevResource part;
    CUdevResourceDesc description = NULL;
    unsigned parts = 1;
    DRIVER(cuDeviceGetDevResource, 0, &all, CU_DEV_RESOURCE_TYPE_SM);
    DRIVER(cuDevSmResourceSplitByCount, &part, &parts, &all, NULL,
           CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING,
           (unsigned)fmin(ceil(wanted), all.sm.smCount));
    DRIVER(cuDevResourceGenerateDesc, &description, &part, 1);
    DRIVER(cuGreenCtxCreate, &context, description, 0, CU_GREEN_CTX_DEFAULT_STREAM);
    stretch = fmax(part.sm.smCount / wanted, 1);
    fprintf(stderr, "slowed: %u SMs of %u, stretched %.2f times\n", part.sm.smCount, all.sm.smCount,
            stretch);
}

static void note(const struct mr_cuda_kernel *kernel, double elapsed_ms, bool held)
{
    struct record *record = records;
    while (record->kernel && record->kernel != kernel) {
        record++;
    }
    if (!record->kernel) {
        *record = (struct record){
            .kernel = kernel, .name = kernel == &mr_cuda_cholesky_cusolver ? "cusolver" : "copy"};
        if (kernel->functions[0]) {
            cudaFuncGetName(&record->name, kernel->functions[0]);
        }
    }
    record->launches++;
    record->held += held;
    record->longest_ms = fmax(record->longest_ms, elapsed_ms);
}

static void enqueue_timed(const void *argument, void *stream)
{
    double start_ms = mr_now_ms();
    queued->enqueue(argument, stream);
    queuing_ms = mr_now_ms() - start_ms;
}

static double thread_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e3 * (double)time.tv_sec + (double)time.tv_nsec / 1e6;
}

/* NOLINTBEGIN(bugprone-*, cert-dcl*): the linker sets these names */
__typeof__(cudaStreamCreateWithPriority) __real_cudaStreamCreateWithPriority,
    __wrap_cudaStreamCreateWithPriority;
__typeof__(mr_device_run) __real_mr_device_run, __wrap_mr_device_run;
__typeof__(mr_variant_run_deep) __real_mr_variant_run_deep, __wrap_mr_variant_run_deep;

/* Stretches only this thread's processor time, so that waits for a busy core are not stretched. */
static bool run_on_cpu(struct mr_device *device, const struct mr_launch *launch, double *elapsed_ms,
                       struct mr_error *error)
{
    require(only_fp64, "staying on the card");
    double start_ms = thread_ms();
    bool ok = __real_mr_device_run(device, launch, NULL, error);
    double busy_ms = thread_ms() - start_ms;
    double stretched_ms = stretch_of(launch->kernel->cuda) * busy_ms;
    usleep((useconds_t)(1e3 * (stretched_ms - busy_ms)));
    if (elapsed_ms) {
        *elapsed_ms = stretched_ms;
    }
    return ok;
}

cudaError_t __wrap_cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (only_fp64) {
        return __real_cudaStreamCreateWithPriority(stream, flags, priority);
    }
    pthread_once(&once, shrink_card);
    DRIVER(cuGreenCtxStreamCreate, stream, context, flags, priority);
    return cudaSuccess;
}

bool __wrap_mr_device_run(struct mr_device *device, const struct mr_launch *launch,
                          double *elapsed_ms, struct mr_error *error)
{
    static const struct mr_cuda_kernel timed = {.enqueue = enqueue_timed};
    if (device->spec.kind == MR_DEVICE_CPU) {
        return run_on_cpu(device, launch, elapsed_ms, error);
    }
    pthread_mutex_lock(&lock);
    queued = launch->kernel->cuda;
    struct mr_launch own = {&(struct mr_kernel){.cuda = &timed}, launch->argument, 0};
    double real_ms = 0;
    bool ok = __real_mr_device_run(device, &own, &real_ms, error);
    /* While the host loads a kernel, the timer runs and the card is free. */
    bool held = queuing_ms > 1;
    double busy_ms = real_ms - (held ? fmin(queuing_ms, real_ms) : 0);
    double more_ms = (stretch_of(queued) - 1) * busy_ms;
    note(queued, busy_ms + more_ms, held);
    if (more_ms > 0) {
        usleep((useconds_t)(1e3 * more_ms));
    }
    pthread_mutex_unlock(&lock);
    if (elapsed_ms) {
        *elapsed_ms = real_ms + more_ms;
    }
    return ok;
}

/* These kernels monitor the card's own clock, which is not stretched. */
bool __wrap_mr_variant_run_deep(const struct mr_variant *variant, struct mr_device *device,
                                const struct mr_deep_slice *slice, double *elapsed_ms,
                                struct mr_error *error)
{
    struct mr_deep_slice shorter = *slice;
    shorter.budget_ms /= (float)stretch_of(variant->kernel.cuda);
    return __real_mr_variant_run_deep(variant, device, &shorter, elapsed_ms, error);
}
/* NOLINTEND(bugprone-*, cert-dcl*) */
