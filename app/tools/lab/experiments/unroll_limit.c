#include "app/tools/lab/experiment.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "app/tools/toolchain/ptx.h"
#include "kernels/device/thread_pool.h"

#define ROOM 8192U
#define MAX_PROBES 15

/* The largest trip count known to unroll fully, and the least known not to; 0 if there is none. */
struct bracket {
    int full, partial;
};

static const struct mr_source_loop *loop_of(const struct mr_experiment_build *build)
{
    return mr_experiment_kernel(build, "unrolled")->source_loops;
}

static bool is_full(const struct mr_experiment_build *build)
{
    if (build->compiled.cubin_size > 0) {
        return loop_of(build)->unrolling == MR_LOOP_FULLY_UNROLLED;
    }
    const char *ptx = build->compiled.ptx;
    struct mr_bytes entry = mr_ptx_find_entry((struct mr_bytes){ptx, strlen(ptx)}, "unrolled");
    return entry.data && !memmem(entry.data, entry.size, "bra", strlen("bra"));
}

/* The builds are in rising order. */
static void narrow(struct bracket *bracket, const struct mr_experiment_build *builds, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!is_full(&builds[i])) {
            bracket->partial = builds[i].value;
            return;
        }
        bracket->full = builds[i].value;
    }
}

/* Each round tries one trip count for each core, up to MAX_PROBES, spread over the bracket. */
static bool search(const struct mr_lab *lab, struct bracket *bracket, struct mr_error *error)
{
    bool ok = true;
    while (ok && bracket->partial - bracket->full > 1) {
        struct mr_experiment_build probes[MAX_PROBES] = {0};
        int gap = bracket->partial - bracket->full;
        int count = MR_MIN(MR_MIN((int)mr_thread_pool_cores(), MAX_PROBES), gap - 1);
        for (int i = 0; i < count; i++) {
            probes[i].value = bracket->full + gap * (i + 1) / (count + 1);
        }
        ok = mr_experiment_compile(lab, "LIMIT", probes, (size_t)count, error);
        if (ok) {
            narrow(bracket, probes, (size_t)count);
        }
        mr_experiment_builds_destroy(probes, (size_t)count);
    }
    return ok;
}

/*
 * Searches in the PTX first, which compiles three times faster. The SASS then confirms the largest
 * fully unrolled trip count that was found, or the search goes on in the SASS, since ptxas may
 * unroll further.
 */
static bool find_limit(const struct mr_lab *lab, struct bracket *bracket, struct mr_error *error)
{
    struct mr_lab quick = *lab;
    struct bracket proposed = *bracket;
    quick.compiler.ptx_only = true;
    if (bracket->full == 0 || bracket->partial == 0) {
        return search(lab, bracket, error);
    }
    if (!search(&quick, &proposed, error)) {
        return false;
    }
    struct mr_experiment_build ends[] = {{.value = proposed.full}, {.value = proposed.partial}};
    bool ok = mr_experiment_compile(lab, "LIMIT", ends, MR_COUNT(ends), error);
    if (ok) {
        narrow(bracket, ends, MR_COUNT(ends));
    }
    mr_experiment_builds_destroy(ends, MR_COUNT(ends));
    return ok && search(lab, bracket, error);
}

static bool measure(struct mr_lab *lab, const struct mr_experiment_build *build, double *speedup,
                    struct mr_error *error)
{
    struct mr_cubin_trial trial = {
        .candidates = {{.compiled = &build->compiled, .symbol = "rolled"},
                       {.compiled = &build->compiled, .symbol = "unrolled"}},
        .count = 2,
        .blocks = 1,
        .threads = 1,
        .prepare = "prepare",
        .in_bytes = sizeof(float) * 2 * ROOM,
        .out_bytes = sizeof(float) * ROOM};
    if (!mr_cubin_trial_run(&trial, lab->card, lab->monitor, error)) {
        return false;
    }
    const struct mr_cubin_kernel *kernel = mr_experiment_kernel(build, "unrolled")->kernel;
    uint32_t copies = loop_of(build)->copies;
    mr_experiment_add_row(lab,
                          json_pack("{s:i, s:s, s:o?, s:i, s:I, s:f}", "limit", build->value,
                                    "loop", mr_loop_unrolling_name(loop_of(build)->unrolling),
                                    "copies", copies ? json_integer(copies) : NULL, "registers",
                                    kernel->registers, "code_bytes", (json_int_t)kernel->code_bytes,
                                    "compile_s", build->compiled.elapsed_ms / 1e3),
                          &trial.result.measurements[1], true);
    *speedup = trial.result.measurements[1].speedup;
    return true;
}

static void conclude(struct mr_lab *lab, const struct mr_experiment_build *builds, size_t count,
                     struct bracket bracket)
{
    const struct mr_experiment_build *last = &builds[count - 1];
    if (bracket.partial == 0) {
        mr_experiment_conclude(lab, "Every limit up to %d is fully unrolled.", last->value);
    } else {
        mr_experiment_conclude(
            lab,
            "For this body, full unrolling stops after LIMIT = %d: at %d a loop is "
            "left.",
            bracket.full, bracket.partial);
        mr_experiment_conclude(lab, "At %d the loop is %s, and the compiler gives %s warning.",
                               last->value, mr_loop_describe(loop_of(last)).text,
                               strstr(last->compiled.log, "warning") ? "a" : "no");
    }
    int least = INT_MAX;
    int most = 0;
    for (size_t i = 0; i < count; i++) {
        int registers = mr_experiment_kernel(&builds[i], "unrolled")->kernel->registers;
        least = MR_MIN(least, registers);
        most = MR_MAX(most, registers);
    }
    if (least == most) {
        mr_experiment_conclude(lab, "It takes %d registers at every limit.", most);
    } else {
        mr_experiment_conclude(lab, "It takes from %d to %d registers.", least, most);
    }
}

static bool run(struct mr_lab *lab, struct mr_error *error)
{
    struct mr_experiment_build builds[] = {{.value = 4},    {.value = 64},   {.value = 256},
                                           {.value = 1024}, {.value = 4096}, {.value = ROOM}};
    enum { COUNT = MR_COUNT(builds) };
    double speedup = 0;
    double least = INFINITY;
    double most = 0;
    struct bracket bracket = {0, 0};
    bool ok = mr_experiment_compile(lab, "LIMIT", builds, COUNT, error);
    for (size_t i = 0; ok && i < COUNT; i++) {
        ok = measure(lab, &builds[i], &speedup, error);
        least = fmin(least, speedup);
        most = fmax(most, speedup);
    }
    if (ok) {
        narrow(&bracket, builds, COUNT);
        ok = find_limit(lab, &bracket, error);
    }
    if (ok) {
        conclude(lab, builds, COUNT, bracket);
    }
    if (ok && lab->card) {
        mr_experiment_conclude(lab, "It runs at %.2fx to %.2fx the speed of the rolled loop.",
                               least, most);
    }
    mr_experiment_builds_destroy(builds, COUNT);
    return ok;
}

const struct mr_experiment mr_unroll_limit = {
    "unroll-limit", "What is the best N, and where does unrolling stop?",
    "One thread does `a[i] = b[i] + c[i]` for `i < LIMIT` under a bare pragma. The control is the "
    "same loop under `#pragma unroll 1`. Compile times are of whole files, compiled side by side.",
    run};
