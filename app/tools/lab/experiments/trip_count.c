#include "app/tools/lab/experiment.h"

#include <string.h>

#define BLOCKS 16384U
#define THREADS 256U
#define TRIPS 32

enum { ONE, NONE, BARE, EIGHT, PRAGMAS };
static const char *const pragmas[PRAGMAS] = {"unroll 1", "none", "unroll", "unroll 8"};

static const struct {
    const char *symbol, *bound;
} kernels[] = {
    {"constant", "i < 32"},
    {"and_bounded", "i < n && i < 32"},
    {"min_bounded", "i < min(n, 32)"},
    {"run_time", "i < n"},
};

static const struct mr_source_loop *loop_of(const struct mr_experiment_build *build, size_t kernel)
{
    return mr_experiment_kernel(build, kernels[kernel].symbol)->source_loops;
}

static bool measure(struct mr_lab *lab, const struct mr_experiment_build *builds, size_t kernel,
                    struct mr_error *error)
{
    struct mr_cubin_trial trial = {.count = PRAGMAS,
                                   .blocks = BLOCKS,
                                   .threads = THREADS,
                                   .prepare = "prepare",
                                   .in_bytes = TRIPS * sizeof(float),
                                   .out_bytes = sizeof(float) * BLOCKS * THREADS};
    for (size_t i = 0; i < PRAGMAS; i++) {
        trial.candidates[i] =
            (struct mr_cubin_candidate){&builds[i].compiled, kernels[kernel].symbol, TRIPS, false};
    }
    bool ok = mr_cubin_trial_run(&trial, lab->card, lab->monitor, error);
    for (size_t i = 0; ok && i < PRAGMAS; i++) {
        mr_experiment_add_row(lab,
                              json_pack("{s:s, s:s, s:s}", "bound", kernels[kernel].bound, "pragma",
                                        pragmas[i], "loop",
                                        mr_loop_describe(loop_of(&builds[i], kernel)).text),
                              &trial.result.measurements[i], i != ONE);
    }
    return ok;
}

static void conclude(struct mr_lab *lab, const struct mr_experiment_build *builds)
{
    struct mr_comma_list full = {""};
    struct mr_comma_list disobeyed = {""};
    for (size_t i = 0; i < MR_COUNT(kernels); i++) {
        if (loop_of(&builds[BARE], i)->unrolling == MR_LOOP_FULLY_UNROLLED) {
            mr_comma_list_add(&full, "`%s`", kernels[i].bound);
        }
        if (loop_of(&builds[ONE], i)->copies != 1 || loop_of(&builds[EIGHT], i)->copies != 8) {
            mr_comma_list_add(&disobeyed, "`%s`", kernels[i].bound);
        }
    }
    mr_experiment_conclude(lab, "A bare pragma fully unrolls: %s.",
                           *full.text ? full.text : "none");
    for (size_t i = 0; i < MR_COUNT(kernels); i++) {
        const struct mr_source_loop *bare = loop_of(&builds[BARE], i);
        if (bare->unrolling != MR_LOOP_FULLY_UNROLLED) {
            mr_experiment_conclude(lab, "`%s` is %s under a bare pragma, and %s with none.",
                                   kernels[i].bound, mr_loop_describe(bare).text,
                                   mr_loop_describe(loop_of(&builds[NONE], i)).text);
        }
    }
    mr_experiment_conclude(lab, "The factors 1 and 8 give just that many copies %s%s.",
                           *disobeyed.text ? "except for " : "for every bound", disobeyed.text);
    mr_experiment_conclude(lab, "The compiler gives %s warning under the bare pragmas.",
                           strstr(builds[BARE].compiled.log, "warning") ? "a" : "no");
}

static bool run(struct mr_lab *lab, struct mr_error *error)
{
    struct mr_experiment_build builds[PRAGMAS] = {[ONE] = {.value = 1},
                                                  [NONE] = {.value = -1},
                                                  [BARE] = {.value = 0},
                                                  [EIGHT] = {.value = 8}};
    bool ok = mr_experiment_compile(lab, "FACTOR", builds, PRAGMAS, error);
    for (size_t i = 0; ok && i < MR_COUNT(kernels); i++) {
        ok = measure(lab, builds, i, error);
    }
    if (ok) {
        conclude(lab, builds);
    }
    mr_experiment_builds_destroy(builds, PRAGMAS);
    return ok;
}

const struct mr_experiment mr_trip_count = {"trip-count", "How strong is `#pragma unroll`?",
                                            "One load and one multiply-add a trip, with four kinds "
                                            "of bound; n is 32, but only at run time. "
                                            "For each bound, `unroll 1` is the control.",
                                            run};
